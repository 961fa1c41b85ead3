"""A logistic regression over named features. `benchmarks/fit_rankers.py` writes the weights."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

WEIGHTS = Path(__file__).with_name("weights")

Features = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Ranker:
    """Scoring needs no scikit-learn, which takes a second to import."""

    intercept: float
    weights: Mapping[str, float]

    def chance(self, features: Features) -> float:
        score = sum(self.weights.get(name, 0) * value for name, value in features.items())
        return (1 + math.tanh((self.intercept + score) / 2)) / 2


def mean(values: Iterable[float]) -> float:
    """For a feature, so 0 where there are none. Of flags, it is the share that is set."""
    found = list(values)
    return sum(found) / len(found) if found else 0.0


@cache
def shipped(name: str) -> Ranker:
    return Ranker(**json.loads((WEIGHTS / f"{name}.json").read_bytes()))
