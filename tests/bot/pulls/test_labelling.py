import asyncio
from contextlib import nullcontext

import pytest
from aiohttp import web

from patchexplainer.bot.github.errors import RateLimited
from patchexplainer.bot.github.pull import read_pull
from patchexplainer.bot.pulls.labels import LabelCache, Labelling, offer_labels
from patchexplainer.bot.pulls.options import read_options
from patchexplainer.bot.pulls.visit import Overtaken, Visit
from patchexplainer.bot.store.state import State
from patchexplainer.model.context.style.labels import Guess
from tests.bot.world import ref_of, writes
from tests.standin.state import BOT

BUG = Labelling(suggested=(Guess("bug", 11, 11),))
APPLY = "labels: apply"


def add_history(project, name="bug", actor="maintainer", hours=1, count=12, **details):
    """Fixes, which `actor` labels `name` so many hours into their day, and changes of the docs."""
    for _ in range(count):
        fix = project.add_merged("fix: stop a crash", ["cache.py"], **details)
        fix.label(name, actor, fix.created + 3600 * hours)
        docs = project.add_merged("docs: explain", ["docs/use.md"], **details)
        docs.label("documentation", when=docs.created)


def history_calls(hub):
    return [call for call in hub.calls if is_history(call)]


def is_history(call):
    return "MERGED" in (call.body or {}).get("query", "")


@pytest.fixture
def fix(project):
    return project.open("fix: stop a crash", [("Guard", {"cache.py": "STORE = None\n"})])


@pytest.fixture
def offer(world, fix):
    cache = LabelCache()

    async def run(options="labels: suggest", state=None):
        github = world.app.installation(fix.project.installation)
        visit = Visit(
            github, await read_pull(github, ref_of(fix)), state or State(), None, nullcontext
        )
        found = await offer_labels(visit, cache, read_options(options))
        assert visit.pull == await read_pull(github, ref_of(fix)), "the review would be overtaken"
        return found

    return run


async def test_a_label_is_suggested_with_its_record(hub, project, offer):
    add_history(project)
    found = await offer()
    assert (found, found.worth_a_review, writes(hub)) == (BUG, True, [])
    assert found.line == "**Suggested labels:** `bug` (right on 11 of 11 past pull requests)."


@pytest.mark.parametrize("options", ["", f"{APPLY}\nignore: {{authors: author}}"])
async def test_nothing_is_read_unless_labels_are_wanted(hub, project, offer, options):
    add_history(project)
    assert (await offer(options), history_calls(hub)) == (Labelling(), [])


async def test_the_history_is_read_once_and_only_so_far_back(hub, project, offer):
    add_history(project, "old name", count=20)
    add_history(project, count=200)
    expected = Labelling((Guess("bug", 199, 199),))
    assert await asyncio.gather(offer(), offer()) == [expected, expected]
    assert len(history_calls(hub)) == 8


async def test_a_label_is_applied_once_and_never_after_its_removal(hub, project, fix, offer):
    add_history(project)
    for _ in range(2):
        found = await offer(APPLY)
        assert (found, found.worth_a_review) == (Labelling(applied=("bug",)), False)
    assert (found.line, fix.labels) == ("**Added labels:** `bug`.", ["bug"])
    fix.unlabel("bug")
    assert (await offer(APPLY), fix.labels, len(writes(hub))) == (Labelling(), [], 1)


async def test_later_labels_are_only_suggested(project, fix, offer):
    add_history(project)
    fix.label("cache", BOT)
    assert await offer(APPLY) == Labelling(BUG.suggested, ("cache",))


@pytest.mark.parametrize("present", ["bug", "documentation"])
async def test_a_persons_choice_stands(project, fix, offer, present):
    add_history(project)
    fix.label(present)
    assert (await offer(APPLY), fix.labels) == (Labelling(), [present])


async def test_a_deleted_label_is_not_made_again(project, offer):
    add_history(project)
    assert await offer() == BUG
    project.labels.remove("bug")
    assert (await offer(APPLY), project.labels) == (Labelling(), {"documentation"})


async def test_a_removal_may_hide_among_too_many_events(project, fix, offer):
    add_history(project)
    for name in ["noise"] * 50 + ["bug"]:
        fix.label(name)
        fix.unlabel(name)
    assert await offer(APPLY) == Labelling()


@pytest.mark.parametrize(
    ("use", "expected"),
    [
        ({"hours": 23}, BUG),
        ({"actor": BOT}, BUG),
        ({"actor": None}, Labelling(applied=("bug",))),
        ({"actor": "labeler[bot]"}, Labelling()),
        ({"actor": "ci-robot"}, Labelling()),
        ({"name": "safe to test"}, Labelling()),
        ({"author": "dependabot[bot]"}, Labelling()),
    ],
)
async def test_who_adds_a_label_and_when_decides(project, fix, offer, use, expected):
    add_history(project, **use)
    assert (await offer(APPLY), tuple(fix.labels)) == (expected, expected.applied)


@pytest.mark.parametrize("path", [".github/workflows/ship.yml", ".mergify.yml"])
async def test_a_label_that_automation_names_is_only_suggested(project, fix, offer, path):
    project.repo.commit("Automate", {path: "if: label=bug\n"})
    add_history(project)
    assert (await offer(APPLY), fix.labels) == (BUG, [])


async def test_a_label_that_would_lift_our_check_is_not_offered(project, offer):
    add_history(project)
    assert await offer(f"{APPLY}\nignore: {{labels: BUG}}") == Labelling()


async def test_asking_does_not_get_an_ignored_author_a_label(project, offer):
    add_history(project)
    assert await offer(f"{APPLY}\nignore: {{authors: author}}", State(asked=True)) == BUG


async def test_a_label_that_github_refuses_is_suggested(hub, project, offer):
    add_history(project)
    hub.read_only = True
    assert await offer(APPLY) == BUG


async def test_a_label_that_github_drops_is_not_called_added(hub, project, offer):
    add_history(project)
    hub.before = lambda call: web.json_response([]) if call.route.endswith("/labels") else None
    assert await offer(APPLY) == BUG


async def test_a_label_that_a_person_adds_meanwhile_stops_ours(hub, project, fix, offer):
    add_history(project)
    hub.after = lambda call: fix.label("documentation") if "workflows" in str(call.body) else None
    with pytest.raises(Overtaken):
        await offer(APPLY)
    assert fix.labels == ["documentation"]


async def test_a_page_that_times_out_is_asked_for_in_smaller_ones(hub, project, offer):
    def time_out(call):
        is_large = is_history(call) and call.body["variables"]["size"] > 20
        return web.Response(status=502) if is_large else None

    add_history(project)
    hub.before = time_out
    assert await offer() == BUG


async def test_a_failure_gives_no_labels_and_is_not_repeated_at_once(hub, project, offer):
    add_history(project)
    hub.before = lambda call: web.Response(status=502) if is_history(call) else None
    assert [await offer(), await offer(), len(history_calls(hub))] == [Labelling(), Labelling(), 2]


async def test_a_rate_limit_is_obeyed_and_the_next_try_does_without(hub, project, offer):
    add_history(project)
    hub.before = lambda call: web.Response(status=429) if is_history(call) else None
    with pytest.raises(RateLimited):
        await offer()
    assert await offer() == Labelling()


def test_a_name_stays_text():
    line = Labelling(applied=("`@all` <!-- x\n/y",)).line
    assert line == "**Added labels:** `` `@all` <!\u200b-- x /y ``."
