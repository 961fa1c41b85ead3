"""Chooses among drafts by the odds that each is wrong, weak or good.

The odds come from a logistic regression that `benchmarks/fit_checker.py` fits to labelled titles.
"""

import json
import math
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.context.account.title_parts import split_title
from patchexplainer.model.titles.checks import fault, is_grounded
from patchexplainer.model.titles.evidence import Evidence
from patchexplainer.model.titles.from_facts import fact_titles
from patchexplainer.model.titles.signals import Draft, signals

WEIGHTS = Path(__file__).with_name("checker.json")
Weights = Mapping[str, Mapping[str, float]]  # by label, then by signal; "" is the intercept

# A wrong title costs this many good ones; a weak one is worth nothing.
COST_OF_WRONG = 1.5


def drafts(candidates: Sequence[Candidate], evidence: Evidence) -> list[Draft]:
    """The model's titles that break no rule, then those composed from facts."""
    found: dict[str, Draft] = {}
    for candidate in candidates:
        prefix, text = split_title(candidate.text)
        if candidate.complete and not fault(text, evidence):
            key = text.lower().replace("`", "").removesuffix(".")
            found.setdefault(key, Draft(text, prefix, candidate.confidence))
    composed = fact_titles(evidence.context)
    return [*found.values(), *(Draft(c.text, composed=True, whole=c.whole) for c in composed)]


def best_draft(candidates: Sequence[Candidate], evidence: Evidence) -> Draft:
    rivals = [split_title(candidate.text)[1] for candidate in candidates]
    found = drafts(candidates, evidence)
    # The odds are fitted to the default model. One that gives no confidence answers to the rules.
    for draft in found:
        if draft.confidence is None and not draft.composed and is_grounded(draft.text, evidence):
            return draft
    found = [draft for draft in found if draft.composed or draft.confidence is not None]
    return max(found, key=lambda draft: worth(signals(draft, rivals, evidence), _weights()))


def worth(values: Mapping[str, float], weights: Weights, cost: float = COST_OF_WRONG) -> float:
    odds = {
        label: math.exp(own[""] + sum(own.get(name, 0) * value for name, value in values.items()))
        for label, own in weights.items()
    }
    return (odds["good"] - cost * odds["wrong"]) / sum(odds.values())


@cache
def _weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS.read_bytes())
    return weights
