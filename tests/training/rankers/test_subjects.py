import pytest

from patchexplainer.model.data.example import Example
from patchexplainer.model.training.rankers.subjects import choices
from tests.context.account.branches import TESTS, branch, code, function

COMMITS = [("Cover the pruning", TESTS), ("Evict expired entries", code(function("evict")))]


def labels(title, commits):
    example = Example("acme/app", "c0ffee", "pull", 0, title, "", branch(*commits))
    return [(features.get("side", 0), label) for features, label in choices(example)]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("fix(cache): evict entries that have expired", [(1, False), (0, True)]),
        ("Bound memory use", [(1, False), (0, False)]),
    ],
)
def test_the_merged_title_labels_the_subjects(title, expected):
    assert labels(title, COMMITS) == expected


def test_a_lone_commit_teaches_nothing():
    assert labels("Evict expired entries", COMMITS[1:]) == []
