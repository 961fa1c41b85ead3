"""Scopes and types, from the titles that earlier changes to the same paths had."""

from dataclasses import replace

import pytest

from patchexplainer.model.context.style.history import choose_history
from patchexplainer.model.context.style.scopes import likely_scopes, scope_of
from patchexplainer.model.context.style.types import likely_types
from patchexplainer.model.data.example import Example
from patchexplainer.model.records import Past, PastChange, PathHistory
from patchexplainer.model.training.rankers import scopes, types
from tests.cache_changes import ADDS_EVICT, CACHE, EVICT, change

TOPICS = ["retry uploads", "close idle sockets", "log slow queries", "trim names"]
LARGE, SMALL = (CACHE, CACHE + EVICT * 20), (CACHE, CACHE.replace("get", "pop"))


def with_past(files, prefixes):
    """`prefixes` gives each path the one that all its earlier titles had."""
    lists = [tuple(PastChange(p + topic, "a") for topic in TOPICS) for p in prefixes.values()]
    past = Past(by_path=tuple(lists), recent=sum(lists, ()))
    return replace(change(files), history=choose_history(past, list(prefixes)))


@pytest.mark.parametrize(
    ("prefix", "scope"),
    [("fix(a/b)!: ", "a/b"), ("fix: ", ""), ("net: ", "net"), ("[Net] ", "Net"), ("AB-12: ", "")],
)
def test_every_form_has_its_scope(prefix, scope):
    assert scope_of(prefix) == scope


def test_history_keeps_the_prefixes_of_each_path():
    context = with_past(ADDS_EVICT, {"store/cache.py": "fix(db): "})
    assert context.history.paths == (PathHistory("store/cache.py", ("fix(db): ",) * 4),)


def test_a_scope_is_learned_though_no_path_spells_it():
    best = likely_scopes(with_past(ADDS_EVICT, {"store/cache.py": "fix(db): "}))[0]
    assert (best.name, best.chance > 0.5) == ("db", True)


@pytest.mark.parametrize(("web", "store", "scope"), [(LARGE, SMALL, "web"), (SMALL, LARGE, "db")])
def test_the_part_that_is_barely_touched_does_not_give_the_scope(web, store, scope):
    files = {"web/view.py": web, "store/cache.py": store}
    context = with_past(files, {"web/view.py": "fix(web): ", "store/cache.py": "fix(db): "})
    assert likely_scopes(context)[0].name == scope


def test_a_name_that_only_the_path_has_is_doubtful():
    assert 0 < likely_scopes(change())[0].chance < 0.5


@pytest.mark.parametrize(
    ("files", "text", "expected"),
    [
        (ADDS_EVICT, "add eviction", "feat"),
        ({"a.py": SMALL}, "handle missing keys", "fix"),
        ({"docs/a.md": ("a\n", "b\n")}, "add eviction", "docs"),
        ({"tests/test_a.py": SMALL}, "add a case for eviction", "test"),
    ],
)
def test_the_type_follows_the_files_and_the_text(files, text, expected):
    chances = likely_types(change(files), text)
    assert max(chances, key=chances.get) == expected


@pytest.mark.parametrize(("ranker", "unlabelled"), [(scopes, "feat: evict"), (types, "db: evict")])
def test_a_merged_title_labels_one_candidate_or_none(ranker, unlabelled):
    context = with_past(ADDS_EVICT, {"store/cache.py": "fix(db): "})
    example = Example("a/b", "0" * 40, "commit", 0, "feat(db): evict", "", context)
    assert [label for _, label in ranker.choices(example)].count(True) == 1
    assert ranker.choices(replace(example, title=unlabelled)) == []
