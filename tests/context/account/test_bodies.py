"""How much of a commit's body is still true after later commits."""

import pytest

from patchexplainer.model.context.account.account import read_account
from tests.context.account.branches import TESTS, branch, code, function

FAULT = "Old entries were never freed, so memory ran out."
REMEDY = "Keep one deadline for each cache."
FIRST = code(function("evict", 20))


def bodies(*commits):
    return {each.text: each.body for each in read_account(branch(*commits)).statements}


@pytest.mark.parametrize(
    ("later", "body"),
    [
        (TESTS, f"{FAULT} {REMEDY}"),
        (code(function("evict", 18)), f"{FAULT} {REMEDY}"),
        (code(function("evict", 5), function("prune", 15)), FAULT),
    ],
)
def test_the_fault_outlives_rework_and_the_remedy_does_not(later, body):
    first = (f"Evict old entries\n\n{FAULT} {REMEDY}", FIRST)
    assert bodies(first, ("Address review comments", later)) == {"Evict old entries": (body,)}


def test_what_names_something_that_was_taken_back_is_left_out():
    body = (
        f"{FAULT} The new `max_age` sets the limit. It is one hour at first.\n\n"
        "There are two more settings:\n\n- `max_age` for old entries\n\n"
        f"{REMEDY}"
    )
    first = (f"Evict old entries\n\n{body}", code(function("evict", 20), "max_age = 1\n"))
    assert bodies(first, ("Address review comments", FIRST)) == {
        "Evict old entries": (FAULT, REMEDY)
    }


def test_the_body_of_a_review_round_is_not_about_the_change():
    later = ("Address review comments\n\nThe name was wrong, so rename it.", TESTS)
    assert bodies((f"wip\n\n{FAULT}", FIRST), later) == {"": (FAULT,)}
