"""Local commits, ranges, branches, staged changes and diff files."""

import os
from dataclasses import replace

import pytest

from patchexplainer.model.errors import InputError
from patchexplainer.model.git import files as git_files
from patchexplainer.model.git import process
from patchexplainer.model.git.request import ChangeRequest, read_snapshots
from patchexplainer.model.records import Commit, Words
from tests.repos import run_cli

CODE = "def area(w, h):\n" + "".join(f"    step_{n}()\n\n" for n in range(6)) + "    return w * h\n"
EDITED = CODE.replace("step_4", "leap_4")


def read(path, *changes, **options):
    (snapshot,) = read_snapshots(ChangeRequest(changes, path, **options))
    return snapshot


def paths(snapshot):
    return [file.path for file in snapshot.files]


def recent(snapshot):
    return [change.title for change in snapshot.past.recent]


@pytest.fixture
def branched(repo):
    """On a branch of two commits, while main has moved on."""
    start = {"src/a.py": CODE, ".github/PULL_REQUEST_TEMPLATE.md": "## Why\n"}
    repo.commit("Lay out the project", start | {".gitattributes": "*.gen linguist-generated\n"})
    repo.git("branch", "ABC-12-leap")
    repo.commit("Land another change", {"other.py": "x = 1\n"}, "maintainer")
    repo.git("checkout", "-q", "ABC-12-leap")
    repo.commit("Leap over step four\n\nIt is slow.", {"src/a.py": EDITED})
    repo.commit("Change the template", {".github/PULL_REQUEST_TEMPLATE.md": "## Mine\n"})
    return repo


@pytest.mark.parametrize(
    "changes", [(), ("ABC-12-leap",), ("main..HEAD",), ("main...ABC-12-leap",), ("main..",)]
)
def test_a_branch_is_its_diff_from_the_merge_base(branched, changes):
    snapshot = read(branched.path / "src", *changes)
    assert paths(snapshot) == [".github/PULL_REQUEST_TEMPLATE.md", "src/a.py"]
    assert (snapshot.files[1].before, snapshot.files[1].after) == (CODE, EDITED)
    commits = (
        Commit("Leap over step four", "It is slow.", added=1, removed=1),
        Commit("Change the template", added=1, removed=1),
    )
    assert tuple(replace(commit, files=()) for commit in snapshot.words.commits) == commits
    assert [[file.path for file in commit.files] for commit in snapshot.words.commits] == [
        ["src/a.py"],
        [".github/PULL_REQUEST_TEMPLATE.md"],
    ]
    assert snapshot.words.branch == "ABC-12-leap"
    assert recent(snapshot) == ["Land another change", "Lay out the project"]
    assert (snapshot.template, snapshot.attributes) == ("## Why\n", "*.gen linguist-generated\n")


def test_single_commits(branched):
    assert paths(read(branched.path, "HEAD")) == [".github/PULL_REQUEST_TEMPLATE.md"]
    assert paths(read(branched.path, "main")) == ["other.py"]
    assert {file.status for file in read(branched.path, "main^").files} == {"added"}
    branched.git("tag", "-am", "A tag", "v1", "HEAD^")
    assert paths(read(branched.path, "v1")) == ["src/a.py"]
    branched.git("checkout", "-q", "HEAD^")
    assert read(branched.path).words == Words((Commit("Leap over step four", "It is slow."),))
    branched.git("checkout", "-qb", "fresh", "main")
    assert paths(read(branched.path)) == ["other.py"]


def test_a_merge_is_the_merged_commits_of_their_author(branched):
    branched.git("checkout", "-q", "main")
    message = "Merge pull request #1 from author/ABC-12-leap\n\nSkip a slow step"
    branched.git("merge", "-q", "-m", message, "ABC-12-leap", author="maintainer")
    snapshot = read(branched.path)
    assert "other.py" not in paths(snapshot)
    assert snapshot.words.commits[0].subject == "Leap over step four"
    assert [change.title for change in snapshot.past.by_author] == ["Lay out the project"]
    assert read(branched.path, ignore_messages=True, title=" wip\n").words == Words(title="wip")


def test_a_stale_local_default_branch_adds_no_commits(branched, tmp_path):
    branched.git("checkout", "-q", "main")
    branched.git("clone", "-q", ".", str(tmp_path / "clone"))
    branched.path = tmp_path / "clone"
    branched.git("checkout", "-qb", "work")
    branched.git("branch", "-f", "main", "main^")
    branched.commit("Do my own work", {"mine.py": "x = 1\n"})
    assert paths(read(branched.path)) == ["mine.py"]


def test_bare_repositories_and_linked_work_trees(branched, tmp_path):
    branched.git("checkout", "-q", "main")
    branched.git("clone", "-q", "--bare", ".", str(tmp_path / "bare.git"))
    branched.git("worktree", "add", "-q", str(tmp_path / "linked"), "ABC-12-leap")
    expected = read(branched.path, "ABC-12-leap")
    assert read(tmp_path / "bare.git", "ABC-12-leap") == read(tmp_path / "linked") == expected
    with pytest.raises(InputError, match="bare repository"):
        read(tmp_path / "bare.git", staged=True)


def test_sha256_repositories(repo):
    repo.git("init", "-q", "-b", "main", "--object-format=sha256", "inner")
    repo.path /= "inner"
    repo.commit("Lay out the project", {"a.py": CODE, "docs/pull_request_template.md": "Why?"})
    repo.commit("Leap over step four", {"a.py": EDITED})
    assert (read(repo.path).template, read(repo.path).files[0].after) == ("Why?", EDITED)


def test_a_shallow_clone(branched, tmp_path):
    branched.git("clone", "-q", "--depth=2", f"file://{branched.path}", str(tmp_path / "shallow"))
    snapshot = read(tmp_path / "shallow")
    assert recent(snapshot) == ["Leap over step four"]
    assert snapshot.past.by_path == ((),)
    for change in ("HEAD^", "HEAD~2"):
        with pytest.raises(InputError, match="unshallow"):
            read(tmp_path / "shallow", change)


def test_the_staged_change(repo):
    repo.git("config", "user.name", "author")
    repo.git("config", "user.email", "author@example.com")
    repo.write({"a.py": CODE})
    assert [(f.path, f.status) for f in read(repo.path, staged=True).files] == [("a.py", "added")]
    with pytest.raises(InputError, match="no commits yet"):
        read(repo.path)
    repo.commit("Lay out the project", {})
    with pytest.raises(InputError, match="staged change is empty"):
        read(repo.path, staged=True)
    repo.write({"a.py": EDITED})
    (repo.path / "a.py").write_text("not staged\n")
    (repo.path / "planned.py").write_text("not staged\n")
    repo.git("add", "-N", "planned.py")
    snapshot = read(repo.path, staged=True)
    assert [file.after for file in snapshot.files] == [EDITED]
    assert [change.title for change in snapshot.past.by_author] == ["Lay out the project"]


def test_a_conflict_is_refused(branched):
    branched.git("checkout", "-q", "main")
    branched.commit("Jump over step four", {"src/a.py": CODE.replace("step_4", "jump_4")})
    branched.git("read-tree", "-m", "main^^", "main", "ABC-12-leap")
    with pytest.raises(InputError, match="src/a.py has a merge conflict"):
        read(branched.path, staged=True)


def test_the_users_settings_change_nothing(branched, tmp_path, monkeypatch):
    branched.write({"src/a.py": CODE + "# é\n"})
    expected = read(branched.path), read(branched.path, staged=True)
    ran = tmp_path / "ran"
    settings = {
        "color.ui": "always",
        "diff.noprefix": "true",
        "diff.mnemonicPrefix": "true",
        "diff.context": "0",
        "diff.algorithm": "patience",
        "diff.renames": "false",
        "diff.relative": "true",
        "diff.external": f"touch {ran}",
        "diff.odd.textconv": f"touch {ran}",
        "log.showSignature": "true",
        "log.decorate": "full",
        "format.pretty": "oneline",
        "i18n.logOutputEncoding": "UTF-16",
        "core.abbrev": "4",
        "core.bigFileThreshold": "1",
        "core.pager": f"touch {ran}",
    }
    for name, value in settings.items():
        branched.git("config", name, value)
    (branched.path / ".gitattributes").write_text("*.py -diff\n")
    (branched.path / ".git/info/attributes").write_text("*.md diff=odd\n")
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u0")
    monkeypatch.setenv("GIT_DIR", str(tmp_path))
    assert (read(branched.path / "src"), read(branched.path, staged=True)) == expected
    assert not ran.exists()


def test_names_and_text_that_are_not_utf8(repo):
    name = os.fsdecode(b"caf\xe9\n.py")
    repo.commit("Lay out the project", {name: b"x = '\xe9'\n"})
    repo.commit("Change the letter", {name: b"x = '\xe8' + y\n"})
    snapshot = read(repo.path)
    assert [(f.path, f.after) for f in snapshot.files] == [("caf\ufffd\n.py", "x = '\ufffd' + y\n")]
    assert [change.title for change in snapshot.past.by_path[0]] == ["Lay out the project"]


def test_files_that_cannot_be_read_are_named(repo, monkeypatch):
    monkeypatch.setattr(git_files, "MAX_BLOB_BYTES", 1_000_000)
    repo.commit("Start", {"a.py": CODE, "lost.py": "1\n", "old.py": "moved\n", "logo.png": b"\0a"})
    edits = {"a.py": EDITED, "lost.py": "2\n", "big[1].txt": "x" * 1_000_001, "logo.png": b"\0b"}
    repo.write(edits | {"old.py": None, "new.py": "moved\n"})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    repo.git("commit", "-qm", "Edit")
    lost = repo.git("rev-parse", "HEAD:lost.py")
    (repo.path / ".git/objects" / lost[:2] / lost[2:]).unlink()
    snapshot = read(repo.path)
    assert [(f.path, f.status, f.content, bool(f.hunks)) for f in snapshot.files] == [
        ("a.py", "modified", "text", True),
        ("big[1].txt", "added", "unread", False),
        ("logo.png", "modified", "binary", False),
        ("lost.py", "modified", "unread", False),
        ("new.py", "renamed", "text", False),
        ("vendor", "added", "submodule", False),
    ]
    assert snapshot.left_out == (
        "the lines of big[1].txt (over 1 MB)",
        "the lines of lost.py (missing from this clone)",
    )


@pytest.mark.parametrize("limit", ["MAX_FILES", "MAX_BLOB_BYTES", "_MAX_COUNTED_BYTES", "lost"])
def test_a_commit_that_cannot_be_counted_has_no_size(repo, monkeypatch, limit):
    start = repo.commit("Start", {"a.py": "1\n"})
    repo.commit("Try tables", {f"table{n}.py": CODE for n in range(25)})
    lost = repo.git("rev-parse", "HEAD:table0.py")
    repo.commit("Drop the tables", {f"table{n}.py": None for n in range(25)})
    repo.commit("Count on", {"a.py": "2\n3\n"})
    if limit == "lost":
        (repo.path / ".git/objects" / lost[:2] / lost[2:]).unlink()
    else:
        monkeypatch.setattr(git_files, limit, 20)
    commits = read(repo.path, f"{start}..HEAD").words.commits
    assert [(c.added, c.removed) for c in commits] == [(None, None), (None, None), (2, 1)]


def test_a_partial_clone_whose_remote_is_gone(branched, tmp_path):
    branched.git("config", "uploadpack.allowFilter", "true")
    url, clone = f"file://{branched.path}", tmp_path / "partial.git"
    branched.git("clone", "-q", "--bare", "--filter=blob:none", url, str(clone))
    branched.path.rename(tmp_path / "elsewhere")
    assert [(f.path, f.content) for f in read(clone, "HEAD^").files] == [("src/a.py", "unread")]


@pytest.mark.parametrize(
    ("limit", "value", "unread"),
    [("MAX_FILES", 2, ["README.md"]), ("MAX_DIFF_LINES", 40, ["b.py"])],
)
def test_past_a_limit_the_rest_is_still_read(repo, monkeypatch, limit, value, unread):
    monkeypatch.setattr(git_files, limit, value)
    repo.commit("Start", {"README.md": "Read me\n", "a.py": CODE, "b.py": EDITED * 9})
    snapshot = read(repo.path)
    assert [file.path for file in snapshot.files if file.content == "unread"] == unread
    assert len(snapshot.files) == 3
    assert unread[0] in snapshot.left_out[0]


def test_replacing_the_open_processes_loses_nothing(branched, monkeypatch):
    expected = read(branched.path)
    monkeypatch.setattr(process, "_REQUESTS_PER_PROCESS", 2)
    assert read(branched.path) == expected


@pytest.mark.parametrize(
    "form", ["show HEAD^", "format-patch -1 --stdout HEAD^", "diff HEAD~2 HEAD^"]
)
def test_a_diff_file_gets_whole_files_and_earlier_history(branched, form, monkeypatch):
    data = branched.run(*form.split())
    monkeypatch.chdir(branched.path)
    snapshot = read(None, diff=data)
    assert snapshot.files == read(branched.path, "HEAD^").files
    assert recent(snapshot) == ["Lay out the project"]


def test_a_diff_from_elsewhere_borrows_nothing(branched, monkeypatch, tmp_path):
    data = b"--- a/src/a.py\n+++ b/src/a.py\n@@ -1 +1 @@\n-a\n+b\n"
    for folder in (branched.path, tmp_path):
        monkeypatch.chdir(folder)
        snapshot = read(None, diff=data)
        assert (snapshot.files[0].before, recent(snapshot), snapshot.template) == (None, [], "")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nonsense"], "unknown revision 'nonsense'"),
        (["HEAD", "main..nonsense"], "unknown revision 'nonsense'"),
        (["--", "--output=written"], "unknown revision"),
        (["--", "HEAD..--all"], "unknown revision"),
        (["HEAD\nmain"], "unknown revision"),
        (["HEAD:src"], "unknown revision"),
        (["HEAD@{u}"], "unknown revision"),
        ([""], "unknown revision"),
        (["HEAD..HEAD"], "is empty"),
        (["HEAD", "--staged"], "only one of"),
        (["--repo", ".."], "not a git repository"),
        (["--repo", "absent"], "not a folder"),
        (["--diff", "absent"], "cannot read the diff"),
        (["--diff", "src"], "cannot read the diff"),
        (["--diff", "src/a.py"], "not a unified diff"),
        (["--diff", "-"], "diff is empty"),
    ],
)
def test_bad_input_gives_one_line(branched, arguments, cause):
    result = run_cli("context", *arguments, cwd=branched.path)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr
    assert not list(branched.path.rglob("written"))
