"""Findings in the one review and in the check run, through the real rules and the stand-in."""

import asyncio
import hashlib

import pytest
from markdown_it import MarkdownIt

from patchexplainer.bot.pulls import explain
from patchexplainer.bot.pulls.comment import render_findings
from patchexplainer.model.errors import OutageError
from patchexplainer.model.records import Finding, Lines
from tests.bot.cli.test_check import FALSE, RETRY, SLOWER, START, TRUE
from tests.bot.world import GOOD_BODY, is_one_line, review, writes

OPTIONS = ".github/patchexplainer.yml"
GATE = "check:\n  run: true\n"
UNSUPPORTED, UNTOLD = "**The diff does not bear this out**", "**Neither title nor description"


@pytest.fixture
def opened(hub, project, world):
    """A pull request whose text the writer has nothing to add to."""
    hub.permissions["checks"], world.model.runs_rules = "write", True

    async def make(title, options="", files=None, after=SLOWER, **details):
        project.repo.commit("Add a client", {"client.py": START, OPTIONS: options, **(files or {})})
        commits = [(title, {"client.py": after})]
        pull = project.open(title, commits, **{"body": GOOD_BODY} | details)
        world.receive(hub.event(pull, "opened"))
        await world.step()
        return pull

    return make


async def retitle(world, pull, title):
    pull.title, world.hub.strict = title, False  # the stand-in builds no `changes`
    await world.event(pull, "edited")


async def test_a_push_that_overtakes_the_title_is_told_until_it_is_put_right(world, opened):
    pull = await opened(FALSE, after=SLOWER + RETRY)
    assert not pull.reviews
    pull.push(FALSE, {"client.py": SLOWER})
    await world.event(pull, "synchronize")
    assert f"{UNSUPPORTED}\n\n> {FALSE}\n" in review(pull) and "Nothing to add" not in review(pull)
    await retitle(world, pull, "Keep the cache warm")
    assert is_one_line(pull) and FALSE not in review(pull)


async def test_findings_and_a_suggestion_go_out_in_one_write(hub, opened):
    pull = await opened(FALSE, body="")
    assert review(pull).index(UNSUPPORTED) < review(pull).index("Suggested description")
    assert len(writes(hub)) == 1


async def test_an_untold_break_links_to_its_lines(opened):
    pull = await opened(TRUE, files={"client.py": START + RETRY})
    anchor = f"/pull/1/files#diff-{hashlib.sha256(b'client.py').hexdigest()}L"
    assert UNTOLD in review(pull) and anchor in review(pull)


async def test_findings_come_and_go_while_the_model_is_down(world, hub, opened):
    async def down(*_, **__):
        raise OutageError("no answer")

    world.model.suggest = down
    pull = await opened(FALSE, GATE)
    assert UNSUPPORTED in review(pull) and pull.check_run["conclusion"] == "failure"
    pull.title, hub.strict = TRUE, False
    world.receive(hub.event(pull, "edited"))
    await world.step()
    assert explain.PUT_RIGHT in review(pull) and pull.check_run["conclusion"] == "success"


async def test_findings_do_not_wait_for_a_slow_model(world, project, opened, monkeypatch):
    async def slow(*arguments, **options):
        async with asyncio.timeout(60):
            while not project.pulls[1].reviews:
                await asyncio.sleep(0.01)
        return await answer(*arguments, **options)

    answer, world.model.suggest = world.model.suggest, slow
    monkeypatch.setattr(explain, "PATIENCE_SECONDS", 0.01)
    pull = await opened(FALSE, body="")
    assert UNSUPPORTED in review(pull) and "Suggested description" in review(pull)


async def test_findings_outlast_a_suggestion_that_keeps_failing(world, opened):
    pull = await opened(FALSE)
    await world.push(pull, "poison")
    assert UNSUPPORTED in review(pull) and explain.GAVE_UP in review(pull)


async def test_style_and_template_are_told_only_on_request(world, opened):
    files = {
        ".github/workflows/t.yml": "jobs: {a: {steps: [uses: x/action-semantic-pull-request]}}"
    }
    pull = await opened(TRUE, "required_sections: Testing", files)
    assert not pull.reviews
    await world.say(pull, "/explain")
    assert "title-form" in review(pull) and "required-section" in review(pull)


@pytest.mark.parametrize(
    ("options", "is_told"),
    [
        ("check: {disable: [unsupported]}", False),
        ("check: {volunteer: []}", False),
        ("when: asked", False),
        ("ignore: {paths: client.py}", False),
        ("title: false\ndescription: false", True),
        ("check: {disable: [untold]}", True),
    ],
)
async def test_the_options_choose_what_is_volunteered(opened, options, is_told):
    pull = await opened(FALSE, options)
    assert [UNSUPPORTED in each.body for each in pull.reviews] == [True] * is_told


async def test_a_misspelt_rule_is_named_beside_the_findings(opened):
    pull = await opened(FALSE, "check: {disable: [title-lenght]}")
    assert UNSUPPORTED in review(pull) and "(the nearest is `title-length`)" in review(pull)


@pytest.mark.parametrize(
    ("author", "options", "is_told"),
    [
        ("copilot-swe-agent[bot]", "", True),
        ("devin-ai-integration[bot]", "ignore: {authors: 'devin-ai-integration[bot]'}", False),
        ("dependabot[bot]", "", False),
        ("release-please[bot]", "", False),
        ("dependabot[bot]", "include_authors: dependabot", True),
    ],
)
async def test_agents_are_people_and_other_bots_are_skipped(opened, author, options, is_told):
    assert bool((await opened(FALSE, options, author=author)).reviews) == is_told


async def test_what_we_applied_fills_a_section(world, opened):
    files = {".github/pull_request_template.md": "## Summary\n"}
    pull = await opened(TRUE, GATE + "required_sections: Summary", files, body="## Summary\n")
    assert pull.check_run["conclusion"] == "failure"
    await asyncio.sleep(1)  # a command's time is in whole seconds
    assert await world.say(pull, "/explain apply") == ["+1"]
    assert pull.check_run["conclusion"] == "success"


async def test_a_models_findings_are_shown_and_fail_no_check(world, opened):
    world.model.findings = [Finding("untold", "", "It also retries.", "by-model")]
    pull = await opened(TRUE, GATE)
    assert "It also retries." in review(pull) and pull.check_run["conclusion"] == "success"


async def test_the_check_run_follows_pushes_and_edits(world, project, opened):
    pull = await opened(TRUE, GATE, {"client.py": START + RETRY})
    [note] = pull.check_run["output"]["annotations"]
    assert (pull.check_run["conclusion"], note["path"]) == ("failure", "client.py")
    assert "retry_fetch" in note["message"] and UNTOLD in pull.check_run["output"]["summary"]
    await world.event(pull, "labeled")
    assert len(project.check_runs) == 1
    await retitle(world, pull, "Remove `retry_fetch`")
    assert pull.check_run["conclusion"] == "success"
    pull.push("Note it", {"notes.md": "Retrying is up to the caller.\n"})
    await world.event(pull, "synchronize")
    assert pull.check_run["conclusion"] == "success" and len(project.check_runs) == 3


@pytest.mark.parametrize(
    ("options", "details", "conclusion"),
    [
        ("", {"draft": True}, "skipped"),
        ("", {"author": "dependabot[bot]"}, "skipped"),
        ("ignore: {labels: trusted}", {"labels": ["trusted"]}, "skipped"),
        ("ignore: {paths: '*.py'}", {}, "skipped"),
        ("when: asked", {}, "failure"),
        ("", {"locked": True}, "failure"),
    ],
)
async def test_the_check_run_concludes_where_no_review_is_written(
    opened, options, details, conclusion
):
    pull = await opened(FALSE, GATE + options, **details)
    assert pull.check_run["conclusion"] == conclusion and not pull.reviews


async def test_an_author_cannot_switch_the_check_run_off(world, opened):
    pull = await opened(FALSE, GATE)
    await world.say(pull, "/explain off")
    await world.push(pull, "Note the cache")
    assert is_one_line(pull) and pull.check_run["conclusion"] == "failure"


async def test_a_check_that_keeps_failing_blocks_no_merge(world, opened):
    async def broken(*_):
        raise RuntimeError

    world.model.check = broken
    pull = await opened(TRUE, GATE)
    await world.deliver()
    assert pull.check_run["conclusion"] == "neutral"


@pytest.mark.parametrize(("event", "fork"), [("check_run", True), ("check_suite", False)])
async def test_the_rerun_button_runs_it_again(world, hub, project, opened, event, fork):
    pull = await opened(TRUE, GATE, fork=fork)
    await world.deliver(hub.rerun_event(pull, event))
    assert [run["conclusion"] for run in project.check_runs] == ["success"] * 2


async def test_without_the_permission_the_review_says_what_to_grant(world, hub, opened):
    del hub.permissions["checks"]
    pull = await opened(FALSE, GATE)
    assert UNSUPPORTED in review(pull) and "Checks: Read and write" in review(pull)
    hub.permissions["checks"] = "write"
    await world.event(pull, "labeled")
    assert pull.check_run["conclusion"] == "failure" and "Checks:" not in review(pull)


async def test_no_check_run_is_tried_unless_it_is_asked_for(hub, project, opened):
    assert UNSUPPORTED in review(await opened(FALSE)) and not project.check_runs


def test_nothing_that_is_quoted_is_live():
    text = "@someone fixes #1 <img src=x> [a](https://example.com)\n/explain apply ``` <!-- x"
    place = Lines("a](b)`.py", 1, 2)
    finding = Finding("unsupported", text, text, "wrong-value", text, text, (place,))
    tokens = MarkdownIt().parse(render_findings([finding], "https://github.example/files"))
    inline = [child for token in tokens for child in token.children or ()]
    plain = " ".join(child.content for child in inline if child.type == "text")
    assert "Overtaken by the commit" in plain and not set("@#</") & set(plain)
    assert {each.content for each in inline if each.type == "html_inline"} == {"<sub>", "</sub>"}
    assert [each.type for each in inline].count("link_open") == 1
    assert [token.content.count("\n") for token in tokens if token.type == "fence"] == [1]


def test_many_long_findings_fit_a_review():
    findings = [Finding("unsupported", f"{n} " + "<a " * 9_000, "<a " * 9_000) for n in range(50)]
    text = render_findings(findings, "")
    assert text.startswith(UNSUPPORTED) and text.endswith(" more.") and len(text) < 13_000
