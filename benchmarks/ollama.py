"""An Ollama server on loopback, behind a relay that caps its replies and counts their tokens."""

import json
import os
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.llama_cpp_server import export_gguf, free_port, wait_for
from patchexplainer.model.backends.download import model_folder

SOURCE = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
MODEL = "smollm2:q8_0"  # on a small CPU, Q4_0 is no faster
WINDOW = 8_192
_MODELFILE = '''FROM ./model.gguf
TEMPLATE """{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
'''


@contextmanager
def ollama(rivals: Path) -> Iterator[str]:
    """Yields HOST:PORT. The model is made on first use, and kept in `rivals`."""
    program, address = rivals / "ollama/bin/ollama", f"127.0.0.1:{free_port()}"
    with TemporaryDirectory() as home, (rivals / "ollama.log").open("a") as log:
        settings = {"HOST": address, "MODELS": rivals / "models", "CONTEXT_LENGTH": WINDOW}
        settings |= {"KEEP_ALIVE": -1, "NO_CLOUD": 1}
        env = {f"OLLAMA_{name}": str(value) for name, value in settings.items()}
        start = {"env": env | {"HOME": home, "PATH": os.defpath}, "stdout": log, "stderr": log}
        with subprocess.Popen([program, "serve"], **start) as server:
            try:
                wait_for(f"http://{address}/api/version", server)
                if subprocess.call([program, "show", MODEL], **start):
                    export_gguf(model_folder(SOURCE), Path(home, "model.gguf"))
                    Path(home, "Modelfile").write_text(_MODELFILE)
                    subprocess.check_call([program, "create", MODEL], cwd=home, **start)
                yield address
            finally:
                server.terminate()  # which lets it stop its runner


@contextmanager
def relay(address: str, reply_tokens: int) -> Iterator[tuple[str, list[dict]]]:
    """Yields its URL and the completions so far. Leaving waits for one that is in progress."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.forward(None)

        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.forward(json.dumps(asked | {"max_tokens": reply_tokens, "seed": 1}))

        def forward(self, asked):
            if not self.path.startswith("/v1/"):
                return self.send_error(404)
            connection, start = HTTPConnection(address), time.perf_counter()
            connection.request(self.command, self.path, asked)
            response = connection.getresponse()
            body = response.read()
            connection.close()
            if asked and response.status == 200:
                answer, seconds = json.loads(body), time.perf_counter() - start
                requests.append({"seconds": seconds, **answer["usage"], **answer["choices"][0]})
            with suppress(ConnectionError):  # the command has timed out
                self.send_response(response.status)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(body)
            return None

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
        listener.daemon_threads = False
        threading.Thread(target=listener.serve_forever, args=[0.1]).start()
        try:
            yield f"http://127.0.0.1:{listener.server_port}", requests
        finally:
            listener.shutdown()
