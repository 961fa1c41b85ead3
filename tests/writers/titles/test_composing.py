"""Titles composed from the edits of real changes."""

from dataclasses import replace
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from patchexplainer.model.records import Action, Edit, EditKind
from patchexplainer.model.writers.titles.composing import composed_titles
from tests.cache_changes import ADDS_EVICT, CACHE, REMOVES_EVICT, change

CHART = "apiVersion: v2\nname: shop\nversion: 1.0.{}\n"
DOCUMENTED = '\n\ndef purge(cache):\n    """Removes expired entries."""\n    cache.clear()\n'


def edited(old, new):
    return {"a.py": (CACHE, CACHE.replace(old, new))}


def before_the_lookup(code):
    return edited("    entry =", f"{code}\n    entry =")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (ADDS_EVICT, "Add `evict_expired` function"),
        (REMOVES_EVICT, "Remove `evict_expired` function"),
        ({"a.py": (CACHE, CACHE + DOCUMENTED)}, "Add `purge` to remove expired entries"),
        (edited("lookup", "find"), "Rename `lookup` to `find`"),
        (edited("get", "pop"), "Use `cache.pop` instead of `cache.get` in `lookup`"),
        (edited("key):", "key, default):"), "Add `default` parameter to `lookup`"),
        (edited("get(key)", "get(key, None)"), "Pass `None` to `cache.get` in `lookup`"),
        (before_the_lookup("    cache.touch(key)"), "Call `cache.touch` in `lookup`"),
        (
            before_the_lookup("    if not key:\n        raise KeyError(key)"),
            "Raise `KeyError` in `lookup` if `not key`",
        ),
        (
            {"ci.yml": ("os: macos-13\n", "os: macos-15\n")},
            "Change `os` from macos-13 to macos-15 in `ci.yml`",
        ),
        ({"a.toml": ("a = 1\n", "a = 1\nstrict = true\n")}, "Set `strict` to `true`"),
        ({"a.md": ("Text\n", "Text\n\n## Limits\n\nNone.\n")}, 'Add "Limits" section to `a.md`'),
        ({"README.md": ("We recieve mail.\n", "We receive mail.\n")}, "Fix typo in README"),
        ({"requirements.txt": ("httpx==0.26\n", "httpx==0.27\n")}, "Update `httpx` to 0.27"),
        ({"docs/intro.md": ("Hello\n", None)}, "Remove `intro.md`"),
    ],
)
def test_the_main_edit_is_told(files, expected):
    assert composed_titles(change(files))[0].text == expected


def test_a_package_s_own_version_is_not_the_change():
    files = {
        "shop/Chart.yaml": (CHART.format(0), CHART.format(1)),
        "shop/values.yaml": ("replicas: 1\n", "replicas: 1\npodLabels: {}\n"),
    }
    texts = [each.text for each in composed_titles(change(files))]
    assert texts[:-1] == ["Add `podLabels` value"]


def test_a_comment_does_not_stand_for_a_change_to_code():
    files = before_the_lookup("    # Recent keys stay longer.\n    # So touch it.\n    touch(key)")
    texts = [each.text for each in composed_titles(change(files))]
    assert texts == ["Call `touch` in `lookup`", "Update `lookup` in `a.py`"]


def test_a_new_file_is_not_called_updated():
    last = composed_titles(change({"store/new.py": (None, "print(1)\n")}))[-1]
    assert (last.text, last.edits) == ("Add `new.py`", ())


FIELD = st.sampled_from(["", "x", "a.b", "`", "[REDACTED]", "1.2.3", "long " * 30])
EDITS = st.builds(
    Edit,
    kind=st.sampled_from(get_args(EditKind)),
    action=st.sampled_from(get_args(Action)),
    path=st.just("store/cache.py"),
    **dict.fromkeys(("name", "what", "owner", "old", "new", "condition", "note"), FIELD),
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(EDITS, max_size=3))
def test_any_edits_give_a_short_title_without_gaps_or_secrets(edits):
    titles = composed_titles(replace(change(), edits=tuple(edits)))
    assert titles
    for text in (each.text for each in titles):
        assert len(text) <= 90
        assert text.count("`") % 2 == 0
        assert "``" not in text
        assert "REDACTED" not in text
