"""One pull request never holds up another, and only the one at fault is blamed."""

import asyncio
import json
import os
import threading
import time
from contextlib import asynccontextmanager

import psutil
import pytest

from patchexplainer.bot.store.inbox import MOST_FAILURES
from patchexplainer.bot.worker import model_client, parser_pool
from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.context.diff.parse import read_diff
from patchexplainer.model.errors import ModelError
from patchexplainer.model.records import Preferences, Snapshot, Words
from tests.bot.postgres import free_port
from tests.bot.processes import Server
from tests.bot.world import review
from tests.repos import ROOT, Repo, run_cli
from tests.writers.chat.server import tell_new_function

PATIENCE = 90  # only ends a test that would hang
COMMENTS = "".join(f"# note {number}\n" for number in range(10_000))


@pytest.fixture(autouse=True)
def _true_replies(endpoint):
    endpoint.reply = tell_new_function


@pytest.fixture
def wordless(project):
    """With no words from its author, so that the model must be asked."""
    return project.open("wip", [("wip", {"cache.py": "STORE = {1: 2}\n"})])


@pytest.fixture
def other(hub, tmp_path):
    """In another installation. Its title is good, and its body is empty."""
    repo = Repo(tmp_path / "other")
    repo.commit("Start the project", {"README.md": "Hello\n"})
    message = "Add the walnut helper\n\nCallers need walnuts today."
    files = {"helpers.py": "def walnut():\n    return 1\n"}
    return hub.add("other/gadgets", repo).open("Add the walnut helper", [(message, files)])


@pytest.fixture
def held(endpoint):
    """The server sets `reached` at each request, and holds it until `release` is set."""
    endpoint.reached, endpoint.release = threading.Event(), threading.Event()
    endpoint.on_request = lambda: (endpoint.reached.set(), endpoint.release.wait(4 * PATIENCE))
    yield endpoint
    endpoint.release.set()


def wait_until_read(hub, pull):
    """Until the App has begun on the pull request, and has nothing more to ask GitHub."""
    seen = 0
    while not seen or seen != len(hub.calls):
        seen = len(hub.calls) if any(call.project is pull.project for call in hub.calls) else 0
        time.sleep(2)


def test_a_change_that_is_stuck_in_the_parser_holds_up_no_other(
    hub, other, wordless, endpoint, tmp_path
):
    source = f"def first():\n    limit = 1\n{COMMENTS}    return limit\n"
    slow = Repo(tmp_path / "slow")
    slow.commit("Start the project", {"notes.py": source})
    edit = {"notes.py": source.replace("limit = 1", "limit = 2") + "\n\ndef second():\n    pass\n"}
    stuck = hub.add("slow/notes", slow).open("wip", [("Raise the limit to 2", edit)])
    with Server(hub, tmp_path / "app", **endpoint.settings) as server:
        hub.send(hub.event(wordless, "opened"))
        server.wait_for(lambda: wordless.reviews)
        # Suspended, the parser stays stuck however fast this machine is.
        parser = server.child("parser_process")
        parser.suspend()
        try:
            hub.send(hub.event(stuck, "opened"))
            wait_until_read(hub, stuck)
            hub.send(hub.event(other, "opened"))
            server.wait_for(lambda: other.reviews, PATIENCE)
            assert "Adds the function `walnut`." in review(other) and not stuck.reviews
        finally:
            parser.resume()
        server.wait_for(lambda: stuck.reviews)
    assert "`second`" in review(stuck) and not server.records("job put off")


def test_a_change_on_a_hanging_server_holds_up_no_other(hub, other, wordless, held, tmp_path):
    with Server(hub, tmp_path / "app", **held.settings) as server:
        hub.send(hub.event(wordless, "opened"))
        server.wait_for(held.reached.is_set)
        held.on_request = lambda: None
        hub.send(hub.event(other, "opened"))
        server.wait_for(lambda: other.reviews, PATIENCE)
        assert "Adds the function `walnut`." in review(other) and not wordless.reviews
        held.release.set()
        server.wait_for(lambda: wordless.reviews)
    assert not server.records("job put off")


def test_a_dead_server_with_no_fallback_is_an_outage(hub, wordless, tmp_path):
    dead = {"endpoint": f"http://127.0.0.1:{free_port()}/v1", "model": "any"}
    server = Server(hub, tmp_path / "app", retry_seconds=0.005, **dead)
    server.env |= {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "no-models")}
    with server:
        hub.send(hub.event(wordless, "opened"))
        server.wait_for(lambda: len(server.records("job put off")) > MOST_FAILURES, PATIENCE)
    status = json.loads(run_cli("status", "--json", env=server.env).stdout)
    [trouble] = status["troubles"]
    assert (status["waiting"], status["failed"], trouble["given_up"]) == (1, 0, False)
    assert 0 <= trouble["error"].find("endpoint") < trouble["error"].index("download")


def change(name, title=""):
    diff = f"--- /dev/null\n+++ b/{name}.py\n@@ -0,0 +1,2 @@\n+def {name}():\n+    return 1\n"
    return Snapshot(read_diff(diff), Words(title=title))


@pytest.fixture
def running(endpoint, monkeypatch):
    """Starts the model process of `faulty_model.py`."""
    monkeypatch.setattr(model_client, "MODULE", "tests.bot.worker.faulty_model")
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)

    @asynccontextmanager
    async def start():
        model = model_client.ModelProcess(ModelChoice(**endpoint.settings))
        # In a group, so that a process that cannot start ends the test at once.
        async with asyncio.timeout(4 * PATIENCE), asyncio.TaskGroup() as group:
            task = group.create_task(model.run())
            yield model
            task.cancel()

    return start


def children(module):
    return [child for child in psutil.Process().children() if module in " ".join(child.cmdline())]


@pytest.mark.parametrize(
    ("fault", "message"),
    [("dies", "died"), ("freezes", "froze"), ("hangs", "took too long"), ("raises", "^KeyError")],
)
async def test_only_the_change_at_fault_fails(running, held, monkeypatch, fault, message):
    monkeypatch.setattr(model_client, "FROZEN_SECONDS", 5 if fault == "freezes" else PATIENCE)
    async with running() as model:
        innocent = asyncio.create_task(model.suggest(change("walnut")))
        assert await asyncio.to_thread(held.reached.wait, PATIENCE)
        held.on_request = lambda: None  # only its first try is held
        with monkeypatch.context() as patch, pytest.raises(ModelError, match=message):
            patch.setattr(model_client, "TIMEOUT_SECONDS", 3 if fault == "hangs" else PATIENCE)
            await model.suggest(change(fault))
        held.release.set()
        suggestion = await innocent
    assert "walnut" in suggestion.title + suggestion.description.text


async def test_a_suspect_on_a_slow_server_delays_no_new_change_and_is_not_blamed(running, held):
    async with running() as model:
        innocent = asyncio.create_task(model.suggest(change("walnut")))
        assert await asyncio.to_thread(held.reached.wait, PATIENCE)
        held.reached.clear()
        guilty = asyncio.create_task(model.suggest(change("dies")))
        assert await asyncio.to_thread(held.reached.wait, PATIENCE)  # it was sent again
        held.on_request = lambda: None
        assert (await model.suggest(change("quartz", "Add quartz"))).title and not innocent.done()
        held.release.set()
        suggestion = await innocent
        with pytest.raises(ModelError, match="died"):
            await guilty
    assert "walnut" in suggestion.title + suggestion.description.text


@pytest.mark.parametrize("fault", ["died", "took too long"])
async def test_a_parser_that_dies_or_hangs_is_replaced(running, monkeypatch, fault):
    async with running() as model:
        await model.suggest(change("walnut"))
        [parser] = children("parser_process")
        parser.suspend()
        if fault == "died":
            asyncio.get_running_loop().call_later(1, parser.kill)
        with monkeypatch.context() as patch, pytest.raises(ModelError, match=f"parser {fault}"):
            patch.setattr(
                "patchexplainer.bot.worker.parser_pool.TIMEOUT_SECONDS",
                60 if fault == "died" else 1,
            )
            await model.suggest(change("quartz"))
        suggestion = await model.suggest(change("falcon"), preferences=Preferences("conventional"))
    assert suggestion.title.startswith("feat") and not children("patchexplainer.bot")


async def test_a_slow_start_does_not_bring_a_parser_for_every_change(monkeypatch):
    started, start = [], parser_pool.RpcProcess.start

    async def start_slowly(*args):
        started.append(parser := await start(*args))
        await asyncio.sleep(parser_pool.SLOW_SECONDS + 1)
        return parser

    monkeypatch.setattr(parser_pool, "SLOW_SECONDS", 10)  # far more than a parse needs under load
    monkeypatch.setattr(parser_pool.RpcProcess, "start", start_slowly)
    parsers, names = parser_pool.Parsers(), ["walnut", "quartz", "falcon", "tundra"]
    contexts = await asyncio.gather(*(parsers.parse(change(name)) for name in names))
    await parsers.stop()
    assert [each.files[0].path for each in contexts] == [f"{name}.py" for name in names]
    assert len(started) == parser_pool.USUAL_PARSERS
