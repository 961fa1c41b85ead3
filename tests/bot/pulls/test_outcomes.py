"""What became of suggestions and findings, by writer, as `status` and the metrics count it."""

from dataclasses import replace

import pytest
from aiohttp import web

from patchexplainer.bot.store.outcomes import Fills, Findings, Offers, WriterFigures
from patchexplainer.bot.store.pulls import Pulls
from patchexplainer.bot.store.statistics import report, report_lines
from patchexplainer.model.errors import ModelError
from patchexplainer.model.records import Finding
from tests.bot.cli.test_check import FALSE, SLOWER, START, TRUE
from tests.bot.postgres import on_both
from tests.bot.pulls.test_findings import retitle
from tests.bot.pulls.test_options import configure
from tests.bot.world import GOOD_BODY, GOOD_TITLE

NONE = WriterFigures(Offers(0, 0, 0), Offers(0, 0, 0), Fills(0, 0), Findings(0, 0))
CLAIM = Finding("unsupported", GOOD_BODY, "It is no full account.", "model-claim")


def figures(world, writer="built-in"):
    return report(world.database).writers[writer]


def let_chat_describe(world):
    async def by_chat(*args, **more):
        made = await suggest(*args, **more)
        return replace(made, description=replace(made.description, source="model"))

    suggest, world.model.suggest = world.model.suggest, by_chat


@pytest.fixture
async def untrue(world, project):
    world.model.runs_rules = True
    project.repo.commit("Add a client", {"client.py": START})
    pull = project.open(FALSE, [(TRUE, {"client.py": SLOWER})], body=GOOD_BODY)
    await world.event(pull, "opened")
    return pull


@on_both
async def test_each_part_counts_once_for_its_own_writer(world, hub, pull):
    let_chat_describe(world)
    await world.event(pull, "opened")
    await world.push(pull, "Bound the cache")
    assert figures(world) == replace(NONE, titles=Offers(1, 0, 0))
    hub.after = lambda call: web.Response(status=502) if call.method == "PATCH" else None
    await world.say(pull, "/explain apply description")  # the job is tried again
    hub.after = lambda call: None
    assert figures(world, "chat") == replace(NONE, descriptions=Offers(1, 1, 0))
    await world.say(pull, "/explain undo")
    assert figures(world, "chat") == replace(NONE, descriptions=Offers(1, 1, 1))
    await world.say(pull, "/explain apply")
    world.database.change("UPDATE pulls SET updated = 0, status = 'MERGED'")
    Pulls(world.database).prune()
    assert report_lines(report(world.database))[7:9] == [
        "Built-in     titles: 1 of 1 (100%) applied, 0 then undone",
        "Chat model   descriptions: 1 of 1 (100%) applied, 0 then undone",
    ]
    await world.deliver(hub.uninstall(pull.project.installation))
    assert not world.database.rows("SELECT * FROM outcomes")


async def test_an_undo_whose_answer_is_lost_counts(world, hub, pull):
    await world.event(pull, "opened")
    await world.say(pull, "/explain apply")
    hub.after = lambda call: web.Response(status=502) if call.method == "PATCH" else None
    await world.say(pull, "/explain undo")
    assert figures(world) == replace(NONE, titles=Offers(1, 1, 1), descriptions=Offers(1, 1, 1))


async def test_a_finding_is_put_right_only_while_its_rule_finds_nothing(world, untrue):
    seen = [figures(world).findings]
    for title in (f"{FALSE} again", GOOD_TITLE, FALSE):
        await retitle(world, untrue, title)
        seen.append(figures(world).findings)
    assert seen == [Findings(1, 0), Findings(1, 0), Findings(1, 1), Findings(1, 0)]


async def test_hiding_a_finding_does_not_put_it_right(world, untrue):
    await world.say(untrue, "/explain off")
    await world.say(untrue, "/explain on")
    configure(untrue.project, "check:\n  disable: unsupported")
    await retitle(world, untrue, f"{FALSE} again")
    untrue.merge()
    await world.event(untrue, "closed")
    assert figures(world).findings == Findings(1, 0)


async def test_a_finding_that_nobody_was_shown_is_not_counted(world, project, pull):
    world.model.runs_rules, pull.title = True, FALSE
    configure(project, "check:\n  volunteer: []")
    await world.event(pull, "opened")
    assert pull.reviews and figures(world).findings == Findings(0, 0)


async def test_a_skipped_audit_puts_nothing_right(world, pull):
    async def capped(*_):
        raise ModelError("the cap is reached")

    world.model.findings, audit = [CLAIM], world.model.audit
    await world.event(pull, "opened")
    world.model.findings, world.model.audit = [], capped
    await world.push(pull, "Bound the cache")
    assert figures(world, "chat").findings == Findings(1, 0)
    world.model.audit = audit
    await world.push(pull, "Trim the cache")
    assert figures(world, "chat").findings == Findings(1, 1)
    assert figures(world).findings == Findings(0, 0)
