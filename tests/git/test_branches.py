"""Which change a branch stands for, and how the commands say what they read."""

import json

import pytest

from patchexplainer.model.errors import InputError
from tests.git.test_source import paths, read
from tests.repos import run_cli


def subjects(snapshot):
    return [commit.subject for commit in snapshot.words.commits]


def clone(repo, path):
    repo.git("checkout", "-q", "main")
    repo.git("clone", "-q", ".", str(path))
    repo.path = path


@pytest.fixture
def stack(repo):
    """On `parent`, two commits ahead of main."""
    repo.commit("Lay out the project", {"a.py": "A = 1\n", "src/b.py": "B = 1\n"}, "maintainer")
    repo.git("checkout", "-qb", "parent")
    repo.commit("Add a cache", {"cache.py": "SIZE = 1\n"})
    repo.commit("Add a store", {"store.py": "SIZE = 1\n"})
    return repo


@pytest.mark.parametrize("changes", [(), ("child",)])
@pytest.mark.parametrize("parent", ["local", "remote", "moved on", "amended", "squashed"])
def test_a_branch_that_tracks_its_parent_is_only_its_own_commits(stack, tmp_path, parent, changes):
    if parent == "remote":
        clone(stack, tmp_path / "clone")
    stack.git("checkout", "-qb", "child", "--track", "origin/" * (parent == "remote") + "parent")
    stack.commit("Add eviction", {"evict.py": "AGE = 1\n"})
    stack.git("checkout", "-q", "main" if parent in ("squashed", "remote") else "parent")
    if parent == "moved on":
        stack.commit("Grow the cache", {"cache.py": "SIZE = 2\n"})
    elif parent == "amended":
        stack.git("commit", "-q", "--amend", "-m", "Add a better store")
    elif parent == "squashed":
        stack.git("merge", "-q", "--squash", "parent")
        stack.git("commit", "-qm", "Add a cache and a store (#1)")
    stack.git("checkout", "-q", "child")
    snapshot = read(stack.path, *changes)
    assert (paths(snapshot), subjects(snapshot)) == (["evict.py"], ["Add eviction"])


@pytest.mark.parametrize("how", ["same name", "pushed as", "checked out as"])
def test_a_branch_that_tracks_its_own_copy_is_read_whole(stack, tmp_path, how):
    clone(stack, tmp_path / "clone")
    name = "parent" if how == "same name" else "mine"
    stack.git("checkout", "-qb", name, "--track", "origin/parent")
    if how == "pushed as":
        stack.git("push", "-qu", "origin", "mine:theirs")
        stack.git("push", "-q", "origin", ":parent")
    if how != "checked out as":
        stack.commit("Grow the cache", {"cache.py": "SIZE = 2\n"})
    assert paths(read(stack.path)) == ["cache.py", "store.py"]


@pytest.mark.parametrize("parent", ["local", "remote", "moved on", "amended", "rebased onto"])
def test_a_pushed_branch_is_still_read_against_its_parent(stack, tmp_path, parent):
    clone(stack, tmp_path / "clone")
    if parent != "remote":
        stack.git("checkout", "-q", "parent")
        stack.commit("Grow the cache", {"cache.py": "SIZE = 2\n"})
    stack.git("checkout", "-qb", "team/child", "origin/parent" if parent == "remote" else "HEAD")
    stack.commit("Add eviction", {"evict.py": "AGE = 1\n"})
    stack.git("push", "-qu", "origin", "team/child")
    if parent not in ("local", "remote"):
        stack.git("checkout", "-q", "parent")
        stack.write({"store.py": "SIZE = 2\n"})
        stack.git("commit", "-qm", "Grow the store", *["--amend"] * (parent == "amended"))
        stack.git("checkout", "-q", "team/child")
    if parent == "rebased onto":
        stack.git("rebase", "-q", "parent")
    for changes in [(), ("origin/team/child",)]:
        snapshot = read(stack.path, *changes)
        assert (paths(snapshot), subjects(snapshot)) == (["evict.py"], ["Add eviction"])
        assert snapshot.range.endswith("(1 commit of team/child against parent)")


@pytest.mark.parametrize("other", ["backup", "child", "merged in", "renamed"])
def test_a_branch_that_only_shares_commits_is_no_parent(stack, other):
    stack.git("checkout", "-qb", "other")
    if other in ("child", "merged in"):
        stack.commit("Grow the store", {"store.py": "SIZE = 2\n"})
        stack.commit("Grow the store again", {"store.py": "SIZE = 3\n"})
    stack.git("checkout", "-q", "parent")
    if other == "merged in":
        stack.git("merge", "-q", "other")
    elif other == "renamed":
        stack.git("update-ref", "refs/remotes/origin/parent", "HEAD")
        stack.git("branch", "-m", "caching")
    stack.commit("Add eviction", {"evict.py": "AGE = 1\n"})
    assert paths(read(stack.path)) == ["cache.py", "evict.py", "store.py"]


def test_a_parent_that_was_merged_in_is_still_the_base(stack):
    stack.git("checkout", "-qb", "child")
    stack.commit("Add eviction", {"evict.py": "AGE = 1\n"})
    stack.git("checkout", "-q", "parent")
    stack.commit("Grow the cache", {"cache.py": "SIZE = 2\n"})
    stack.git("checkout", "-q", "child")
    stack.git("merge", "-qm", "Merge branch 'parent' into child", "parent")
    assert paths(read(stack.path)) == ["evict.py"]


def test_a_new_branch_on_an_untracked_parent_is_its_edits(stack):
    stack.git("checkout", "-qb", "fresh")
    (stack.path / "a.py").write_text("A = 2\n")
    assert paths(read(stack.path)) == ["a.py"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("start", ["main", "parent", "origin/parent"])
@pytest.mark.parametrize("linked", [False, True])
def test_a_new_branch_is_its_uncommitted_edits(stack, tmp_path, start, linked):
    if start == "origin/parent":
        clone(stack, tmp_path / "clone")
    git_dir = stack.path / ".git"
    if linked:
        stack.git("worktree", "add", "-q", "--detach", str(tmp_path / "linked"))
        stack.path = tmp_path / "linked"
    stack.git("checkout", "-qb", "fresh", "--track", start)
    stack.write({"staged.py": "S = 1\n"})
    (stack.path / "a.py").write_text("A = 2\n")
    (stack.path / "src/b.py").unlink()
    (stack.path / "notes.txt").write_text("private\n")
    before = contents(git_dir)

    snapshot = read(stack.path / "src")

    assert paths(snapshot) == ["a.py", "src/b.py", "staged.py"]
    assert (snapshot.files[0].before, snapshot.files[0].after) == ("A = 1\n", "A = 2\n")
    assert (subjects(snapshot), snapshot.words.branch) == ([], "fresh")
    assert snapshot.left_out == ("notes.txt (not added to git)",)
    assert snapshot.lacks_files
    assert contents(git_dir) == before


def test_a_new_branch_with_only_untracked_files_asks_for_them(stack):
    stack.git("checkout", "-qb", "fresh", "main")
    (stack.path / "new.py").write_text("N = 1\n")
    with pytest.raises(InputError, match="does not track new.py; use `git add`"):
        read(stack.path)


@pytest.mark.parametrize("merged", [False, True])
@pytest.mark.parametrize(
    "name", ["pull/7/head", "refs/pull/7/head", "merge-requests/7/head", "FETCH_HEAD", "parent"]
)
def test_a_fetched_pull_request_is_its_whole_branch(stack, name, merged):
    stack.git("checkout", "-q", "main")
    stack.git("fetch", "-q", ".", "parent:refs/pull/7/head", "parent:refs/merge-requests/7/head")
    stack.commit("Land another change", {"other.py": "X = 1\n"})
    if merged:
        stack.git("merge", "-qm", "Merge pull request #7 from author/parent", "parent")
        stack.commit("Land a later change", {"later.py": "X = 1\n"})
    snapshot = read(stack.path, name)
    assert paths(snapshot) == ["cache.py", "store.py"]
    assert subjects(snapshot) == ["Add a cache", "Add a store"]


def test_a_pull_request_that_is_not_here_says_how_to_fetch_it(stack):
    with pytest.raises(InputError, match="git fetch origin pull/7/head:refs/pull/7/head"):
        read(stack.path, "pull/7/head")


@pytest.mark.slow
@pytest.mark.parametrize("command", ["describe", "context"])
def test_the_range_that_was_read_is_printed(stack, command):
    main, first, tip = (stack.git("rev-parse", name)[:10] for name in ("main", "HEAD^", "HEAD"))
    ranges = [
        f"{main}..{tip} (2 commits of parent against main)",
        f"{first}..{tip} (the commit at HEAD)",
    ]
    arguments = (command, "parent", "HEAD", "--title", "Add a cache and a store")
    notes = run_cli(*arguments, cwd=stack.path).stderr.splitlines()
    assert [note for note in notes if note.startswith("Read")] == [f"Read: {r}." for r in ranges]
    lines = run_cli(*arguments, "--json", cwd=stack.path).stdout.splitlines()
    assert [json.loads(line)["range"] for line in lines] == ranges
