"""Moves the shipped rankers towards one organisation's history, as far as that bears out."""

import heapq
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.feature_extraction import DictVectorizer

from patchexplainer.model.adapters.comparison import Measure
from patchexplainer.model.context.ranker import Ranker, Rankers, shipped
from patchexplainer.model.data.example import Example
from patchexplainer.model.evaluation.scores import Values
from patchexplainer.model.training.held_out import Division
from patchexplainer.model.training.measures import measure
from patchexplainer.model.training.rankers import edits, types
from patchexplainer.model.training.rankers.fitting import Choice, common_features, is_hit, shares

# Refitting the rankers of commit subjects and of scopes showed no clear gain on held-out changes.
_LABELLERS: dict[str, Callable[[Example], Choice]] = {
    "edits": edits.choices,
    "types": types.choices,
}
_MOST_CHANGES = 10_000  # the newest; their features are all held in memory
_FEWEST_CHANGES = 5  # that have a feature, for its weight to move
_PULL = 3.0  # towards the shipped weights
_RESOLUTION = 5.0  # percentage points
_INTERCEPT = ""


@dataclass(frozen=True, slots=True)
class Refitted:
    kept: Rankers  # those that are no worse on the held-out changes than the ones in use
    measures: dict[str, Measure]
    changes: int  # that they learned from
    repositories: frozenset[str]
    private: bool


def refit_rankers(division: Division, in_use: Rankers) -> Refitted:
    """A ranker that no change labels, as in a history without types, is left out."""
    oldest = min(heapq.nlargest(_MOST_CHANGES, (e.time for e in division.training())), default=0)
    choices: dict[str, list[Choice]] = {name: [] for name in _LABELLERS}
    seen = []
    for example in division.training():
        if example.time >= oldest:
            seen.append((example.repository, example.private))
            for name, found in choices.items():
                found += _labelled(name, [example])
    kept, measures = {}, {}
    for name, found in choices.items():
        if found:
            old, new = in_use.get(name) or shipped(name), refit(shipped(name), found)
            tests = _labelled(name, division.held_out)
            before, after = (100.0 * np.array([is_hit(r, t) for t in tests]) for r in (old, new))
            measures[name] = measure(before, after, _RESOLUTION, len(division.held_out))
            if measures[name].interval and after.sum() >= before.sum():
                kept[name] = new
    repositories = frozenset(name for name, _ in seen)
    return Refitted(kept, measures, len(seen), repositories, any(private for _, private in seen))


def refit(start: Ranker, choices: Sequence[Choice]) -> Ranker:
    """A logistic regression that is penalised for leaving `start`, and not for leaving zero."""
    candidates = [candidate for choice in choices for candidate in choice]
    scores = np.array([start.score(features) for features, _ in candidates])
    labels, worth = np.array([label for _, label in candidates]), np.array(shares(choices))
    names = DictVectorizer()
    rows = common_features(choices, _FEWEST_CHANGES)
    matrix = names.fit_transform({_INTERCEPT: 1.0, **row} for row in rows)

    def loss(moves: Values) -> tuple[float, Values]:
        moved = scores + matrix @ moves
        misfit = worth @ (np.logaddexp(0, moved) - labels * moved)
        slope = matrix.T @ (worth * (expit(moved) - labels))
        return misfit + _PULL * moves @ moves / 2, slope + _PULL * moves

    found = minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B")
    weights = {_INTERCEPT: start.intercept, **start.weights}
    for name, move in zip(names.feature_names_, found.x.tolist(), strict=True):
        weights[name] = round(weights.get(name, 0) + move, 3)
    return Ranker(weights.pop(_INTERCEPT), weights)


def _labelled(name: str, examples: Iterable[Example]) -> list[Choice]:
    return [choice for example in examples if (choice := _LABELLERS[name](example))]
