"""Each fault on its own. test_faults.py throws them all at real processes."""

import time

import pytest
from aiohttp import web

from patchexplainer.bot.store.inbox import Inbox
from patchexplainer.bot.store.statistics import report
from patchexplainer.bot.worker.membership import Evicted, Membership
from patchexplainer.bot.worker.missed_deliveries import recover
from tests.bot.postgres import on_both
from tests.bot.world import is_one_line, review, writes
from tests.repos import Repo


@pytest.fixture
def neighbour(hub, tmp_path):
    repo = Repo(tmp_path / "neighbour")
    repo.commit("Start another project", {"cache.py": "\n"})
    return hub.add("other/gadgets", repo).open("wip", [("Add a gadget", {"cache.py": "G = 1\n"})])


@pytest.mark.parametrize("moment", ["before", "after"])
async def test_a_5xx_at_any_request_ends_in_one_review(world, hub, project, pull, moment):
    def fail_one(call):
        return web.Response(status=502, text="<html>") if len(hub.calls) == failing else None

    setattr(hub, moment, fail_one)
    for failing in range(1, 9):  # noqa: B007
        another = project.propose("wip", pull.branch)
        hub.calls.clear()
        world.handler._by_installation.clear()
        world.app.forget(project.installation)
        await world.event(another, "opened")
        assert "Add a cache" in review(another) and len(hub.calls) > 8


@pytest.mark.parametrize("status", [503, 401])
async def test_a_long_outage_or_a_refused_key_is_not_given_up_on(world, hub, pull, status):
    hub.before = lambda call: web.Response(status=status)
    world.receive(hub.event(pull, "opened"))
    for _ in range(12):
        assert await world.step()
    assert str(status) in report(world.database).troubles[0].error
    hub.before = lambda call: None
    await world.deliver()
    assert review(pull) and not report(world.database).troubles


async def test_a_push_in_mid_run_is_never_reviewed_at_the_old_head(world, hub, pull):
    world.model.meanwhile = [lambda: pull.push("Bound the cache", {"b.py": "B = 1\n"})]
    await world.event(pull, "opened")  # and the push's own delivery is lost
    assert len(writes(hub)) == 1 and "Bound the cache" in review(pull)


async def test_a_close_in_mid_run_leaves_no_review(world, pull):
    world.model.meanwhile = [lambda: setattr(pull, "state", "CLOSED")]
    await world.event(pull, "opened")
    assert not pull.reviews


async def test_a_token_that_expires_in_mid_run_is_replaced(world, hub, pull):
    world.model.meanwhile = [hub.tokens.clear]
    await world.event(pull, "opened")
    assert review(pull) and len(world.model.runs) == 1


async def test_a_delivery_that_is_ahead_of_the_api_is_tried_again(world, hub, pull):
    await world.event(pull, "opened")
    pull.push("Bound the cache", {"b.py": "B = 1\n"})
    world.receive(hub.event(pull, "synchronize"))
    newest, pull.head = pull.head, pull.before
    await world.step()
    pull.head = newest
    await world.deliver()
    assert "Bound the cache" in review(pull)


@on_both
async def test_a_rate_limit_pauses_that_installation_alone(world, hub, pull, neighbour):
    def limit(call):
        if call.installation == pull.project.installation and "compare" in call.route:
            return web.json_response({}, status=403, headers={"retry-after": "3000"})
        return None

    hub.before = limit
    await world.deliver(hub.event(pull, "opened"), hub.event(neighbour, "opened"))
    assert review(neighbour) and not pull.reviews
    assert report(world.database).rate_limited_installations == 1
    hub.before = lambda call: None
    world.database.change("UPDATE installations SET paused_until = paused_until - 3000")
    await world.deliver()
    assert review(pull)


@on_both
async def test_a_poisoned_pull_request_is_given_up_on_in_plain_sight(world, pull, caplog):
    await world.event(pull, "opened")
    await world.push(pull, "poison")
    figures = report(world.database)
    assert figures.failed == 1 and "RuntimeError" in figures.troubles[0].error
    assert "private code" not in str([figures, *map(vars, caplog.records)])
    assert is_one_line(pull) and "Could not" in review(pull)
    await world.push(pull, "Bound the cache")
    assert "Bound the cache" in review(pull)


@on_both
async def test_installations_take_turns(world, hub, project, pull, neighbour):
    hub.strict = False
    world.receive(*(hub.event(project.propose("wip", pull.branch), "opened") for _ in range(30)))
    world.receive(hub.event(neighbour, "opened"))
    assert [subject[0] for subject in world.inbox.ready(3)] == ["1", "2", "1", "1"]


async def test_pushes_wait_for_quiet_but_not_for_ever(world, hub, pull):
    world.settings = world.settings.model_copy(update={"quiet_seconds": 100})
    world.receive(hub.event(pull, "opened"))
    for expected in (False, False, False, True):
        world.database.change("UPDATE deliveries SET due = due - 60")
        world.receive(hub.event(pull, "synchronize"))
        assert bool(world.inbox.ready(1)) == expected


@on_both
async def test_missed_deliveries_are_recovered_once(world, hub, project, pull):
    hub.strict = False
    missed = [project.propose("wip", pull.branch) for _ in range(105)]  # more than a page
    for each in missed:
        assert hub.send(hub.event(each, "labeled")) == 0
    hub.send(hub.event(pull, "opened"))
    hub.send(hub.event(pull, "assigned"))
    assert await recover(world.app.github, world.inbox, 0) == 106
    assert await recover(world.app.github, Inbox(world.database), 0) == 0
    await world.deliver()
    assert review(pull)


async def test_the_delivery_log_is_read_by_the_contract(world, hub, pull):
    hub.send(hub.event(pull, "opened"))
    assert await recover(world.app.github, world.inbox, 0) == 1


async def test_a_worker_that_was_replaced_writes_nothing(world, hub, pull):
    world.model.meanwhile = [lambda: world.database.change("DELETE FROM workers")]
    world.receive(hub.event(pull, "opened"))
    await world.step()
    assert not writes(hub) and report(world.database).waiting == 1


@on_both
async def test_only_a_silent_worker_is_evicted(world, monkeypatch):
    home = world.settings.home
    watcher, silent = (Membership(world.database, home, 60) for _ in range(2))
    clock = time.monotonic()
    for seconds, count in ((0, 3), (1000, 3), (1040, 3), (1080, 2)):  # cut off, then watching
        world.membership.beat()
        watcher.beat()
        with monkeypatch.context() as patch:
            patch.setattr(time, "monotonic", lambda seconds=seconds: clock + seconds)
            assert len(watcher.living()) == count
    with pytest.raises(Evicted):
        silent.beat()
    silent.leave()
    assert Membership(world.database, home, 60).id == silent.id
