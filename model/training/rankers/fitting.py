"""Fits a ranker to candidates that merged history has labelled."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from patchexplainer.model.context.ranker import Features, Ranker

# The candidates of one change, each with whether its merged title and body bear it out.
Choice = Sequence[tuple[Features, bool]]

_FEWEST_CHANGES = 20  # a rarer feature would only memorise them


def fit(choices: Sequence[Choice]) -> Ranker:
    """Each change counts the same, however many candidates it has."""
    seen = Counter(name for choice in choices for name in {n for f, _ in choice for n in f})
    rows = [
        {name: value for name, value in features.items() if seen[name] >= _FEWEST_CHANGES}
        for choice in choices
        for features, _ in choice
    ]
    labels = [label for choice in choices for _, label in choice]
    shares = [1 / len(choice) for choice in choices for _ in choice]
    names = DictVectorizer()
    model = LogisticRegression(max_iter=1000).fit(names.fit_transform(rows), labels, shares)
    weights = zip(names.feature_names_, model.coef_[0].round(3).tolist(), strict=True)
    return Ranker(round(float(model.intercept_[0]), 3), dict(weights))


def hits(ranker: Ranker, choices: Sequence[Choice]) -> int:
    """In how many changes the ranker puts a right candidate first."""
    return sum(max(choice, key=lambda each: ranker.chance(each[0]))[1] for choice in choices)


def save(ranker: Ranker, path: Path) -> None:
    path.write_text(json.dumps(asdict(ranker), indent=1) + "\n", encoding="utf-8")
