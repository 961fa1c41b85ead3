"""Nothing of a private `.github` repository shows where more people can see it."""

import asyncio
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from patchexplainer.bot.github.client import FixedToken, GitHub, open_session
from patchexplainer.bot.github.pull import read_pull
from tests.bot.pulls.test_defaults import configure, host_defaults, read
from tests.bot.world import ref_of, review, writes

SECRET = "moonshot"
LINES = [
    f"instructions: Mention {SECRET}.",
    f"language: {SECRET}",
    f"ticket_pattern: {SECRET}",
    f"required_sections: [{SECRET}]",
    f"{SECRET}: true",
    f"when: [{SECRET}",
    "when: asked",
    "title: false",
    "max_title_length: 20",
    "check: {run: true}",
    "\0",
]
HIDDEN = [("PRIVATE", "PUBLIC"), ("INTERNAL", "PUBLIC"), ("PRIVATE", "INTERNAL")]
LEVELS = ["PUBLIC", "INTERNAL", "PRIVATE"]


def show_to(project, visibility):
    project.private, project.internal = visibility != "PUBLIC", visibility == "INTERNAL"


async def test_who_inherits(world, hub, pull, tmp_path):
    organisation = host_defaults(hub, tmp_path, "title: false")
    for source in LEVELS:
        for target in LEVELS:
            show_to(organisation, source)
            show_to(pull.project, target)
            expected = "" if (source, target) in HIDDEN else "title: false"
            assert (await read(world, pull)).defaults == expected


@pytest.mark.slow
def test_a_hidden_file_is_the_same_as_none(hub, pull, tmp_path):
    """All that the App, the Action and `--pr` say follows from this reading."""

    async def reading():
        async with open_session() as session:
            token = FixedToken(hub.issue_token(pull.project.installation))
            return await read_pull(GitHub(session, hub.url, token), ref_of(pull))

    without = asyncio.run(reading())
    organisation = host_defaults(hub, tmp_path, "")

    @settings(max_examples=20, deadline=None, suppress_health_check=[HealthCheck.too_slow])
    @given(st.lists(st.sampled_from(LINES) | st.text(), min_size=1), st.sampled_from(HIDDEN))
    def holds(lines, levels):
        configure(organisation, "\n".join(lines))
        show_to(organisation, levels[0])
        show_to(pull.project, levels[1])
        assert repr(asyncio.run(reading())) == repr(replace(without, private=pull.project.private))

    holds()


@pytest.mark.parametrize("text", ["\n".join(LINES[:4]), *LINES[4:6]])
@pytest.mark.parametrize("is_public", [True, False])
async def test_no_write_or_prompt_holds_it(world, hub, pull, tmp_path, text, is_public):
    hub.permissions["checks"], world.model.runs_rules = "write", True
    host_defaults(hub, tmp_path, text, private=True)
    pull.project.private = not is_public
    configure(pull.project, "check: {run: true}")
    await world.event(pull, "opened")
    await world.say(pull, "/explain")
    said = repr([[call.body for call in writes(hub)], world.model.runs])
    assert review(pull) and pull.check_run
    assert (SECRET in said or "organisation" in said) is not is_public


async def test_a_repository_that_goes_public_loses_the_defaults(world, hub, pull, tmp_path):
    host_defaults(hub, tmp_path, f"required_sections: [{SECRET}]", private=True)
    pull.project.private = world.model.runs_rules = True
    await world.say(pull, "/explain")
    assert SECRET in review(pull)
    pull.project.private = False
    await world.event(pull, "labeled")
    assert SECRET not in review(pull) and "Suggested title" in review(pull)
