"""The `action` command, under the variables that a runner sets."""

import json

import pytest
import yaml

from tests.bot.pulls.test_defaults import configure, host_defaults
from tests.bot.world import review
from tests.repos import ROOT, run_cli
from tests.writers.chat.server import tell_new_function


@pytest.fixture
def run_action(hub, pull, endpoint, tmp_path):
    endpoint.reply = tell_new_function

    def run(action="opened", name="pull_request", *arguments, **more):
        payload = hub.event(pull, action).payload
        del payload["installation"]
        (tmp_path / "event.json").write_text(json.dumps(payload))
        env = {
            "GITHUB_API_URL": hub.url,
            "GITHUB_TOKEN": hub.issue_token(pull.project.installation),
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": str(tmp_path / "event.json"),
            "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
        }
        chosen = {"github_url": hub.url, **endpoint.settings}
        env |= {f"PATCHEXPLAINER_{key.upper()}": value for key, value in chosen.items()}
        return run_cli("action", *arguments, cwd=tmp_path, env=env | more)

    return run


def test_each_run_updates_one_review_and_offers_no_command(run_action, pull, tmp_path):
    (tmp_path / ".env").write_text("PATCHEXPLAINER_QUIET_SECONDS=read-by-mistake\n")
    assert run_action().returncode == 0
    assert "Suggested title" in review(pull) and "/explain" not in review(pull)
    pull.push("Add count_entries", {"count.py": "def count_entries():\n    return 0\n"})
    assert run_action("synchronize", "pull_request_target").returncode == 0
    assert "count_entries" in review(pull) and not (tmp_path / "summary.md").exists()


def test_a_token_that_cannot_comment_writes_the_job_summary(run_action, hub, pull, tmp_path):
    hub.read_only = True
    result = run_action()
    assert result.returncode == 0 and "job summary" in result.stdout and not pull.reviews
    assert (tmp_path / "summary.md").read_text().startswith("**Suggested title**")


def test_findings_reach_the_review_and_can_fail_the_job(run_action, pull):
    pull.title = "Add `evict_expired` 100%"
    assert run_action().returncode == 0 and "> Add `evict_expired`" in review(pull)
    result = run_action("opened", "pull_request", "--fail-on-findings")
    assert result.returncode == 1 and result.stdout.startswith("::error ")
    assert "::“Add `evict_expired` 100%25”%0A" in result.stdout.splitlines()[0]
    pull.title = "Fill the store at the start"
    assert run_action("opened", "pull_request", "--fail-on-findings").returncode == 0
    assert "evict_expired" not in review(pull)


def test_findings_need_no_model(run_action, hub, pull, tmp_path):
    pull.title, hub.read_only = "Add `evict_expired`", True
    (tmp_path / "model").mkdir()
    no_model = {"PATCHEXPLAINER_ENDPOINT": "", "PATCHEXPLAINER_MODEL": str(tmp_path / "model")}
    result = run_action("opened", "pull_request", "--fail-on-findings", **no_model)
    assert result.returncode == 1 and "No suggestion: " in result.stdout
    assert "> Add `evict_expired`" in (tmp_path / "summary.md").read_text()


def test_a_required_job_passes_for_a_draft_and_in_the_merge_queue(run_action, pull):
    pull.title = "Add `evict_expired`"
    assert run_action("opened", "merge_group", "--fail-on-findings").returncode == 0
    pull.draft = True
    assert run_action("opened", "pull_request", "--fail-on-findings").returncode == 0


def test_a_draft_gets_nothing(run_action, pull):
    pull.draft = True
    assert run_action().stdout == "Nothing to suggest.\n" and not pull.reviews


def test_another_event_is_refused(run_action):
    result = run_action(name="push")
    assert result.returncode == 2 and "pull_request" in result.stderr


def test_no_step_runs_in_the_workspace_or_pastes_text_into_a_script():
    steps = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    scripts = [step for step in steps if "run" in step]
    assert scripts and not any("checkout" in step.get("uses", "") for step in steps)
    for step in scripts:
        assert step["working-directory"] == "${{ runner.temp }}" and "${{" not in step["run"]


def test_the_organisations_defaults_apply_where_the_token_can_read_them(
    run_action, hub, pull, tmp_path
):
    organisation = host_defaults(hub, tmp_path, "wen: asked")
    assert run_action().stdout.splitlines() == [
        "::warning title=Wrong options::In the options file of the organisation's `.github` "
        "repository: `wen` is not an option (the nearest is `when`)",
        "Nothing to suggest.",
    ]
    configure(organisation, "when: asked")
    assert run_action().stdout == "Nothing to suggest.\n"
    organisation.installation = 0
    assert run_action().returncode == 0 and "Suggested title" in review(pull)
