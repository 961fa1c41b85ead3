"""What a person wrote is never lost, and what we applied is never left stale."""

import time
from dataclasses import replace

import pytest
from aiohttp import web

from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.context.build import build_context
from patchexplainer.model.records import Description
from patchexplainer.model.suggest import Suggester
from patchexplainer.model.text.body import END, START
from tests.bot.world import GOOD_BODY, GOOD_TITLE, review
from tests.standin import graph

OURS, NEWER = "All about: Add a cache.", "All about: Bound the cache."
MINE = "Deploy this after the migration."
BLOCK_EDITS = {
    "a sentence": lambda body: body.replace(OURS, f"{OURS} {MINE}"),
    "a paragraph": lambda body: body.replace(END, f"{MINE}\n\n{END}"),
    "the first line": lambda body: body.replace(START, f"{START}\n{MINE}"),
    "a marker's line": lambda body: body.replace(END, f"{END} {MINE}"),
    "a comment": lambda body: body.replace(END, f"<!-- {MINE} -->\n{END}"),
    "all of it": lambda body: body.replace(OURS, MINE).replace("\n", "\r\n"),
}


@pytest.fixture
async def offered(world, pull):
    await world.event(pull, "opened")
    return pull


@pytest.fixture
async def applied(world, offered):
    await world.say(offered, "/explain apply")
    return offered


def race(hub, pull, *edits):
    """Make each edit of (field, text or function) just before one of our writes lands."""
    waiting = list(edits)

    def edit(call):
        if call.method == "PATCH" and waiting:
            name, text = waiting.pop(0)
            setattr(pull, name, text(getattr(pull, name)) if callable(text) else text)

    hub.before = edit


def describe_as(world, text):
    suggest = world.model.suggest

    async def changed(*args, **more):
        return replace(await suggest(*args, **more), description=Description(text))

    world.model.suggest = changed


@pytest.mark.parametrize("edit", BLOCK_EDITS.values(), ids=BLOCK_EDITS)
async def test_a_block_that_a_person_edited_is_theirs(world, applied, edit):
    applied.body = theirs = edit(applied.body)
    await world.push(applied, "Bound the cache")
    assert MINE in world.model.runs[-1][0].words.body
    assert await world.say(applied, "/explain apply", "maintainer") == ["+1"]
    assert applied.body.startswith(theirs) and NEWER in applied.body
    applied.body += "\n\nP.S."
    assert await world.say(applied, "/explain undo") == ["+1"]
    assert applied.body.split() == [*theirs.split(), "P.S."]


@pytest.mark.parametrize("is_seen_first", [False, True])
@pytest.mark.parametrize("name", ["title", "body"])
async def test_an_edit_after_the_command_refuses_it(world, hub, applied, name, is_seen_first):
    await world.push(applied, "Bound the cache")
    comment = applied.comment("/explain apply", "maintainer")
    setattr(applied, name, getattr(applied, name).replace("Add a cache", MINE))
    theirs = applied.title, applied.body
    if is_seen_first:
        time.sleep(1.1)  # GitHub's clock counts whole seconds
        await world.event(applied, "labeled")
    await world.deliver(hub.comment_event(applied, comment))
    assert comment.reactions == ["confused"] and (applied.title, applied.body) == theirs


@pytest.mark.parametrize("name", ["title", "body"])
async def test_an_edit_that_our_write_overtook_is_put_back(world, hub, offered, name):
    race(hub, offered, (name, MINE))
    assert await world.say(offered, "/explain apply") == ["confused"]
    assert getattr(offered, name) == MINE and "Their text is back" in review(offered)
    assert await world.say(offered, "/explain apply") == ["+1"]
    assert await world.say(offered, "/explain undo") == ["+1"]
    assert {"title": "wip", "body": "My note.", name: MINE} == {
        "title": offered.title,
        "body": offered.body,
    }


async def test_an_edit_that_an_undo_overtook_is_put_back(world, hub, applied):
    theirs = f"{MINE}\n\n{applied.body}"
    race(hub, applied, ("body", theirs))
    assert await world.say(applied, "/explain undo") == ["confused"]
    assert applied.body == theirs
    assert await world.say(applied, "/explain undo") == ["+1"]
    assert (applied.title, applied.body) == ("wip", f"{MINE}\n\nMy note.")


async def test_putting_back_can_be_raced_as_well(world, hub, offered):
    race(hub, offered, ("body", MINE), ("body", lambda body: f"{body}\n\nP.S."))
    await world.say(offered, "/explain apply")
    assert offered.body == f"{MINE}\n\nP.S."


@pytest.mark.parametrize("failing", [1, 2])
async def test_putting_back_survives_a_lost_answer(world, hub, offered, failing):
    def lose(call):
        count = sum(each.method == "PATCH" for each in hub.calls)
        return web.Response(status=502) if call.method == "PATCH" and count == failing else None

    race(hub, offered, ("body", MINE))
    hub.after = lose
    await world.say(offered, "/explain apply")
    assert offered.body == MINE


async def test_a_history_that_lags_is_read_again_by_a_later_job(world, hub, offered, monkeypatch):
    race(hub, offered, ("body", f"My note.\n{MINE}"))
    with monkeypatch.context() as patch:
        patch.setattr(graph, "versions", lambda pull: [])
        await world.say(offered, "/explain apply")
    offered.body = theirs = f"{offered.body}\n\nP.S."
    await world.event(offered, "labeled")
    assert offered.body == f"{theirs}\n\n{MINE}"


async def test_a_version_that_was_deleted_from_the_history_stays_deleted(
    world, hub, offered, monkeypatch
):
    def versions(pull, listed=graph.versions):
        return [v | {"deletedAt": v["editedAt"]} if v["diff"] == MINE else v for v in listed(pull)]

    monkeypatch.setattr(graph, "versions", versions)
    race(hub, offered, ("body", MINE))
    assert await world.say(offered, "/explain apply") == ["+1"]
    assert offered.body.startswith("My note.") and OURS in offered.body


async def test_a_version_from_before_our_reading_is_never_put_back(world, pull):
    pull.body = "An old note."
    vars(pull)["body"] = MINE  # a change that the history lacks
    await world.event(pull, "opened")
    assert await world.say(pull, "/explain apply") == ["+1"]
    assert pull.body.startswith(MINE) and OURS in pull.body


@pytest.mark.parametrize("text", ["All about", "Add a cache.", f"{OURS} And more."])
async def test_an_applied_description_that_is_out_of_date_gets_a_new_offer(world, applied, text):
    describe_as(world, text)
    await world.push(applied, "Add a cache")
    assert "Suggested description" in review(applied)
    await world.say(applied, "/explain apply")
    assert f"\n\n{text}\n\n{END}" in applied.body and applied.body.count(START) == 1
    assert "Applied." in review(applied)


async def test_so_does_one_that_stands_beside_a_good_body(world, pull):
    pull.body = GOOD_BODY
    await world.say(pull, "/explain")
    await world.say(pull, "/explain apply description")
    await world.push(pull, "Bound the cache")
    assert NEWER in review(pull)


async def test_so_does_one_that_an_old_browser_tab_brings_back(world, applied):
    old = applied.body
    await world.push(applied, "Bound the cache")
    await world.say(applied, "/explain apply")
    applied.body = old
    await world.event(applied, "labeled")
    assert NEWER in review(applied)


async def test_applied_text_with_nothing_to_replace_it_is_called_out_of_date(world, applied):
    describe_as(world, "")
    await world.push(applied, "Add a cache")
    assert "may no longer fit the change. `/explain undo`" in review(applied)


async def test_an_applied_title_is_not_taken_for_the_authors(world, pull):
    await world.push(pull, GOOD_TITLE)  # which the model would leave alone in an author's title
    await world.say(pull, "/explain apply")
    await world.push(pull, "Bound the cache")
    assert world.model.runs[-1][0].words.title == "wip"
    await world.say(pull, "/explain apply title")
    assert pull.title == "Bound the cache"


async def test_the_authors_title_is_offered_back_once_it_is_true_again(world, pull):
    pull.title = "Bound the cache"
    await world.event(pull, "opened")
    await world.say(pull, "/explain apply")
    await world.push(pull, "Bound the cache")
    await world.say(pull, "/explain apply title")
    assert pull.title == "Bound the cache"


async def test_the_real_writer_drops_what_a_push_took_back(world, project, endpoint):
    suggester = Suggester(ModelChoice(**endpoint.settings))

    async def suggest(snapshot, *_, **__):
        return suggester.suggest(build_context(snapshot))

    world.model.suggest = suggest
    project.repo.commit("Add limits", {"limits.py": "RETRIES = 3\nTIMEOUT = 10\n"})
    change = {"limits.py": "RETRIES = 5\nTIMEOUT = 30\n"}
    pull = project.open("wip", [("Raise the retries and the timeout", change)])
    both = "Raises `RETRIES` to 5.\n\nRaises `TIMEOUT` to 30."
    endpoint.reply = f"Raise the retries and the timeout\n\n{both}"
    await world.say(pull, "/explain")
    await world.say(pull, "/explain apply")
    assert "timeout" in pull.title and "TIMEOUT" in pull.body
    project.repo.git("branch", "-f", pull.branch, "main")
    pull.push("Raise the retries to five", {"limits.py": "RETRIES = 5\nTIMEOUT = 10\n"})
    endpoint.reply = "Raise the retries to five\n\nRaises `RETRIES` to 5."
    await world.event(pull, "synchronize")
    assert await world.say(pull, "/explain apply") == ["+1"]
    assert pull.title == "Raise the retries to five"
    assert "RETRIES" in pull.body and "TIMEOUT" not in pull.body


async def test_a_description_in_parts_is_applied_replaced_and_undone(world, pull):
    pull.body = "## Why\n\n## Tests\n- [ ] Added"
    describe_as(world, "## Why\nIt was slow.\n\n## Tests\nOne is new.")
    await world.event(pull, "opened")
    await world.say(pull, "/explain apply")
    pull.body = pull.body.replace("It was slow.", MINE)
    await world.event(pull, "labeled")
    assert "Applied." in review(pull)
    describe_as(world, "## Why\nIt was slow.\n\n## Tests\nTwo are new.")
    await world.push(pull, "Add a cache")
    await world.say(pull, "/explain apply")

    def shown():
        return [line for line in pull.body.splitlines() if line and not line.startswith("<!--")]

    assert shown() == ["## Why", MINE, "## Tests", "Two are new.", "- [ ] Added"]
    await world.say(pull, "/explain undo")
    assert shown() == ["## Why", MINE, "## Tests", "- [ ] Added"]
