"""When the writer has nothing helpful to say, the author is asked and nothing empty is offered."""

from dataclasses import replace

import pytest

from patchexplainer.bot.pulls.comment import ASK_FOR_DESCRIPTION
from tests.bot.world import GOOD_BODY, GOOD_TITLE, is_one_line, review

NOTHING = ["", " \n", "Fixes #12.", "Fixes #12. Closes acme/docs#3.\nUpdates #20"]


def describe_as(world, text):
    suggest = world.model.suggest

    async def changed(*args, **more):
        made = await suggest(*args, **more)
        return replace(made, description=replace(made.description, text=text, lacks_reason=True))

    world.model.suggest = changed


@pytest.mark.parametrize("text", NOTHING)
async def test_the_title_is_offered_and_the_author_is_asked(world, pull, text):
    describe_as(world, text)
    await world.event(pull, "opened")
    assert review(pull).split("\n\n")[1:] == [
        "**Suggested title**",
        "```\nAdd a cache\n```",
        ASK_FOR_DESCRIPTION,
        "Reply `/explain apply title` to use it.",
    ]
    assert await world.say(pull, "/explain apply") == ["+1"]
    assert (pull.title, pull.body) == ("Add a cache", "My note.")
    assert "Applied." in review(pull) and ASK_FOR_DESCRIPTION in review(pull)


async def test_a_sentence_beside_a_reference_is_offered(world, pull):
    describe_as(world, "Keeps a pair.\n\nFixes #12.")
    await world.event(pull, "opened")
    assert "> Keeps a pair." in review(pull) and ASK_FOR_DESCRIPTION not in review(pull)


async def test_the_request_stands_until_the_author_writes_one(world, pull):
    pull.title = GOOD_TITLE
    describe_as(world, "")
    await world.event(pull, "opened")
    assert is_one_line(pull) and ASK_FOR_DESCRIPTION in review(pull)
    pull.body = GOOD_BODY
    await world.event(pull, "edited")
    assert is_one_line(pull) and "Nothing to add" in review(pull)


async def test_an_author_who_wrote_one_hears_only_on_asking(world, pull):
    pull.title, pull.body = GOOD_TITLE, GOOD_BODY
    describe_as(world, "")
    await world.event(pull, "opened")
    assert not pull.reviews
    await world.say(pull, "/explain")
    assert "No description to suggest beside" in review(pull)


async def test_nobody_is_asked_where_descriptions_are_off(world, project, pull):
    project.repo.commit("Options", {".github/patchexplainer.yml": "description: false\n"})
    describe_as(world, "")
    await world.event(pull, "opened")
    assert "Add a cache" in review(pull) and ASK_FOR_DESCRIPTION not in review(pull)


async def test_applying_it_is_refused_with_the_reason(world, pull):
    describe_as(world, "Fixes #12.")
    await world.event(pull, "opened")
    assert await world.say(pull, "/explain apply description") == ["confused"]
    assert "there is no suggested description" in review(pull) and pull.body == "My note."


async def test_an_applied_description_is_doubted_beside_a_new_title(world, pull):
    await world.event(pull, "opened")
    await world.say(pull, "/explain apply")
    describe_as(world, "")
    await world.push(pull, "Bound the cache")
    assert "Bound the cache" in review(pull) and "may no longer fit" in review(pull)
