"""Claims that are easy to read off a change, and false."""

import pytest

from tests.descriptions import described

FLOW = "jobs:\n  a:\n    container:\n      image: x\n%s    steps:\n      - run: make\n%s"
WHY = "Profiling needs elevated permissions."
TASK = "class Task {\n  private dir: string;\n%s}\n"
STEPS = "# Guide\n\n1. Tag it.\n%s1. Publish it.\n"
BADGE = "[![Grade](https://example.com/a.svg)](https://example.com/a)\n"
BODY = "def load(path):\n%s    return read(path)\n"
WRAPPED = "package a\n\n/*\n" + "Intro.\n" * 9 + "%s\n" + "More.\n" * 9 + "*/\n"
CASES = {
    "comment on another setting": (
        ".github/workflows/ci.yml",
        FLOW % ("", ""),
        FLOW % (f"      # {WHY} It must.\n      options: --all\n", "      - name: Trust\n"),
        "“Trust”: ",
    ),
    "comment on a neighbour": (
        "a.ts",
        TASK % "",
        TASK % "  // Output is kept because callers need it.\n  a = 1;\n  private b: B[] = [];\n",
        "[]`: ",
    ),
    "fragment": (
        "a.py",
        BODY % "",
        BODY % "    # ...plus the caches, because they would go stale\n    clear()\n",
        "plus",
    ),
    "disabled code": ("a.py", BODY % "", BODY % '    # log("it was read", path)\n', "log("),
    "list marker": (
        "guide.md",
        STEPS % "",
        STEPS % "1. For major releases, write an upgrade guide as well.\n",
        " 1.",
    ),
    "emptied link": ("README.md", f"# A\n\n{BADGE}", "# A\n\n", "[]("),
    "annotation": ("a.py", BODY % '    x: "A"\n', BODY % '    x: "A" = None\n', "changes `x`"),
    "shell": ("a.sh", "CGO=0 go test -v ./...\n", "CGO=0 go test ./...\n", "`CGO`"),
    "definition": (
        "tests/test_a.py",
        "def test_a(client, events):\n    run()\n",
        "def test_a(client):\n    run()\n",
        "call",
    ),
    "wrapping": (
        "a.go",
        WRAPPED % "These only take samples\nwhen the code they watch is run.\nAll (or most)",
        WRAPPED % "These\nonly take samples when the code they watch is run.\nAll (or most)",
        "replaces",
    ),
    "helper": (
        "tests/test_bench.py",
        "run()\n",
        "def test_single(delay):\n    wait(delay)\n\n\nrun()\ntest_single(1)\n",
        "the test ",
    ),
}


@pytest.mark.parametrize("kind", CASES)
def test_a_misreading_is_not_said(repo, kind):
    path, before, after, unsaid = CASES[kind]
    text = described(repo, {path: before}, {path: after}).text
    assert text and unsaid.lower() not in text.lower()


def test_files_with_different_moves_are_not_one_move(repo):
    moves = {"p/a/x.txt": "p/a/in/x.txt", "p/a/y.txt": "p/a/in/y.txt", "p/b/z.txt": "p/a/b/z.txt"}
    before = {old: f"{old}\n" * 9 for old in moves}
    after = dict.fromkeys(moves) | {new: before[old] for old, new in moves.items()}
    assert described(repo, before, after).text.startswith("Renames ")


def test_some_of_a_folders_new_files_are_not_counted(repo):
    after = {f"kit/{name}.sh": f"echo {name}\n" for name in "abcd"}
    text = described(repo, {}, after | {"kit/e.py": "def run():\n    go()\n"}).text
    assert "files under `kit/`" in text and "4 files" not in text


@pytest.mark.parametrize(
    ("messages", "unsaid"),
    [
        (["Apply mirror timeout to proxy uploads", "Limit the scope to downloads"], "Apply"),
        (["Start", "Raise the timeout\n\nA slow mirror now warns instead of failing."], "instead"),
    ],
)
def test_a_state_between_commits_is_not_told(repo, messages, unsaid):
    after = {"net.py": "MIRROR_TIMEOUT = 30\nPROXY_UPLOADS = 1\n"}
    text = described(repo, {"net.py": "A = 1\n"}, after, "Raise the timeout", messages).text
    assert unsaid not in text
