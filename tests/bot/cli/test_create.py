"""`create`, through the real gh."""

import pytest

from tests.bot.cli.conftest import DESCRIPTION, EVICTING, STORE, TITLE
from tests.repos import run_cli

TEMPLATE = "## Summary\n\n<!-- What and why? -->\n\n## Checklist\n\n- [ ] Tests pass\n"
FILLED = TEMPLATE.replace("## Checklist", f"{DESCRIPTION}\n\n## Checklist").strip()


@pytest.fixture
def project(hub, repo):
    files = {"cache.py": STORE, ".github/pull_request_template.md": TEMPLATE}
    repo.commit("Start the project", files)
    return hub.add("acme/widgets", repo)


@pytest.fixture
def branch(clone, gh):
    clone.git("switch", "-qc", "evict")
    clone.commit("wip", {"cache.py": EVICTING})
    clone.git("push", "-qu", "origin", "evict")
    return clone


def opened(project):
    return [(p.title, p.body, p.branch, p.base_branch, p.draft) for p in project.pulls.values()]


def test_it_opens_with_the_template_filled_once_accepted(project, branch):
    for answer in (b"n\n", b""):
        assert run_cli("create", stdin=answer, cwd=branch.path).returncode == 1
    assert opened(project) == []
    result = run_cli("create", "--draft", stdin=b"y\n", cwd=branch.path)
    assert opened(project) == [(TITLE, FILLED, "evict", "main", True)], result.stderr
    assert result.stdout == "https://github.example/acme/widgets/pull/1\n"
    for told in ("(1 commit of evict against main)", "Writer: any.", f"{TITLE}\n\n{FILLED}"):
        assert told in result.stderr


def test_edited_text_survives_a_failure_of_gh(project, branch):
    editor = {"GIT_EDITOR": "sed -i -e '1s/.*/Let keys be evicted/' -e 's/\\[ \\]/[x]/'"}
    failed = run_cli("create", "--", "--no-such", stdin=b"e\ny\n", cwd=branch.path, env=editor)
    assert (failed.returncode, opened(project)) == (1, [])
    assert "create --recover" in failed.stderr
    run_cli("create", "--recover", "--yes", cwd=branch.path)
    ticked = FILLED.replace("[ ]", "[x]")
    assert opened(project) == [("Let keys be evicted", ticked, "evict", "main", False)]


def test_a_stacked_branch_is_opened_against_its_parent(project, branch):
    branch.git("switch", "-qc", "clear")
    branch.commit("wip", {"cache.py": f"{EVICTING}\n\ndef clear():\n    STORE.clear()\n"})
    branch.git("push", "-qu", "origin", "clear")
    run_cli("create", "--yes", "--body", "My note.", cwd=branch.path)
    [(title, body, *rest)] = opened(project)
    assert (title, rest) == ("Add `clear`", ["clear", "evict", False])
    assert sorted(body.split("\n\n")) == ["Adds the function `clear`.", "My note."]


def test_with_no_description_the_template_is_left_to_fill(project, branch):
    branch.git("switch", "-q", "main")
    branch.commit("Set the options", {".github/patchexplainer.yml": "description: false"})
    branch.git("switch", "-q", "evict")
    branch.git("rebase", "-q", "main")
    branch.git("push", "-qf", "origin", "evict")
    result = run_cli("create", "--yes", cwd=branch.path)
    assert opened(project) == [(TITLE, TEMPLATE.strip(), "evict", "main", False)]
    assert "(2 commits of evict against main)" in result.stderr  # main's is not pushed


@pytest.mark.parametrize(
    ("switch", "arguments", "cause"),
    [
        (["main"], [], "main is the base itself"),
        (["--detach"], [], "no branch is checked out"),
        (["-c", "empty", "main"], [], "empty has no committed change"),
        (["evict"], ["--base", "nowhere"], "no branch 'nowhere'"),
        (["evict"], ["--", "--base", "other"], "--base cannot go to gh"),
        (["evict"], ["--recover"], "no unsent text"),
    ],
)
def test_what_cannot_be_opened_gets_one_line(project, branch, switch, arguments, cause):
    branch.git("switch", "-q", *switch)
    result = run_cli("create", "--yes", *arguments, cwd=branch.path)
    assert (result.returncode, len(result.stderr.splitlines()), opened(project)) == (2, 1, [])
    assert cause in result.stderr
