"""`check`, through real git and the real command line."""

import json
import subprocess
import sys

import pytest

from tests.repos import run_cli
from tests.writers.chat.server import refusal

START = "TIMEOUT = 10\n\n\ndef fetch(url):\n    return get(url, TIMEOUT)\n"
RETRY = "\n\ndef retry_fetch(url):\n    return fetch(url) or fetch(url)\n"
SLOWER = START.replace("10", "30")
TRUE, FALSE = "Raise `TIMEOUT` to 30", "Add `retry_fetch`"


@pytest.fixture
def project(repo):
    repo.commit("Start the client", {"client.py": START})
    repo.git("switch", "-qc", "topic")
    repo.commit(FALSE, {"client.py": SLOWER + RETRY})
    repo.commit("Drop the helper again", {"client.py": SLOWER})
    return repo


def check(project, *arguments, **options):
    result = run_cli("check", "--json", *arguments, cwd=project.path, **options)
    findings = json.loads(result.stdout)["findings"]
    assert result.returncode == bool(findings)
    return [(each["kind"], each["quote"]) for each in findings]


def test_true_text_has_no_findings_and_false_text_is_quoted(project):
    assert check(project, "--title", TRUE) == []
    assert check(project, "--title", FALSE) == [("unsupported", FALSE)]


def test_the_body_may_come_from_a_file_or_a_pipe(project, tmp_path):
    body = b"\xef\xbb\xbfSlow links timed out.\r\n\r\nAdds `retry_fetch`.\r\n"
    (tmp_path / "body.md").write_bytes(body)
    found = [("unsupported", "Adds `retry_fetch`.")]
    assert check(project, "--title", TRUE, "--body-file", tmp_path / "body.md") == found
    assert check(project, "--body-file", "-", stdin=body) == found


def test_with_no_text_the_commit_message_is_checked(project):
    assert check(project) == [("unsupported", FALSE)]
    assert check(project, "HEAD~") == []


def test_a_break_may_be_told_in_any_commit(repo):
    repo.commit("Start the client", {"client.py": START + RETRY})
    repo.git("switch", "-qc", "topic")
    repo.commit(TRUE, {"client.py": SLOWER + RETRY})
    repo.commit("Remove `retry_fetch`", {"client.py": SLOWER})
    assert check(repo) == []
    assert check(repo, "--title", TRUE) == [("untold", "")]


def test_a_person_reads_the_quote_the_rule_and_what_was_checked(project):
    result = run_cli("check", "--title", f"{FALSE} \x1b[2J", cwd=project.path)
    assert result.stdout.startswith("unsupported (")
    assert f"  > {FALSE}" in result.stdout and result.stdout.endswith("\n1 finding.\n")
    assert "\x1b" not in result.stdout and "2 commits of topic against main" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--ignore-messages"], "no commit message to check"),
        (["--body", "x", "--body-file", "-"], "only one of --body and --body-file"),
        (["--diff", "-", "--body-file", "-"], "can be standard input"),
        (["--body-file", "absent.md"], "No such file"),
    ],
)
def test_wrong_use_is_one_line_and_status_2(project, arguments, message):
    result = run_cli("check", *arguments, cwd=project.path)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr and len(result.stderr.splitlines()) == 1


def test_it_imports_nothing_slow(project):
    command = [sys.executable, "-X", "importtime", "-m", "patchexplainer.bot.cli", "check"]
    listing = subprocess.run(command, cwd=project.path, capture_output=True, text=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in listing.splitlines()}
    assert "patchexplainer.model.check" in imported
    slow = {"torch", "sklearn", "numpy", "aiohttp", "gidgethub", "openai", "huggingface_hub"}
    assert imported & slow == set()


def test_the_repositorys_options_are_obeyed(repo):
    options = "max_title_length: 20\nrequired_sections: Testing\ncheck: {disable: unsupported}\n"
    repo.commit("Start the client", {"client.py": START, ".github/patchexplainer.yml": options})
    repo.git("switch", "-qc", "topic")
    repo.commit(long := f"{FALSE} and a longer wait", {"client.py": SLOWER})
    assert check(repo, "--title", long) == [("style", long), ("template", "")]
    assert check(repo) == [("style", long)]


def test_a_trusted_model_adds_findings_and_its_outage_costs_none(project, endpoint):
    claim = "Requests give up sooner."
    endpoint.reply = f"CLAIM: {claim}\nLINES: 2\nWHY: `TIMEOUT` grows."
    arguments = ["--title", FALSE, "--body", claim, "--endpoint", endpoint.url, "--model"]
    by_rules = [("unsupported", FALSE)]
    assert check(project, *arguments, "strong") == [*by_rules, ("unsupported", claim)]
    endpoint.mistakes = 8
    assert check(project, *arguments, "weak") == by_rules
    endpoint.reply = lambda _: refusal(401, "No such key")
    result = run_cli("check", *arguments, "strong", cwd=project.path)
    assert result.stdout.endswith("1 finding.\n") and "by the rules alone" in result.stderr
