"""A loopback server that stands between a rival tool and llama.cpp."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer


@contextmanager
def relay(server: str, limit: int) -> Iterator[tuple[str, list[dict]]]:
    """Caps and collects replies: a request's `max_tokens` overrides the server's own limit.

    Leaving waits for the reply in progress, so a timeout cannot slow the next command.
    """
    replies = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            connection = HTTPConnection(server.removeprefix("http://"))
            connection.request("POST", self.path, json.dumps(request | {"max_tokens": limit}))
            with connection.getresponse() as response:
                body = response.read()
            connection.close()
            if response.status == 200:
                replies.append(json.loads(body))
            with suppress(ConnectionError):  # the command has timed out
                self.send_response(response.status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

        def log_request(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{listener.server_port}", replies
        finally:
            listener.shutdown()
