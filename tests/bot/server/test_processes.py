"""Starting, stopping and dying."""

import asyncio
import signal
import socket
import threading

import pytest

from patchexplainer.bot.server import main as serve
from tests.bot.processes import Process, Server, is_gone
from tests.bot.world import review
from tests.repos import run_cli


@pytest.fixture
def pull(project):
    """With no words from its author, so that the model must be asked."""
    return project.open("wip", [("wip", {"cache.py": "STORE = {1: 2}\n"})])


def hold_up(endpoint):
    """Gives two events: the model has been asked, and it may answer."""
    asked, release = threading.Event(), threading.Event()
    endpoint.on_request = lambda: (asked.set(), release.wait(240))
    return asked, release


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("webhook_secret", ""),
        ("webhook_secret", " "),
        ("app_id", ""),
        ("private_key", "no-such.pem"),
        ("private_key", "~no-such-user/app.pem"),
        ("github_url", "github.test"),
        ("github_url", "http://admin:secret@127.0.0.1/api/v3"),
        ("github_url", "http://127.0.0.1:port/api/v3"),
    ],
)
def test_serve_refuses_to_start_without_its_settings(hub, tmp_path, setting, value):
    result = run_cli("serve", "--port", 0, cwd=tmp_path, env=hub.env(**{setting: value}))
    assert result.returncode == 2 and setting.upper() in result.stderr
    assert result.stderr.count("\n") == 1


@pytest.mark.parametrize("option", ["--port", "--metrics-port"])
def test_serve_names_a_port_that_is_taken(hub, tmp_path, option):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ports = ("--port", 0, option, taken.getsockname()[1])
        result = run_cli("serve", *ports, cwd=tmp_path, env=hub.env())
    assert result.returncode == 2 and "cannot listen" in result.stderr


async def test_serve_goes_on_when_the_default_metrics_port_is_taken(hub, monkeypatch, caplog):
    (stopped := asyncio.Event()).set()
    monkeypatch.setattr(serve, "stop_signal", lambda: stopped)
    monkeypatch.setattr(serve.gc, "freeze", lambda: None)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(serve, "METRICS_PORT", taken.getsockname()[1])
        assert await serve.serve(hub.settings(), "127.0.0.1", 0, None, worker=False) == 0
    assert "--metrics-port" in caplog.text


@pytest.mark.parametrize("command", [("serve", "--port", 0, "--metrics-port", 0), ("worker",)])
def test_the_app_ends_when_the_model_it_is_given_cannot_be_had(hub, tmp_path, command):
    env = hub.env(model=tmp_path / "overruled") | {"HF_HUB_OFFLINE": "1"}
    result = run_cli(*command, "--model", tmp_path / "no-model", cwd=tmp_path, env=env)
    assert result.returncode == 2 and "no-model" in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr


def test_a_stop_lets_the_running_job_finish(hub, pull, endpoint, tmp_path):
    asked, release = hold_up(endpoint)
    with Server(hub, tmp_path, **endpoint.settings) as server:
        hub.send(hub.event(pull, "opened"))
        server.wait_for(asked.is_set)
        family = server.family()
        server.popen.send_signal(signal.SIGINT)
        server.wait_for(lambda: server.records("stopping"))
        release.set()
        assert server.popen.wait(120) == 0 and all(map(is_gone, family))
    assert review(pull)


def test_a_killed_server_resumes_its_job_without_waiting_for_a_takeover(
    hub, pull, endpoint, tmp_path
):
    asked, release = hold_up(endpoint)
    with Server(hub, tmp_path, takeover_seconds=9999, **endpoint.settings) as server:
        assert hub.send(hub.event(pull, "opened")) == 202
        server.wait_for(asked.is_set)
        assert len(server.family()) == 3
        server.kill()
        release.set()
        server.start()
        server.wait_for(lambda: pull.reviews)


def test_a_frozen_workers_job_is_taken_over(hub, pull, endpoint, new_postgres, tmp_path):
    asked, release = hold_up(endpoint)
    settings = endpoint.settings | {"database_url": new_postgres(), "takeover_seconds": 3}
    with (
        Server(hub, tmp_path / "receiver", "--no-worker", **settings),
        Process(hub, tmp_path / "one", "worker", **settings) as frozen,
    ):
        hub.send(hub.event(pull, "opened"))
        frozen.wait_for(asked.is_set)
        frozen.popen.send_signal(signal.SIGSTOP)
        release.set()
        with Process(hub, tmp_path / "two", "worker", **settings) as successor:
            successor.wait_for(lambda: pull.reviews)
            frozen.popen.send_signal(signal.SIGCONT)
            assert frozen.popen.wait(120) == 1
    assert len(pull.reviews) == 1 and successor.records("taking over")
