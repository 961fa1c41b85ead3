"""An OpenAI-compatible server on loopback, whose answers a test scripts."""

import json
import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.writers.chat.reading_test import exam


@dataclass
class Asked:
    path: str
    headers: dict
    fields: dict

    @property
    def text(self):
        return "\n".join(message["content"] for message in self.fields["messages"])

    @property
    def is_exam(self):
        return self.text.endswith(exam()[0].material)

    @property
    def is_audit(self):
        return "OMISSION:" in self.fields["messages"][0]["content"]


def completion(text, finish="stop", **usage):
    return 200, {
        "choices": [{"message": {"content": text}, "finish_reason": finish}],
        "usage": usage,
    }


def refusal(status, message, **headers):
    return status, {"error": {"message": message}}, headers


def tell_new_function(asked):
    """A true reply about the last function that the diff adds, whatever the parser would say."""
    names = re.findall(r"\+def (\w+)", asked.text)
    return f"Add `{names[-1]}`\n\nAdds the function `{names[-1]}`." if names else "Fill the store"


def exam_answers(mistakes=0):
    answers = enumerate(exam()[1], start=1)
    return "\n".join(f"{n} {str(truth != (n <= mistakes)).lower()}" for n, truth in answers)


class ChatServer(ThreadingHTTPServer):
    """`reply` is a text, or a function from the request to a text or to a whole response."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.settings = {"endpoint": self.url, "model": "any", "writer": "model"}
        self.reply, self.mistakes, self.models = "Add a helper", 0, None
        self.on_request = self.on_listing = lambda: None
        self.asked = []

    def choice(self, **fields):
        return ModelChoice(**self.settings | {"fallback": False} | fields)

    def respond(self, asked):
        self.asked.append(asked)
        self.on_request()
        if asked.is_exam:
            return completion(exam_answers(self.mistakes))
        reply = self.reply(asked) if callable(self.reply) else self.reply
        return completion(reply) if isinstance(reply, str) else reply

    def handle_error(self, *_):
        """A client that gave up has hung up."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.on_listing()
        models = self.server.models
        self._send(*(refusal(404, "no such page") if models is None else (200, {"data": models})))

    def do_POST(self):
        fields = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self._send(*self.server.respond(Asked(self.path, headers, fields)))

    def _send(self, status, answer, headers=None):
        body = json.dumps(answer).encode()
        self.send_response(status)
        usual = {"Content-Type": "application/json", "Content-Length": len(body)}
        for name, value in (usual | (headers or {})).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def chat_server():
    with ChatServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()
