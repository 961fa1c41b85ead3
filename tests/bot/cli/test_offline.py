"""With the models cached, no command opens a connection, so no library can report usage."""

import os
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from huggingface_hub import constants

from patchexplainer.model.backends.download import model_folder
from patchexplainer.model.choice import DEFAULT_MODEL, EMBEDDING_MODEL
from tests.bot.processes import Server
from tests.repos import run_cli

THROUGH_TRANSFORMERS = "google-t5/t5-small"
# Python runs it at the start of every process. It writes each attempt down, because a library
# that reports usage would swallow the refusal.
GUARD = """
import os, sys

def guard(event, arguments):
    if event in ("socket.connect", "socket.sendto"):
        address = arguments[1]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        address = arguments[:2]
    else:
        return
    if ":".join(map(str, address[:2])) != os.environ.get("ALLOWED_ADDRESS"):
        with open(os.environ["ATTEMPTS_FILE"], "a") as file:
            print(event, address, file=file)
        raise ConnectionRefusedError(address)

sys.addaudithook(guard)
"""


@pytest.fixture(scope="module", autouse=True)
def _cached():
    for name in (DEFAULT_MODEL, EMBEDDING_MODEL, THROUGH_TRANSFORMERS):
        model_folder(name)


@pytest.fixture
def attempts(tmp_path, monkeypatch):
    (tmp_path / "guard").mkdir()
    (tmp_path / "guard/sitecustomize.py").write_text(GUARD)
    (file := tmp_path / "attempts").touch()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "guard"), prepend=os.pathsep)
    monkeypatch.setenv("ATTEMPTS_FILE", str(file))
    for name in ("HF_HUB_OFFLINE", "HF_HUB_DISABLE_TELEMETRY", "DO_NOT_TRACK"):
        monkeypatch.delenv(name, raising=False)
    return file


def test_the_guard_sees_a_connection(attempts):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        script = f"import socket; socket.create_connection({address})"
        assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode
    assert str(address) in attempts.read_text()


def test_mining_training_and_evaluating_connect_to_nothing(attempts, repo, tmp_path):
    for number in range(6):
        repo.commit(f"cache: raise the limit to {number}", {"cache.py": f"limit = {number}\n"})
    model = ("--model", THROUGH_TRANSFORMERS)
    for command in (
        ("mine", repo.path, "--output", "data", "--jobs", 1),
        ("train", "data", "--out", "ours", "--clusters", 2, *model),
        ("evaluate", "--data", "data", "--adapter", "ours", *model),
    ):
        result = run_cli(*command, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
    assert attempts.read_text() == ""


def test_onnx_runtime_keeps_no_usage_to_report(repo, tmp_path, monkeypatch):
    """It would send it from native code, unseen by the guard. First it stores it in the home."""
    repo.commit("Start the project", {"cache.py": "STORE = {}\n"})
    repo.commit("wip", {"cache.py": "STORE = {1: 2}\n"})
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    (home := tmp_path / "home").mkdir()
    env = {"HOME": str(home), "XDG_CACHE_HOME": str(home), "HF_HOME": constants.HF_HOME}
    assert run_cli("describe", "--format=title", cwd=repo.path, env=env).stdout
    assert list(home.iterdir()) == []


def test_the_app_connects_to_github_alone(attempts, hub, repo, tmp_path, monkeypatch):
    repo.commit("Start the project", {"cache.py": "STORE = {}\n"})
    pull = hub.add("acme/widgets", repo).open("wip", [("wip", {"cache.py": "STORE = {1: 2}\n"})])
    monkeypatch.setenv("ALLOWED_ADDRESS", urlsplit(hub.url).netloc)
    with Server(hub, tmp_path / "app") as server:
        hub.send(hub.event(pull, "opened"))
        server.wait_for(lambda: pull.reviews or attempts.read_text())
        server.popen.terminate()
        assert server.popen.wait(120) == 0
    assert attempts.read_text() == ""
