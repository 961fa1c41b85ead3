"""What a description takes from a change of several commits, given how large each is."""

import pytest

from patchexplainer.model.context.diff.mail import read_message
from patchexplainer.model.description.compose import describe
from patchexplainer.model.records import Commit, Words
from tests.changes import changed, context_of

TITLE = "Raise the mirror timeout"
FAULT = "Slow mirrors failed before they could answer."
REMEDY = "Keep one deadline for each host."
LINES = "".join(f"deadline_{n} = host({n})\n" for n in range(40))


def text_of(*commits):
    """The whole change adds forty lines, so any more in the commits were taken back."""
    file = changed("net.py", "A = 1\n", f"A = 1\n{LINES}")
    return describe(context_of(file, words=Words(commits)), TITLE).text


def commit(subject, body="", added=0, removed=0):
    return Commit(subject, body, added=added, removed=removed)


@pytest.mark.parametrize(
    ("later", "stands"),
    [
        (commit("Cover the last hosts", added=10), True),
        (commit("Address review comments", added=30, removed=20), False),
        (commit("Narrow it to mirrors", added=10), False),
        (Commit("Share the deadline"), False),
    ],
)
def test_the_fault_outlives_rework_and_the_remedy_does_not(later, stands):
    text = text_of(commit(TITLE, f"{FAULT} {REMEDY}", 30), later)
    assert text.startswith(FAULT)
    assert (REMEDY in text) is stands


@pytest.mark.parametrize(("removed", "said"), [(10, True), (30, False)])
def test_a_sentence_that_spells_out_the_title_outlives_only_mild_rework(removed, said):
    first = commit(TITLE, "Raise the mirror timeout with a deadline per net host.", 40)
    assert ("per net host" in text_of(first, commit("Polish", "", removed, removed))) is said


@pytest.mark.parametrize(("first", "said"), [(2, True), (35, False)])
def test_a_later_commit_speaks_only_if_little_came_before_it(first, said):
    text = text_of(commit("Prepare", added=first), commit(TITLE, FAULT, 40 - first))
    assert (FAULT in text) is said


def test_failing_tests_that_come_first_do_not_speak():
    first = commit("test: add mirror timeout tests", "New tests fail because hosts are slow.", 30)
    assert "fail" not in text_of(first, commit("Wait longer", added=10))


def test_a_label_is_no_sentence():
    assert "October" not in text_of(Commit(TITLE, "Mirror v3.14 -- October 7th"))


def test_the_subject_of_a_follow_up_is_no_point():
    follow_up = commit("Give each host deadline a net entry", added=5)
    assert "entry" not in text_of(commit(TITLE, added=35), follow_up)


@pytest.mark.parametrize(
    "body",
    [
        "Not sure why, but slow hosts failed.",
        "The reason is that slow hosts failed.",
        "Slow hosts failed in these cases:\n\n- behind a proxy\n- at night",
        "Slow hosts failed (as they do at night.",
        "It happens like so:\n\n    fetch()\n\nOnly slow hosts failed that way.",
    ],
)
def test_a_sentence_that_leans_on_something_unsaid_is_left_out(body):
    assert "hosts failed" not in text_of(Commit(TITLE, body))


def test_a_wrapped_subject_is_read_whole():
    start = "Make the setup script stop with a clear error if the venv already"
    commit = read_message(f"{start}\nexists\n\nIt was overwritten.")
    assert (commit.subject, commit.body) == (f"{start} exists", "It was overwritten.")
    assert read_message("Stop early\nexists").subject == "Stop early"
