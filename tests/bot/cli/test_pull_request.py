"""`--pr` and `--apply`, against the stand-in."""

import json

import pytest

from patchexplainer.bot.cli.login import log_in
from patchexplainer.bot.cli.pull_request import Address, locate
from patchexplainer.model.errors import InputError, SettingsError
from patchexplainer.model.text.body import apply_description
from tests.bot.cli.conftest import DESCRIPTION, EVICTING, TITLE, set_personal
from tests.repos import run_cli
from tests.standin.server import StandIn

NOTE = "My own note."
APPLIED = apply_description(NOTE, DESCRIPTION, "")


@pytest.fixture
def pull(project, clone, hub, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", hub.issue_token(project.installation))
    return project.open("wip", [("wip", {"cache.py": EVICTING})], body=NOTE)


def test_a_number_and_a_link_read_the_same_pull_request(pull, clone, hub, tmp_path):
    by_number = run_cli("describe", "--pr", 1, "--json", cwd=clone.path)
    link = f"{hub.site}/acme/widgets/pull/1/files?w=1#diff"
    assert run_cli("describe", "--pr", link, "--json", cwd=tmp_path).stdout == by_number.stdout
    found = json.loads(by_number.stdout)
    assert (found["title"], found["description"], found["writer"]) == (TITLE, DESCRIPTION, "any")
    assert found["range"] == f"acme/widgets#1 at {pull.head[:10]} (change-1 against main)"
    assert (pull.revisions, pull.reviews) == ([], [])


def test_the_gh_login_serves_and_gh_takes_the_body(pull, clone, gh, monkeypatch):
    monkeypatch.delenv("GITHUB_TOKEN")
    result = run_cli("describe", "--pr", 1, "--format", "body", cwd=clone.path)
    gh.run("pr", "edit", "1", "--body-file", "-", stdin=result.stdout, cwd=clone.path)
    assert pull.body == f"{APPLIED}\n"


def test_with_no_description_the_body_is_printed_as_it_is(pull, clone, writer):
    set_options(pull.project, "description: false")
    result = run_cli("describe", "--pr", 1, "--format", "body", cwd=clone.path)
    assert result.stdout == f"{NOTE}\n"


def test_apply_shows_asks_and_keeps_the_authors_words(pull, clone):
    for answer in (b"n\n", b"\n", b""):
        refused = run_cli("describe", "--pr", 1, "--apply", stdin=answer, cwd=clone.path)
        assert (refused.returncode, pull.revisions) == (1, [])
    result = run_cli("describe", "--pr", 1, "--apply", stdin=b"y\n", cwd=clone.path)
    assert f"Title:\n-wip\n+{TITLE}\nBody:\n" in result.stdout
    assert f"+{DESCRIPTION}\n" in result.stdout
    assert (result.returncode, pull.title, pull.body) == (0, TITLE, APPLIED)
    again = run_cli("describe", "--pr", 1, "--apply", cwd=clone.path)
    assert (again.returncode, len(pull.revisions)) == (0, 2)
    assert "Nothing to change in acme/widgets#1." in again.stderr


def set_options(project, text):
    project.repo.commit("Set the options", {".github/patchexplainer.yml": text})


@pytest.mark.parametrize(
    ("options", "more", "expected"),
    [
        ("title: false", [], ("wip", APPLIED)),
        ("description: false", [], (TITLE, NOTE)),
        ("when: asked", ["--format", "title"], (TITLE, NOTE)),
    ],
)
def test_apply_changes_only_the_parts_that_are_wanted(pull, clone, options, more, expected):
    set_options(pull.project, options)
    run_cli("describe", "--pr", 1, "--apply", "--yes", *more, cwd=clone.path)
    assert (pull.title, pull.body) == expected


def test_an_edit_made_meanwhile_is_not_overwritten(pull, clone, writer):
    writer.on_request = lambda: setattr(pull, "body", "Newer words.")
    result = run_cli("describe", "--pr", 1, "--apply", "--yes", cwd=clone.path)
    assert (result.returncode, pull.title, pull.body) == (2, "wip", "Newer words.")
    assert "changed meanwhile" in result.stderr


def test_an_edit_in_the_last_instant_is_reported(pull, clone, hub):
    hub.before = lambda call: setattr(pull, "body", "Late.") if call.method == "PATCH" else None
    result = run_cli("describe", "--pr", 1, "--apply", "--yes", cwd=clone.path)
    assert "someone edited the body just as we did" in result.stderr


def test_a_token_goes_to_no_other_host(pull, clone, gh, monkeypatch):
    for name in ("GH_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"):
        monkeypatch.setenv(name, "not-for-them")
    with StandIn() as other:
        clone.git("remote", "set-url", "origin", f"{other.site}/acme/widgets.git")
        (clone.path / ".env").write_text(f"PATCHEXPLAINER_GITHUB_URL={other.url}\n")
        for wanted in ("1", f"{other.site}/acme/widgets/pull/1"):
            result = run_cli("describe", "--pr", wanted, cwd=clone.path)
            assert (result.returncode, other.calls) == (2, [])
            assert f"no login for {other.site.removeprefix('http://')}" in result.stderr


@pytest.mark.parametrize(
    ("variables", "host", "api"),
    [
        ({"GITHUB_TOKEN": "t"}, "github.com", "https://api.github.com"),
        ({"GH_TOKEN": "t", "GITHUB_TOKEN": "other"}, "github.com", "https://api.github.com"),
        ({"GITHUB_TOKEN": "t", "GH_TOKEN": "t"}, "git.example", None),
        ({"GITHUB_TOKEN": "t", "GH_TOKEN": "t"}, "acme.ghe.com", None),
        ({"GH_ENTERPRISE_TOKEN": "t"}, "git.example", None),
        (
            {"GH_ENTERPRISE_TOKEN": "t", "GH_HOST": "a.example"},
            "a.example",
            "https://a.example/api/v3",
        ),
        ({"GH_TOKEN": "t", "GH_HOST": "a.ghe.com"}, "a.ghe.com", "https://api.a.ghe.com"),
        ({"GITHUB_TOKEN": "t", "GITHUB_API_URL": "https://a.example/api/v3"}, "github.com", None),
        (
            {"GITHUB_TOKEN": "t", "GITHUB_API_URL": "https://a.example/api/v3"},
            "a.example",
            "https://a.example/api/v3",
        ),
    ],
)
def test_each_variable_has_one_host(writer, monkeypatch, variables, host, api):
    set_personal()
    monkeypatch.setenv("PATH", "")  # no gh, and choosing a token sends nothing
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    if api:
        found, token = log_in(host)
        assert (found, token.value) == (api, "t")
    else:
        with pytest.raises(SettingsError, match=f"no login for {host}"):
            log_in(host)


@pytest.mark.parametrize(
    ("url", "host"),
    [
        ("git@github.com:acme/a.b.git", "github.com"),
        ("ssh://git@ssh.github.com:443/acme/a.b", "github.com"),
        ("ssh://git@git.example:2222/acme/a.b.git", "git.example"),
        ("https://me:secret@Git.Example:8443/acme/a.b/", "git.example:8443"),
    ],
)
def test_a_number_belongs_to_upstream_before_the_fork(repo, url, host):
    with pytest.raises(InputError, match="no remote on GitHub"):
        locate("7", repo.path)
    repo.git("remote", "add", "origin", "https://git.example/me/fork")
    repo.git("remote", "add", "upstream", url)
    assert locate("#7", repo.path) == Address(host, "acme/a.b", 7)
    repo.git("config", "remote.origin.gh-resolved", "base")
    assert locate("7", repo.path) == Address("git.example", "me/fork", 7)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--pr", "9"], "acme/widgets#9 is no pull request"),
        (["--pr", "main"], "a number, or a URL"),
        (["--pr", "1", "--staged"], "--pr without"),
        (["--apply"], "--pr"),
        (["--pr", "1", "--json", "--format", "title"], "--json without"),
    ],
)
def test_bad_input_gets_one_line(pull, clone, arguments, cause):
    result = run_cli("describe", *arguments, cwd=clone.path)
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert cause in result.stderr


def test_check_reads_the_pull_requests_text_and_the_repositorys_options(pull, clone):
    def findings():
        result = run_cli("check", "--pr", 1, "--json", cwd=clone.path)
        return result.returncode, [
            (f["kind"], f["quote"]) for f in json.loads(result.stdout)["findings"]
        ]

    pull.title, pull.body = TITLE, APPLIED
    assert findings() == (0, [])
    false = "Removes the function `evict`."
    pull.body = apply_description(NOTE, false, "")
    assert findings() == (1, [("unsupported", false)])
    set_options(pull.project, "check: {disable: unsupported}")
    assert findings() == (0, [])
