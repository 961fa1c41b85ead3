"""Reading diffs, held against what real git writes."""

import subprocess
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patchexplainer.model.context.diff import parse as diff
from patchexplainer.model.context.diff.parse import decode_text, read_diff, read_hunks, read_patches
from patchexplainer.model.errors import InputError
from patchexplainer.model.records import Commit, FileChange, Hunk
from tests.repos import Repo

TEN = "".join(f"line {number}\n" for number in range(1, 11))
NAMES = [
    "plain.py",
    "a/one.py",
    "b/two.py",
    "two words.txt",
    "x b/y.txt",
    "ends ",
    'q"\\\t.txt',
    "é/語.md",
]
LINES = ["one", "two", "", "-- rule", "++ more", "@@ -1 +1 @@", "diff --git a/x b/x", "\\ odd"]
LINES += ["a\rb", "\f", "x\u2028y", "\x1b[31mred", "é", "commit " + "a" * 40, "crlf\r"]
texts = st.builds(
    lambda lines, end: "\n".join(lines) + end,
    st.lists(st.sampled_from(LINES), max_size=14),
    st.sampled_from(["", "\n"]),
)
trees = st.dictionaries(st.sampled_from(NAMES), texts, max_size=4)


def lines_of(text):
    return [line.rstrip("\r") for line in text.removesuffix("\n").split("\n")] if text else []


def applied(tree, files):
    """What the parsed change makes of a tree, checking each hunk's lines and numbers."""
    result = {path: lines_of(text) for path, text in tree.items()}
    for file in files:
        if file.status == "renamed":
            del result[file.old_path]
    for file in files:
        old = [] if file.status == "added" else lines_of(tree[file.old_path or file.path])
        new, done = [], 0
        for hunk in file.hunks:
            gone = [line[1:] for line in hunk.lines if line[0] != "+"]
            come = [line[1:] for line in hunk.lines if line[0] != "-"]
            start = hunk.old_start - bool(gone)
            assert old[start : start + len(gone)] == gone
            new += old[done:start]
            assert len(new) == hunk.new_start - bool(come)
            new, done = new + come, start + len(gone)
        result[file.path] = new + old[done:]
        if file.status == "deleted":
            assert result.pop(file.path) == []
    return result


@pytest.fixture(scope="module")
def commit_trees(tmp_path_factory):
    """Commits each tree after the last on a new branch, in one process."""
    repo, numbers = Repo(tmp_path_factory.mktemp("trees") / "repo"), count()

    def commit(*states):
        branch, stream = f"case-{next(numbers)}", b""
        for state in states:
            stream += f"commit refs/heads/{branch}\n".encode()
            stream += b"committer author <author@example.com> 1700000000 +0000\n"
            stream += b"data 5\nEdit\n\ndeleteall\n"
            for path, text in state.items():
                name = "".join(f"\\{byte:03o}" for byte in path.encode())
                stream += f'M 644 inline "{name}"\ndata {len(text.encode())}\n{text}\n'.encode()
        subprocess.run(["git", "fast-import", "--quiet"], cwd=repo.path, input=stream, check=True)
        return repo, branch

    return commit


@pytest.mark.slow
@settings(max_examples=150)
@given(
    old=trees,
    new=trees,
    form=st.sampled_from(
        [
            ["diff"],
            ["diff", "-U0"],
            ["diff", "--no-prefix"],
            ["diff", "-C", "--find-copies-harder"],
            ["diff", "--src-prefix=i/", "--dst-prefix=w/"],
            ["-c", "core.quotePath=false", "diff"],
            ["-c", "diff.suppressBlankEmpty=true", "diff"],
        ]
    ),
)
def test_a_diff_turns_the_old_tree_into_the_new(commit_trees, old, new, form):
    repo, branch = commit_trees(old, new)
    files = read_diff(decode_text(repo.run(*form, f"{branch}^", branch)))
    assert applied(old, files) == {path: lines_of(text) for path, text in new.items()}


@pytest.mark.slow
@settings(max_examples=150)
@given(
    states=st.lists(st.dictionaries(st.sampled_from(NAMES[:3]), texts), min_size=3, max_size=5),
    form=st.sampled_from([["format-patch", "--stdout"], ["log", "-p"], ["log", "-p", "-U0"]]),
)
def test_a_series_turns_the_first_tree_into_the_last(commit_trees, states, form):
    repo, branch = commit_trees(*states)
    files = read_diff(decode_text(repo.run(*form, f"{branch}~{len(states) - 1}..{branch}")))
    assert len({file.path for file in files}) == len(files)
    assert applied(states[0], files) == {path: lines_of(text) for path, text in states[-1].items()}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """One commit with every kind of file change."""
    repo = Repo(tmp_path_factory.mktemp("mixed") / "repo")
    start = {"edited é.py": TEN, "a1.py": "moved\n" * 9, "emptied": "x\n", "filled": ""}
    start |= {"gone b/x": "gone\n", "run.sh": "run\n", "image b/x.png": b"\0a", "link": "text\n"}
    repo.commit("Start", start)
    (repo.path / "run.sh").chmod(0o755)
    (repo.path / "link").unlink()
    (repo.path / "link").symlink_to("run.sh")
    edits = {"edited é.py": TEN.replace("5", "fünf"), "a1.py": None, "b2.py": "moved\n" * 9}
    edits |= {"emptied": "", "filled": "y\n", "gone b/x": None, "image b/x.png": b"\0b", "new": ""}
    repo.write(edits)
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    quoted = "---\ndiff --git a/q b/q\n@@ -1 +1 @@\n-a\nBinary files a/q and b/q differ"
    repo.git("commit", "-q", "-m", f"Spell out the number five in German: fünf\n\nWhy.\n{quoted}")
    return repo


def test_every_kind_of_file_change(mixed):
    files = read_diff(mixed.run("diff", "HEAD^", "HEAD").decode())
    assert [(f.path, f.status, f.old_path, f.content) for f in files] == [
        ("b2.py", "renamed", "a1.py", "text"),
        ("edited é.py", "modified", None, "text"),
        ("emptied", "modified", None, "text"),
        ("filled", "modified", None, "text"),
        ("gone b/x", "deleted", None, "text"),
        ("image b/x.png", "modified", None, "binary"),
        ("link", "modified", None, "text"),
        ("new", "added", None, "text"),
        ("run.sh", "modified", None, "text"),
        ("vendor", "added", None, "submodule"),
    ]
    assert files[6].hunks == (Hunk(1, 1, "", ("-text", "+run.sh")),)


@pytest.mark.parametrize(
    "form",
    [
        "diff --color=always HEAD^ HEAD",
        "diff --no-prefix HEAD^ HEAD",
        "diff --binary HEAD^ HEAD",
        "diff --stat -p HEAD^ HEAD",
        "diff --submodule=log HEAD^ HEAD",
        "diff --src-prefix=before/ --dst-prefix=after_/ HEAD^ HEAD",
        "show",
        "show --color=always --decorate --stat -p",
        "show --format=fuller",
        "show --oneline",
        "format-patch -1 --stdout",
        "format-patch -1 --stdout --cover-letter",
    ],
)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.rstrip("\n").encode(),
    ],
    ids=["plain", "windows", "powershell", "no last newline"],
)
def test_saved_forms_give_the_same_files(mixed, form, save):
    clean = read_diff(mixed.run("diff", "HEAD^", "HEAD").decode())
    assert read_diff(decode_text(save(mixed.run(*form.split()).decode()))) == clean


@pytest.mark.parametrize("form", ["show", "format-patch -1 --stdout"])
def test_a_message_becomes_a_commit(mixed, form):
    (commit,) = read_patches(mixed.run(*form.split()).decode())[1]
    assert commit.subject == "Spell out the number five in German: fünf"
    assert commit.body.startswith("Why.\n---\ndiff --git a/q b/q")


@pytest.mark.parametrize("form", ["log -p", "log -p --reverse", "format-patch --stdout"])
def test_a_series_lists_its_messages_oldest_first(repo, form):
    repo.commit("Start", {"a.txt": TEN})
    repo.commit("[core] First step", {"a.txt": TEN + "more\n", "scratch": "x\n"})
    repo.commit("Second step", {"a.txt": TEN + "most\n", "scratch": None})
    files, commits = read_patches(repo.run(*form.split(), "HEAD~2..").decode())
    assert commits == (Commit("[core] First step"), Commit("Second step"))
    assert [(f.path, [h.lines for h in f.hunks]) for f in files] == [
        ("a.txt", [(" line 8", " line 9", " line 10", "+most")])
    ]


def test_a_copy_is_not_a_rename(repo):
    repo.commit("Start", {"a.txt": TEN})
    repo.commit("Copy", {"b.txt": TEN})
    text = repo.run("show", "-C", "--find-copies-harder").decode()
    assert read_diff(text) == (FileChange("b.txt", "copied", "a.txt"),)


def test_a_diff_from_outside_git():
    dated = "\t2026-01-01 10:00:00.0 +0000\n"
    text = (
        f"diff -ruN old/src/a.c new/src/a.c\n--- old/src/a.c{dated}+++ new/src/a.c{dated}"
        "@@ -1 +1 @@\n-a\n+b\nBinary files old/logo.png and new/logo.png differ\n"
        f"--- old/b.c\t1970-01-01 00:00:00.0 +0000\n+++ new/b.c{dated}@@ -0,0 +1 @@\n+b\n"
    )
    assert [(f.path, f.status, f.content) for f in read_diff(text)] == [
        ("src/a.c", "modified", "text"),
        ("logo.png", "modified", "binary"),
        ("b.c", "added", "text"),
    ]


def test_bytes_of_another_encoding_are_replaced():
    (file,) = read_diff(decode_text(b"--- a/f\n+++ b/f\n@@ -1 +1 @@\n-caf\xe9\n+caf\xc3\xa9\n"))
    assert file.hunks[0].lines == ("-caf\ufffd", "+café")


def test_a_patch_from_github():
    patch = "@@ -3,2 +3,2 @@ def f():\n a\r\n-b\n\\ No newline at end of file\n+c"
    assert read_hunks(patch) == (Hunk(3, 3, "def f():", (" a", "-b", "+c")),)
    assert read_hunks("") == ()


def test_a_combined_diff_is_refused(repo):
    repo.commit("Start", {"a.txt": TEN})
    repo.git("checkout", "-qb", "side")
    repo.commit("Side", {"a.txt": "side\n" + TEN})
    repo.git("checkout", "-q", "main")
    repo.commit("Main", {"a.txt": TEN + "main\n"})
    repo.git("merge", "-q", "side")
    with pytest.raises(InputError, match="combined diff"):
        read_diff(repo.run("show", "-c").decode())


def test_a_diff_cut_at_any_line_is_refused(repo):
    repo.commit("Start", {"a.txt": TEN})
    repo.commit("Edit", {"a.txt": TEN.replace("5", "five")})
    lines = repo.run("diff", "HEAD^").decode().splitlines(keepends=True)
    for length in range(1, len(lines)):
        with pytest.raises(InputError, match="truncated"):
            read_diff("".join(lines[:length]))


@pytest.mark.parametrize("text", ["Dear maintainer,\n", "--- \n+++ \n", " a.txt | 2 +-\n", "\0\1"])
def test_other_text_is_refused(text):
    with pytest.raises(InputError, match="not a unified diff"):
        read_diff(text)


def test_a_header_line_that_is_not_understood_is_refused():
    text = (
        "diff --git a/f b/f\nnew\xa0file mode 100644\n--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+a\n"
    )
    with pytest.raises(InputError, match="damaged after 'diff --git a/f b/f'"):
        read_diff(text)


def test_a_pasted_mail_without_its_first_line():
    text = "\nFrom: author\nSubject: [PATCH v2] Add f\n\nWhy.\n---\n"
    text += "diff --git a/f b/f \n--- /dev/null \n+++ b/f \n@@ -0,0 +1 @@\n+a\n"
    (file,), commits = read_patches(text)
    assert (file.path, file.status, commits) == ("f", "added", (Commit("Add f", "Why."),))


def test_too_many_lines_are_refused(monkeypatch):
    monkeypatch.setattr(diff, "MAX_DIFF_LINES", 4)
    with pytest.raises(InputError, match="more than 4 lines"):
        read_diff("--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b\n")


@pytest.fixture(scope="module")
def mail(mixed):
    return mixed.run("format-patch", "-1", "--stdout").decode()


@settings(max_examples=400)
@given(data=st.data())
def test_a_damaged_diff_is_read_or_refused(mail, data):
    lines = mail.split("\n")
    for _ in range(3):
        at = data.draw(st.integers(0, len(lines) - 1))
        lines[at] = data.draw(st.sampled_from([lines[at][:-3], lines[at][1:], lines[at - 5], ""]))
    try:
        files = read_diff("\n".join(lines))
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert all(line[0] in " +-" for f in files for hunk in f.hunks for line in hunk.lines)
