"""A logistic regression over named features. `benchmarks/fit_rankers.py` writes the weights."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from patchexplainer.model.records import Context

WEIGHTS = Path(__file__).with_name("weights")

Features = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Ranker:
    """Scoring needs no scikit-learn, which takes a second to import."""

    intercept: float
    weights: Mapping[str, float]

    def score(self, features: Features) -> float:
        """The logarithm of the odds."""
        return self.intercept + sum(self.weights.get(n, 0) * value for n, value in features.items())

    def chance(self, features: Features) -> float:
        return (1 + math.tanh(self.score(features) / 2)) / 2


Rankers = Mapping[str, Ranker]  # by the name of the shipped one that each stands in for


@dataclass(frozen=True, slots=True)
class RankedContext(Context):
    """A change with its organisation's rankers, so that threads can serve several at once."""

    rankers: Rankers = field(default_factory=dict, hash=False, repr=False)


def ranker_for(context: Context, name: str) -> Ranker:
    own = context.rankers if isinstance(context, RankedContext) else {}
    return own.get(name) or shipped(name)


def mean(values: Iterable[float]) -> float:
    """For a feature, so 0 where there are none. Of flags, it is the share that is set."""
    found = list(values)
    return sum(found) / len(found) if found else 0.0


@cache
def shipped(name: str) -> Ranker:
    return Ranker(**json.loads((WEIGHTS / f"{name}.json").read_bytes()))
