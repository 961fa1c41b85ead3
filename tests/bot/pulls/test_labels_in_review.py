"""Labels from a delivery to the review."""

import pytest

from patchexplainer.bot.github.marker import MARKER
from patchexplainer.bot.pulls.explain import NOTHING_TO_ADD
from tests.bot.pulls.test_filling import FILL, visible
from tests.bot.pulls.test_labelling import BUG, add_history, history_calls
from tests.bot.pulls.test_options import configure
from tests.bot.world import GOOD_BODY, review, writes

TITLE = "fix: stop a crash"


@pytest.fixture
def opened(hub, project, world):
    hub.strict = False  # the stand-in builds no `label` for an event

    async def make(options, body=GOOD_BODY):
        configure(project, options)
        add_history(project)
        pull = project.open(TITLE, [(TITLE, {"cache.py": "STORE = None\n"})], body=body)
        await world.event(pull, "opened")
        return pull

    return make


async def test_a_suggested_label_is_a_review_until_someone_adds_it(world, hub, opened):
    pull = await opened("labels: suggest")
    assert (review(pull), pull.labels) == (f"{MARKER}\n\n{BUG.line}", [])
    hub.calls.clear()
    pull.label("bug")
    await world.event(pull, "labeled")
    assert visible(review(pull)) == [NOTHING_TO_ADD] and not history_calls(hub)


async def test_an_added_label_needs_no_review_and_stays_removed(world, hub, opened):
    pull = await opened("labels: apply")
    await world.event(pull, "labeled")
    assert (pull.labels, pull.reviews, len(writes(hub))) == (["bug"], [], 1)
    pull.unlabel("bug")
    await world.event(pull, "unlabeled")
    await world.push(pull, TITLE)
    assert pull.labels == []


async def test_a_fill_and_a_label_are_told_in_one_review(world, hub, opened):
    pull = await opened(f"{FILL}labels: apply", body="")
    for action in ("edited", "labeled"):
        await world.event(pull, action)
    assert [call.method for call in writes(hub)] == ["PATCH", "POST", "POST"]
    assert visible(review(pull))[1:] == ["**Added labels:** `bug`."]
    assert visible(pull.body) == [f"All about: {TITLE}."]


async def test_without_the_option_no_history_is_read(hub, opened):
    pull = await opened("drafts: false")
    assert (pull.labels, pull.reviews, history_calls(hub)) == ([], [], [])
