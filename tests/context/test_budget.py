"""No input makes the analysis of a change take long. Deadlines here only detect a hang."""

import gc
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from patchexplainer.model.context import build
from patchexplainer.model.context.syntax import budget
from patchexplainer.model.records import FileChange, Hunk
from patchexplainer.model.writers.builtin.description.compose import describe
from tests.changes import changed, context_of

PLAIN = changed("plain.py", "def f(a):\n    return a\n", "def f(a, b):\n    return a\n")


def slow(path):
    """The Python grammar reads all the remaining comments again after each one."""
    head = "def g():\n    x = 1\n" + "    # a remark\n" * 20_000
    hunk = Hunk(20_003, 20_003, "", ("-    return 1", "+    return 2"))
    texts = (f"{head}    return {value}\n" for value in (1, 2))
    return FileChange(path, "modified", None, (hunk,), "text", *texts)


def rewritten(path, old, new):
    lines = (*(f"-{line}" for line in old), *(f"+{line}" for line in new))
    return FileChange(path, "modified", hunks=(Hunk(1, 1, "", lines),))


@pytest.mark.slow
def test_a_slow_file_keeps_its_hunks_and_the_others_are_analysed():
    context = context_of(slow("a.py"), PLAIN)
    assert [(file.path, file.scopes) for file in context.files] == [
        ("a.py", ()),
        ("plain.py", ("f",)),
    ]
    assert context.files[0].hunks[0].lines == ("-    return 1", "+    return 2")
    assert context.left_out == (
        "the structure of a.py (too slow to analyse, so only the diff was read)",
    )


def test_slow_files_share_the_time_of_their_change(monkeypatch):
    monkeypatch.setattr(budget, "CHANGE_SECONDS", 0.2)
    context = context_of(*(slow(f"{name}.py") for name in "abcd"), PLAIN)
    assert [file.scopes for file in context.files] == [()] * 5
    assert context.left_out[0].startswith("the structure of a.py, b.py, c.py and 2 more")


@pytest.mark.slow
def test_other_changes_are_analysed_during_a_slow_parse():
    expected, started, done = context_of(PLAIN), threading.Event(), 0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(lambda file: started.set() or context_of(file), slow("a.py"))
        started.wait()
        while not running.done():
            assert context_of(PLAIN) == expected
            done += 1
    assert done > 10
    assert running.result().left_out


def test_waiting_costs_no_time():
    time_left = budget.Budget()
    with time_left.step(0.05):
        time.sleep(0.1)
        assert not time_left.is_spent()


def test_a_file_that_there_is_no_room_for_is_only_listed(monkeypatch):
    monkeypatch.setattr(build, "MAX_DIFF_CHARACTERS", 100)
    context = context_of(changed("rows.csv", None, "1,2,3\n" * 50), PLAIN)
    assert [(f.path, f.content, f.added, len(f.hunks)) for f in context.files] == [
        ("plain.py", "text", 1, 1),
        ("rows.csv", "unread", 50, 0),
    ]
    assert context.left_out == ("the lines of rows.csv (the diff is too long)",)


def converted_documents():
    lines = [f"Sentence {n} of this long page is plain and says little. " * 3 for n in range(1000)]
    return [rewritten(f"{name}.md", lines, lines) for name in "abcdefgh"]


def padded_changelog():
    entries = [f"- Fix bug {n}{' ' * 1900}for good" for n in range(190)]
    return [PLAIN, rewritten("CHANGELOG.md", [], entries)]


@pytest.mark.parametrize(
    ("files", "start"),
    [
        (converted_documents, "Changes only the formatting"),
        (padded_changelog, "**Breaking:**"),
    ],
)
def test_long_prose_is_described_without_hanging(files, start):
    began = time.thread_time()
    assert describe(context_of(*files()), "Tidy up").text.startswith(start)
    assert time.thread_time() - began < 10


@pytest.mark.parametrize(
    ("path", "form"),
    [("a.py", "A = {}\n"), ("a.tf", "a = {}\n"), ("a.toml", "a = {}\n"), ("a.sh", "A={}\n")],
)
def test_a_changes_trees_are_freed(path, form):
    """Each tree holds its change's budget."""

    def budgets_after(count):
        for number in range(count):
            [edit] = context_of(changed(path, form.format(-1), form.format(number))).edits
            assert edit.new == str(number)
        gc.collect()
        return sum(type(each) is budget.Budget for each in gc.get_objects())

    assert budgets_after(20) == budgets_after(20)
