"""`evaluate`'s preview, as a maintainer meets it in docs/evaluating.md."""

import asyncio
import json
import re
import shlex
from pathlib import Path

import pytest
from aiohttp import web
from click.testing import CliRunner

from patchexplainer.bot.cli import evaluate
from patchexplainer.bot.github.client import open_session
from patchexplainer.model.check import check
from patchexplainer.model.context.build import build_context
from patchexplainer.model.errors import PatchExplainerError
from patchexplainer.model.suggest import Suggester
from tests.bot.cli.conftest import EVICTING
from tests.bot.world import World, review, writes
from tests.evaluation.replayed import Page
from tests.repos import Repo, run_cli
from tests.standin.server import StandIn
from tests.writers.chat.server import chat_server, refusal, tell_new_function

GUIDE = (Path(__file__).parents[3] / "docs/evaluating.md").read_text()
GOOD = "The store grew without bound, so callers need a way to drop what they no longer use."
TOKEN = "ghp_" + "k3J9xQ2mZ7" * 3 + "aB4dE6"


def function(name):
    return {f"{name}.py": f"def {name}(store):\n    return len(store)\n"}


def merge(project, title, name, **details):
    pull = project.open(title, [(f"Add the {name} function", function(name))], **details)
    pull.merge()
    return pull


@pytest.fixture
def merged(project):
    """Numbered from 1."""
    merge(project, "Add the measure function", "measure", body=f"{GOOD} Try it with {TOKEN}.")
    merge(project, "Add the tally function", "tally")
    merge(project, "wip", "weigh", body=GOOD)
    merge(project, "Add the survey function", "survey", body=f"{GOOD}\n\nAdds tests for it.")
    merge(project, "Add the gauge function", "gauge", author="renovate[bot]")
    merge(project, "Add the census function", "census", body=GOOD, labels=["quiet"])
    merge(project, "Add the reckon function", "reckon", body=GOOD)
    project.open("Still open", [("Evict", {"cache.py": EVICTING})])


@pytest.fixture
def maintainer(merged, clone, writer, hub, monkeypatch):
    """They have a clone, a model server and no login yet."""
    for name, value in {**writer.settings, "github_url": hub.url}.items():
        monkeypatch.setenv(f"PATCHEXPLAINER_{name.upper()}", value)
    monkeypatch.chdir(clone.path)
    return clone


@pytest.fixture
def token(hub, project, maintainer, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", hub.issue_token(project.installation))


@pytest.fixture
def run(maintainer, tmp_path):
    def preview(*options):
        arguments = ["--no-metrics", "--json", "--out", tmp_path / "out", *options]
        result = CliRunner().invoke(
            evaluate.command, list(map(str, arguments)), catch_exceptions=False
        )
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)["preview"]

    return preview


def decisions(preview, writer=0):
    verdicts = {pull["number"]: pull["verdicts"][writer] for pull in preview["pulls"]}
    return {number: each["silence"] or each["reasons"] for number, each in verdicts.items()}


DECIDED = {
    7: "nothing_to_add",
    6: "nothing_to_add",
    5: "bot",
    4: ["unsupported"],
    3: ["title"],
    2: ["description"],
    1: "nothing_to_add",
}


def test_a_token_gives_the_real_titles_and_bodies(run, token, hub, tmp_path):
    preview = run()
    assert (preview["read_from"], decisions(preview)) == ("github", DECIDED)
    assert preview["tallies"] == [
        {
            "spoken": 3,
            "undecided": 0,
            "silent": 4,
            "reasons": {"unsupported": 1, "title": 1, "description": 1},
            "if_empty": {},
            "silences": {"nothing_to_add": 3, "bot": 1},
        }
    ]
    assert [pull["body"] for pull in preview["pulls"] if pull["number"] in (2, 3)] == [GOOD, ""]
    assert not writes(hub)
    files = [file for file in (tmp_path / "out").rglob("*") if file.is_file()]
    assert files and not any(TOKEN in file.read_text() for file in files)


async def test_the_review_is_the_one_that_the_app_posted(
    run, token, project, hub, writer, tmp_path
):
    pull = project.open("wip", [("Add the audit function", function("audit"))], body="Adds tests.")
    async with open_session() as session:
        world = World(hub, session, home=tmp_path / "app")
        world.model.suggest = suggesting(writer)
        world.model.check = checking
        await world.event(pull, "opened")
        world.close()
    pull.merge()
    (previewed,) = (await asyncio.to_thread(run, "--count", 1))["pulls"]
    assert "does not bear this out" in review(pull) and "Suggested title" in review(pull)
    assert previewed["verdicts"][0]["review"].strip() == review(pull)


def suggesting(writer):
    async def suggest(snapshot, *, adapter, preferences):
        return Suggester(writer.choice()).suggest(build_context(snapshot), preferences=preferences)

    return suggest


async def checking(snapshot, preferences):
    return check(build_context(snapshot), preferences)


def test_the_apps_credentials_serve_as_well(run, hub, monkeypatch):
    for name, value in hub.env().items():
        monkeypatch.setenv(name, value)
    assert decisions(run()) == DECIDED


def test_an_app_that_is_not_installed_yet_leaves_it_to_the_token(run, token, hub, monkeypatch):
    for name, value in hub.env().items():
        monkeypatch.setenv(name, value)
    missing = {"message": "Not Found"}
    hub.before = lambda call: (
        web.json_response(missing, status=404) if call.route.endswith("/installation") else None
    )
    assert decisions(run()) == DECIDED


def test_no_credential_goes_to_another_host(run, token, maintainer, hub, monkeypatch):
    for name, value in hub.env().items():
        monkeypatch.setenv(name, value)
    with StandIn() as other:
        maintainer.git("remote", "set-url", "origin", f"{other.site}/acme/widgets.git")
        preview = run()
        assert (other.calls, hub.calls) == ([], [])
    assert preview["read_from"] == "git" and "no login for" in preview["notes"][0]


def test_from_git_an_unknown_body_is_not_counted_as_an_empty_one(run, token, hub):
    preview = run("--no-github")
    (tally,) = preview["tallies"]
    assert (tally["spoken"], tally["undecided"], tally["silent"]) == (1, 5, 1)
    assert (tally["reasons"], tally["if_empty"]) == ({"title": 1}, {"description": 5})
    assert {pull["body"] for pull in preview["pulls"]} == {None} and not hub.calls


def test_the_repositorys_options_decide(run, token, project):
    options = "title: false\nignore:\n  labels: quiet\n  paths: tally.py\ncheck:\n  volunteer: []\n"
    project.repo.commit("Set options", {".github/patchexplainer.yml": options})
    preview = run()
    quiet = {6: "options", 4: "nothing_to_add", 3: "nothing_to_add", 2: "options"}
    assert decisions(preview) == DECIDED | quiet
    (unasked,) = [e for pull in preview["pulls"] for e in pull["verdicts"][0]["unasked"]]
    assert (unasked["kind"], unasked["quote"]) == ("unsupported", "Adds tests for it.")


def test_automation_writes_nothing_and_loses_no_pull_request(run, token, hub, tmp_path):
    (tmp_path / "trial.yml").write_text("fill_empty_body: true\nlabels: apply\n")
    preview = run("--options", tmp_path / "trial.yml")
    assert decisions(preview) == DECIDED and not writes(hub)
    assert "does not show what fill_empty_body would do" in preview["notes"][-2]


def test_a_mistake_in_the_options_is_named(run, token, tmp_path):
    (tmp_path / "trial.yml").write_text("titel: false\n")
    preview = run("--options", tmp_path / "trial.yml")
    assert decisions(preview)[3] == ["mistake"] and "`titel`" in preview["notes"][-1]


def test_a_second_run_asks_the_model_only_about_what_changed(run, token, project, writer):
    first = run()
    assert not any("gauge" in asked.text.partition("+def ")[2] for asked in writer.asked)
    writer.asked.clear()
    assert run() == first and not writer.asked
    project.pulls[7].body = ""
    assert decisions(run()) == DECIDED | {7: ["description"]}
    assert writer.asked and all("reckon" in asked.text for asked in writer.asked)


def test_the_rate_limit_ends_the_preview_with_what_it_has(run, token, hub):
    def limit(call):
        if isinstance(call.body, dict) and call.body["variables"].get("number") in (1, 2, 3):
            return web.json_response({"message": "rate limit"}, status=429)
        return None

    hub.before = limit
    preview = run()
    assert list(decisions(preview)) == [7, 6, 5, 4]
    assert preview["notes"][-1].startswith("Left out 3 that could not be read: GitHub's rate")


def test_a_refused_token_falls_back_on_the_clone_and_says_why(run, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "expired")
    preview = run()
    assert preview["read_from"] == "git" and "401" in preview["notes"][0]


def test_a_model_that_fails_to_check_stops_the_run(run, token, writer):
    writer.reply = lambda asked: refusal(400, "no") if asked.is_audit else tell_new_function(asked)
    with pytest.raises(PatchExplainerError, match="endpoint"):
        run()


def test_a_clone_without_pull_requests_has_its_commits_previewed(run, tmp_path):
    direct = Repo(tmp_path / "direct")
    for name in ("first", "measure", "tally", "weigh", "survey", "gauge"):
        direct.commit(f"Add the {name} function\n\n{GOOD}", function(name))
    preview = run("--repo", direct.path)
    read = [(pull["number"], pull["body"], pull["message"]) for pull in preview["pulls"]]
    assert read == [(None, None, GOOD)] * 5
    assert "no remote" in preview["notes"][0] and "each commit stands" in preview["notes"][2]


def test_the_time_limit_ends_the_preview_early(run, token, monkeypatch):
    monkeypatch.setattr(evaluate, "DEFAULT_SECONDS", -1)
    preview = run()
    assert len(preview["pulls"]) == 4 and "Stopped after 4" in preview["notes"][-1]


def test_a_maintainer_walks_through_the_guide(maintainer, hub, project, writer, monkeypatch):
    plain, trying, comparing = re.findall(r"^patchexplainer (.+)$", GUIDE, re.MULTILINE)[:3]

    def follow(line):
        result = run_cli(*shlex.split(line), "--no-semantic")
        assert (result.returncode, result.stderr) == (0, "")
        page = Path(re.search("^Page: (.+)$", result.stdout, re.MULTILINE)[1])
        return result.stdout, page

    output, _ = follow(plain)
    assert "Going by git alone, it would have spoken on 1 of the last 7 pull requests." in output
    assert "It would have on 5 more if their description was empty." in output

    monkeypatch.setenv("GITHUB_TOKEN", hub.issue_token(project.installation))
    output, file = follow(plain)
    page = Page(file.read_text())
    told = [
        "It would have spoken on 3 of the last 7 pull requests.",
        "suggests another title",
        "The diff does not bear this out",
        "Suggested title",
        "Adds the function tally.",
        "How close its titles come to yours",
        "runs of one to four words",
        "copies the title of the most similar earlier diff",
    ]
    for text in (output, page.text):
        places = [text.index(each) for each in told]
        assert places == sorted(places)
    sample = re.search(r"```text\n(.+?)```", GUIDE, re.DOTALL)[1]
    assert " ".join(sample.split()) in " ".join(output.split())
    assert GOOD in page.text and "https://github.example/acme/widgets/pull/4" in page.links

    Path("trial.yml").write_text(re.search(r"```yaml\n(.+?)```", GUIDE, re.DOTALL)[1])
    assert "It would have spoken on 2 of the last 7" in follow(trying)[0]

    monkeypatch.setenv("PATCHEXPLAINER_ENDPOINT_KEY", "for-the-first")
    with chat_server() as other:
        other.reply = lambda asked: tell_new_function(asked).replace("Adds", "Introduces")
        line = re.sub(r"endpoint=\S+", f"endpoint={other.url}", comparing)
        output, file = follow(line)
    assert other.asked and "for-the-first" not in repr([each.headers for each in other.asked])
    assert "The other writer would have spoken on 3; the two differ on 1." in output
    assert "BLEU against Other writer: +0.0" in output
    text = Page(file.read_text()).text
    assert "Adds the function tally." in text and "Introduces the function tally." in text
    assert other.url not in file.read_text() and not writes(hub)
    figures = json.loads(file.with_name("report.json").read_text())
    assert figures["groups"]["all"]["differences"]["against"]["bleu"]["mean"] == 0
