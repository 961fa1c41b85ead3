"""The choice between a small model's drafts and the composed titles."""

from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.writers.titles.drafts import drafts
from patchexplainer.model.writers.titles.ranking import best_draft
from tests.cache_changes import CACHE, change

GUARDED = CACHE.replace("    entry =", "    if not key:\n        raise KeyError(key)\n    entry =")


def best(context, *written, confidence=-0.4):
    found = best_draft([Candidate(text, confidence) for text in written], Evidence(context))
    return found.text, found.origin


def test_a_draft_that_tells_the_main_edit_beats_one_that_does_not():
    context = change({"a.py": (CACHE, GUARDED)})
    told = "Raise KeyError for an empty key"
    assert best(context, "Fix lookup", told, "Raise KeyError for no key")[0].startswith("Raise")


def test_a_composed_title_beats_doubtful_drafts():
    found = best(change(), "Fix cache lookup", "Improve lookups", confidence=-1.5)
    assert found == ("Add `evict_expired` function", "edits")


def test_a_model_without_confidence_is_used_only_if_its_words_are_in_the_change():
    told = "Prune expired cache entries"
    assert best(change(), told, confidence=None) == (told, "model")
    assert best(change(), "Tune the garbage collector", confidence=None)[1] == "edits"


def test_a_new_test_s_name_is_a_draft():
    test = "def test_raises_for_an_empty_key():\n    assert lookup({}, '')\n"
    context = change(
        {"a.py": (CACHE, GUARDED), "tests/test_a.py": ("import a\n", f"import a\n{test}")}
    )
    found = [each.text for each in drafts([], Evidence(context)) if each.origin == "test"]
    assert found == ["Raise for an empty key"]
