"""An empty body is filled unasked, and never at the cost of a person's words."""

from dataclasses import replace

import pytest
from aiohttp import web

from patchexplainer.bot.pulls import filling
from patchexplainer.bot.store.outcomes import Fills, Offers
from patchexplainer.bot.store.statistics import report
from patchexplainer.model.context.account.references import linked_by_github
from patchexplainer.model.records import Description
from patchexplainer.model.text.body import apply_description
from tests.bot.pulls.test_authors_words import MINE, NEWER, OURS, describe_as, race
from tests.bot.pulls.test_options import configure
from tests.bot.world import review, writes

FILL = "fill_empty_body: true\n"
TEMPLATE_PATH = ".github/pull_request_template.md"
TEMPLATE = "## What\n\n<!-- In short. -->\n\n## Checks\n\n- [ ] I ran the tests\n\ncc @acme/all\n"


def visible(body):
    return [line for line in body.splitlines() if line and not line.startswith("<!--")]


def edits(hub):
    return [call.body for call in writes(hub) if call.method == "PATCH"]


@pytest.fixture
def empty(hub, project):
    hub.strict = False  # the stand-in builds no `changes` for an edit
    configure(project, FILL)
    return project.open("wip", [("Add a cache", {"cache.py": "STORE = {1: 2}\n"})], body="")


@pytest.fixture
async def filled(world, empty):
    await world.event(empty, "opened")
    return empty


async def test_it_is_filled_and_the_first_review_says_so(hub, filled):
    assert (filled.title, visible(filled.body)) == ("wip", [OURS])
    assert [call.method for call in writes(hub)] == ["PATCH", "POST"]
    assert f"{filling.FILLED} {filling.FOLLOWS} {filling.UNDO}" in review(filled)
    assert "Suggested title" in review(filled) and OURS not in review(filled)


async def test_with_no_title_to_offer_the_note_is_the_whole_review(world, empty):
    empty.title = "Add a cache"
    await world.event(empty, "opened")
    assert visible(review(empty)) == [f"{filling.FILLED} {filling.FOLLOWS} {filling.UNDO}"]


@pytest.mark.parametrize("title", ["wip", "Add a cache"])
async def test_the_review_names_who_wrote_it(world, empty, title):
    async def credited(*args, **more):
        description = Description(OURS, based_on=("a model, checked against the change",))
        return replace(await suggest(*args, **more), description=description)

    suggest, world.model.suggest, empty.title = world.model.suggest, credited, title
    await world.event(empty, "opened")
    assert review(empty).count("- a model, checked against the change") == 1


async def test_our_own_edits_event_leads_to_nothing(world, hub, filled):
    describe_as(world, "Worded otherwise each time.")
    hub.calls.clear()
    await world.event(filled, "edited")
    assert not writes(hub) and len(world.model.runs) == 1
    filled.title = "Still wip"
    await world.event(filled, "edited")
    assert not edits(hub) and "Worded otherwise" in review(filled)


@pytest.mark.parametrize(
    "options",
    ["drafts: false", f"{FILL}description: false", f"{FILL}when: asked", f"{FILL}titel: false"],
)
async def test_it_is_off_by_default_and_wherever_no_description_is_offered(world, empty, options):
    configure(empty.project, options)
    await world.event(empty, "opened")
    assert empty.body == "" and report(world.database).done == 1


async def test_a_draft_is_filled_once_it_is_ready(world, empty):
    empty.draft = True
    await world.event(empty, "opened")
    assert empty.body == ""
    empty.draft = False
    await world.event(empty, "ready_for_review")
    assert visible(empty.body) == [OURS]


@pytest.mark.parametrize("text", ["", "Fixes #12."])
async def test_a_description_that_says_nothing_is_not_written(world, empty, text):
    describe_as(world, text)
    await world.event(empty, "opened")
    assert empty.body == "" and "No description to suggest" in review(empty)


@pytest.mark.parametrize(
    "body", [".", "<!-- mine -->", TEMPLATE.replace("[ ]", "[x]"), TEMPLATE.partition("## Ch")[0]]
)
async def test_the_least_that_a_person_wrote_keeps_it_away(world, empty, body):
    empty.project.repo.commit("Add a template", {TEMPLATE_PATH: TEMPLATE})
    empty.body = body
    await world.event(empty, "opened")
    assert empty.body == body and "Suggested description" in review(empty)


async def test_an_untouched_template_is_kept_and_filled_as_apply_would(world, empty):
    empty.project.repo.commit("Add a template", {TEMPLATE_PATH: TEMPLATE})
    empty.body = theirs = TEMPLATE.replace("\n", "\r\n").strip()
    await world.event(empty, "opened")
    assert empty.body == apply_description(theirs, OURS, TEMPLATE)
    await world.push(empty, "Bound the cache")
    assert empty.body == apply_description(theirs, NEWER, TEMPLATE)
    await world.say(empty, "/explain undo")
    assert empty.body == theirs


async def test_it_closes_nothing_and_mentions_nobody(world, hub, empty):
    empty.project.repo.commit("Add a template", {TEMPLATE_PATH: TEMPLATE})
    describe_as(world, "Adds a cache, closes #3 for @octocat.\n\n/approve\n\nFixes #12.\nRefs #4")
    await world.event(empty, "opened")
    await world.event(empty, "edited")
    assert visible(empty.body) == ["Adds a cache, closes `#3` for `@\u200boctocat`.", "`/approve`"]
    assert not linked_by_github(empty.body) and len(edits(hub)) == 1
    assert "for you to add: Fixes `#12`. Refs `#4`" in review(empty)
    assert "Suggested description" not in review(empty)


async def test_it_follows_pushes_and_an_undo_goes_back_to_empty_for_good(world, filled):
    await world.push(filled, "Bound the cache")
    assert visible(filled.body) == [NEWER]
    assert await world.say(filled, "/explain undo") == ["+1"]
    filled.revisions.clear()  # the state alone is enough
    await world.push(filled, "Trim the cache")
    await world.say(filled, "/explain")
    assert filled.body == "" and filling.FILLED not in review(filled)
    assert await world.say(filled, "/explain apply description") == ["+1"]
    await world.push(filled, "Empty the cache")
    assert visible(filled.body) == ["All about: Trim the cache."]


@pytest.mark.parametrize("is_forgotten", [False, True])
async def test_it_is_not_written_again_once_deleted(world, filled, is_forgotten):
    filled.body = ""
    if is_forgotten:
        world.database.change("DELETE FROM pulls")
    await world.push(filled, "Bound the cache")
    assert filled.body == "" and NEWER in review(filled)


@pytest.mark.parametrize(
    "edit", [lambda body: f"{body}\n\n{MINE}", lambda b: b.replace(OURS, MINE)]
)
async def test_any_edit_ends_the_following(world, filled, edit):
    filled.body = theirs = edit(filled.body)
    await world.push(filled, "Bound the cache")
    assert filled.body == theirs and NEWER in review(filled)
    assert filling.FOLLOWS not in review(filled)


async def test_a_push_with_nothing_to_say_warns_of_the_old_text(world, filled):
    describe_as(world, "")
    await world.push(filled, "Bound the cache")
    assert visible(filled.body) == [OURS] and f"{filling.OUTDATED} {filling.UNDO}" in review(filled)


async def test_an_author_who_types_while_the_model_runs_is_left_alone(world, hub, empty):
    world.model.meanwhile = [lambda: setattr(empty, "body", MINE)]
    await world.event(empty, "opened")
    assert empty.body == MINE and not edits(hub)


async def test_an_author_who_types_just_before_our_write_gets_it_back(world, hub, empty):
    race(hub, empty, ("body", MINE))
    await world.event(empty, "opened")
    assert empty.body == MINE and world.model.runs[-1][0].words.body == MINE
    assert "Their text is back" in review(empty) and filling.FILLED not in review(empty)


async def test_a_deletion_just_before_our_update_stands(world, hub, filled):
    race(hub, filled, ("body", ""))
    await world.push(filled, "Bound the cache")
    await world.push(filled, "Trim the cache")
    assert filled.body == ""


async def test_a_lost_answer_fills_and_counts_once(world, hub, empty):
    hub.after = lambda call: web.Response(status=502) if call.method == "PATCH" else None
    await world.event(empty, "opened")
    assert visible(empty.body) == [OURS] and filling.FILLED in review(empty)
    hub.after = lambda call: None
    await world.push(empty, "Bound the cache")
    await world.say(empty, "/explain undo")
    figures = report(world.database)
    assert figures.writers["built-in"].empty_bodies == Fills(filled=1, removed=1)
    assert figures.writers["built-in"].descriptions == Offers(offered=1, applied=0, undone=0)


async def test_the_check_run_judges_the_filled_body(world, hub, empty):
    hub.permissions["checks"], world.model.runs_rules = "write", True
    empty.project.repo.commit("Add a template", {TEMPLATE_PATH: TEMPLATE})
    configure(empty.project, f"{FILL}required_sections: What\ncheck:\n  run: true\n")
    empty.title, empty.body = "Fill the store at the start", TEMPLATE
    describe_as(world, "Fills the store at the start.")
    await world.event(empty, "opened")
    assert [run["conclusion"] for run in empty.project.check_runs] == ["failure", "success"]
