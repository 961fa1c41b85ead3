"""A chat model's text in the App: from the options file to the applied body."""

import pytest

from patchexplainer.bot.registration.check import check
from tests.bot.processes import Server
from tests.bot.pulls.test_options import configure
from tests.bot.world import GOOD_BODY, GOOD_TITLE, review
from tests.writers.chat.changes import AFTER, BEFORE, TITLE

TEMPLATE = "## What\n\n<!-- In short. -->\n\n## Why\n\n## Checks\n\n- [ ] I ran the tests\n"
REASON = "The proxy refuses large bodies."
MERGED_BODY = "Uploads had no client of their own, so every caller opened its own session by hand."


@pytest.mark.slow
def test_its_text_is_checked_linked_and_applied_to_the_template(hub, project, endpoint, tmp_path):
    files = {"upload.py": BEFORE, ".github/pull_request_template.md": TEMPLATE}
    project.open("Add an upload client", [("Add it", files)], body=MERGED_BODY).merge()
    configure(project, "language: English\ninstructions: Mention each new parameter.")
    pull = project.open("wip", [(f"wip\n\n{REASON}", {"upload.py": AFTER})], body=TEMPLATE)
    what = "Adds a `chunk_size` parameter to `send`."
    endpoint.reply = f"{TITLE}\n\n## What\n\n{what} Adds `resume`.\n\n## Why\n\n{REASON}"
    with Server(hub, tmp_path / "app", **endpoint.settings | {"writer": "auto"}) as server:
        hub.send(hub.event(pull, "opened"))
        server.wait_for(lambda: server.records("job done"))
        shown = review(pull)
        hub.send(hub.comment_event(pull, pull.comment("/explain apply")))
        server.wait_for(lambda: "Applied." in review(pull))
    exam, request = [asked for asked in endpoint.asked if not asked.is_audit]
    assert any(asked.is_audit for asked in endpoint.asked)
    assert exam.is_exam and MERGED_BODY in request.text
    assert "Write in English." in request.text and "Mention each new parameter." in request.text
    assert f"> {what} <sub>[`upload.py:8`](" in shown and f"/pull/{pull.number}/files#" in shown
    assert "`resume`" not in shown
    visible = [line for line in pull.body.splitlines() if line and not line.startswith("<!--")]
    assert visible == ["## What", what, "## Why", REASON, "## Checks", "- [ ] I ran the tests"]
    assert pull.title == TITLE


@pytest.mark.parametrize(
    ("options", "describe"),
    [("", "if_lacking"), ("when: always", "always"), ("description: false", "never")],
)
async def test_a_description_is_asked_for_where_it_could_be_shown(
    world, project, pull, options, describe
):
    configure(project, options or "drafts: false")
    pull.title, pull.body = GOOD_TITLE, GOOD_BODY
    await world.event(pull, "opened")
    await world.say(pull, "/explain")
    asked = [preferences.describe for _, _, preferences in world.model.runs]
    assert asked == [describe, "never" if describe == "never" else "always"]


@pytest.mark.parametrize(
    ("mistakes", "said"),
    [
        (0, "any passed the reading test (24 of 24 right; 22 needed), so it writes titles and"),
        (9, "any failed the reading test (15 of 24 right; 22 needed), so it only drafts titles"),
    ],
)
async def test_the_check_of_a_set_up_shows_the_reading_test(hub, endpoint, mistakes, said):
    settings = hub.settings(**endpoint.settings | {"writer": "auto"})
    await check(settings)
    endpoint.mistakes = mistakes
    assert any(finding.text.startswith(said) for finding in await check(settings))
