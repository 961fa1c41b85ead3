"""Measure the chat writer with a model that cannot be reached from this machine.

    python -m benchmarks.recorded FOLDER -- patchexplainer evaluate --rows ... --writer model

The command runs against a server on loopback. Each request is saved in FOLDER/requests, and is
answered from the file of the same name in FOLDER/replies. So run it once to record, have the model
answer each request, and run it again with `--restart`.
"""

import hashlib
import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import click

UNANSWERED = "This request has no recorded reply"


class _Server(ThreadingHTTPServer):
    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.unanswered = folder, 0

    def answer(self, request: str) -> str:
        name = f"{hashlib.sha256(request.encode()).hexdigest()[:12]}.txt"
        (self.folder / "requests" / name).write_text(request, encoding="utf-8")
        reply = self.folder / "replies" / name
        self.unanswered += not reply.exists()
        return reply.read_text(encoding="utf-8") if reply.exists() else UNANSWERED


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_POST(self) -> None:
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        request = "".join(f"=== {each['role']} ===\n{each['content']}\n" for each in messages)
        body = json.dumps({"choices": [{"message": {"content": self.server.answer(request)}}]})
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serving(folder: Path) -> Iterator[_Server]:
    for name in ("requests", "replies"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    with _Server(folder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("command", nargs=-1, required=True)
def main(folder: Path, command: tuple[str, ...]) -> None:
    with serving(folder) as server:
        settings = {
            "PATCHEXPLAINER_ENDPOINT": f"http://127.0.0.1:{server.server_port}/v1",
            "PATCHEXPLAINER_MODEL": "recorded",
        }
        status = subprocess.run(command, env=os.environ | settings).returncode
    if server.unanswered:
        sys.exit(f"{server.unanswered} requests in {folder / 'requests'} have no reply yet")
    sys.exit(status)


if __name__ == "__main__":
    main()
