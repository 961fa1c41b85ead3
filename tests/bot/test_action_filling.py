"""The Action fills an empty body too, with GitHub's edit history for its only memory."""

import json

import pytest

from patchexplainer.bot.action import run_action
from patchexplainer.bot.pulls import filling
from patchexplainer.model.text.body import apply_description
from tests.bot.pulls.test_authors_words import MINE, race
from tests.bot.pulls.test_filling import FILL, edits, visible
from tests.bot.pulls.test_options import configure
from tests.bot.world import review
from tests.standin.state import BOT
from tests.writers.chat.server import tell_new_function

FIRST = ["Adds the function `count`."]


@pytest.fixture
def pull(project):
    configure(project, FILL)
    commits = [("Add count\n\nFixes #7.", {"count.py": "def count():\n    return 0\n"})]
    return project.open("wip", commits, body="")


@pytest.fixture
def run(hub, pull, endpoint, tmp_path, monkeypatch):
    endpoint.reply, hub.strict = tell_new_function, False

    async def run_once(action, token=None):
        if action == "synchronize":
            pull.push("Add drop", {"count.py": f"def drop():\n    return {len(hub.calls)}\n"})
        (tmp_path / "event.json").write_text(json.dumps(hub.event(pull, action).payload))
        monkeypatch.setenv("GITHUB_TOKEN", token or hub.issue_token(pull.project.installation))
        monkeypatch.setenv("GITHUB_EVENT_NAME", "pull_request")
        monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event.json"))
        monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
        await run_action(hub.settings(**endpoint.settings, retry_seconds=0.01))

    return run_once


async def test_it_is_filled_follows_pushes_and_stays_deleted(run, hub, pull):
    await run("opened")
    told = review(pull)
    assert visible(pull.body) == FIRST and filling.DELETE in told and "/explain" not in told
    await run("edited")
    assert review(pull) == told and "for you to add: Fixes `#7`." in told
    await run("synchronize")
    assert "`drop`" in pull.body and FIRST[0] not in pull.body
    pull.body = ""
    await run("synchronize")
    assert pull.body == "" and len(edits(hub)) == 2 and "Suggested description" in review(pull)


async def test_a_model_that_words_it_anew_each_time_starts_no_loop(run, hub, pull, endpoint):
    await run("opened")
    endpoint.reply = "Add `count`\n\nAdds `count`, which returns 0."
    await run("edited")
    assert visible(pull.body) == FIRST and len(edits(hub)) == 1


async def test_an_edited_body_is_left_alone(run, pull):
    await run("opened")
    pull.body = theirs = f"{MINE}\n\n{pull.body}"
    await run("synchronize")
    assert pull.body == theirs


async def test_words_typed_just_before_the_write_come_back(run, hub, pull):
    race(hub, pull, ("body", MINE))
    await run("opened")
    await run("edited")
    assert pull.body == MINE


@pytest.mark.parametrize(("earlier", "theirs"), [(False, MINE), (True, MINE), (True, "")])
async def test_so_do_those_that_a_cancelled_run_overwrote(run, pull, earlier, theirs):
    if earlier:
        await run("opened")
    pull.body = theirs
    pull.edit("body", apply_description("", "Adds something.", ""), BOT)
    await run("edited")
    assert pull.body == theirs and "Their text is back" in review(pull)
    await run("synchronize")
    assert pull.body == theirs


async def test_a_token_that_cannot_write_only_suggests(run, hub, pull, tmp_path):
    hub.read_only = True
    await run("opened")
    assert pull.body == "" and FIRST[0] in (tmp_path / "summary.md").read_text()


async def test_so_does_a_persons_token(run, hub, pull):
    hub.tokens["ghp_ofaperson"] = pull.project.installation
    await run("opened", "ghp_ofaperson")
    assert pull.body == "" and FIRST[0] in review(pull)
