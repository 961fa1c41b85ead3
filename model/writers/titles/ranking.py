"""Chooses among drafts by the chances that each is good and that it is wrong.

`benchmarks/fit_drafts.py` fits the two rankers to labelled drafts.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.claims.evidence import Evidence
from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.context.edits.weighing import edit_stems
from patchexplainer.model.context.ranker import Features, Ranker, mean, shipped
from patchexplainer.model.records import Edit, Role
from patchexplainer.model.text import vocabulary
from patchexplainer.model.text.words import stems
from patchexplainer.model.writers.titles.drafts import Draft, drafts

COST_OF_WRONG = 1.0  # in good titles; a weak one is worth nothing
# The model was trained on most of the labelled changes' repositories, and does worse on others.
_UNSEEN_DISCOUNT = 0.3

_WEIGHED_EDITS = 30
# What comes or goes as a whole is a change in itself. A call or a condition is only a means.
_WHOLE_THINGS = ("file", "definition", "parameter", "setting", "dependency", "schema", "section")


def best_draft(candidates: Sequence[Candidate], evidence: Evidence) -> Draft:
    found = drafts(candidates, evidence)
    # The rankers know the built-in model. One that gives no confidence answers to the rules alone.
    unrated = [draft for draft in found if draft.origin == "model" and draft.confidence is None]
    if grounded := [draft for draft in unrated if _is_grounded(draft.text, evidence)]:
        return grounded[0]
    good, wrong = shipped("good_titles"), shipped("wrong_titles")
    return max(
        (draft for draft in found if draft not in unrated),
        key=lambda draft: worth(draft_features(draft, candidates, evidence), good, wrong),
    )


def worth(features: Features, good: Ranker, wrong: Ranker, cost: float = COST_OF_WRONG) -> float:
    discount = _UNSEEN_DISCOUNT * features.get("written", 0)
    return good.chance(features) - cost * wrong.chance(features) - discount


def draft_features(draft: Draft, candidates: Sequence[Candidate], evidence: Evidence) -> Features:
    """Each is about 0 to 1. `candidates` are all that the model wrote."""
    if draft.origin == "place":
        return {"place": 1.0}
    rivals = [set(stems(split_title(each.text)[1])) for each in candidates]
    backing = [mean(word in rival for rival in rivals) for word in vocabulary.content(draft.text)]
    edits = evidence.context.edits[:_WEIGHED_EDITS]
    shared = {
        "agreed by the model": mean(backing),
        "names the main edit": _main_edit_named(draft.text, edits),
        "size": min(math.log1p(sum(edit.size for edit in edits)) / 5, 1.2),
    }
    if draft.origin == "edits":
        return shared | _of_a_composed(draft)
    return shared | _of_a_written(draft, edits, evidence)


def _of_a_composed(draft: Draft) -> dict[str, float]:
    return {
        "composed": 1.0,
        "weight composed from": sum(edit.weight for edit in draft.edits),
        "composed from whole things": draft.edits[0].kind in _WHOLE_THINGS,
    }


def _of_a_written(draft: Draft, edits: Sequence[Edit], evidence: Evidence) -> dict[str, float]:
    about, verb = vocabulary.content(draft.text), vocabulary.opening_verb(draft.text)
    lines = [set(stems(line)) for line in evidence.added.text.splitlines()[:400]]
    apart = sum(not any({a, b} <= line for line in lines) for a, b in pairwise(about))
    sign = (verb in vocabulary.ADDS | vocabulary.ALLOWS) - (verb in vocabulary.REMOVES)
    growth = sum(e.weight * ((e.action == "added") - (e.action == "removed")) for e in edits)
    return {
        "written": 1.0,
        "confidence": math.exp(draft.confidence or 0),
        "words that come or go": mean(evidence.gain(word) != 0 for word in about),
        "words from different lines": min(apart, 4) / 4,
        "verb goes the edits' way": sign * growth,
        "opens with a verb": verb in vocabulary.VERBS,
        "vague verb": verb in vocabulary.VAGUE,
        "claims a fix": verb in vocabulary.FIXES,
        "terse": len(about) <= 1,
        "telling words": min(sum(map(evidence.has_stem, set(about))), 5) / 4,
        "about tests only": "test" in stems(draft.text) and not _leads(evidence, "test"),
    }


def _leads(evidence: Evidence, role: Role) -> bool:
    return any(file.role == role for file in evidence.context.files[:1])


def _main_edit_named(text: str, edits: Sequence[Edit]) -> float:
    """1 if the text has two words of the heaviest edit, and less for one word or a lighter edit."""
    about = set(vocabulary.content(text))
    needed = min(len(about), 2) or 1
    heaviest = max((edit.weight for edit in edits), default=0) or 1
    named = (e.weight / heaviest * min(len(about & edit_stems(e)) / needed, 1) for e in edits)
    return max(named, default=0)


def _is_grounded(text: str, evidence: Evidence) -> bool:
    """Whether the change or its author has at least two in three of a text's telling words."""
    return mean(map(evidence.has_stem, vocabulary.content(text))) >= 2 / 3
