"""Fits a ranker to candidates that merged history has labelled."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from patchexplainer.model.context.ranker import Features, Ranker

# The candidates of one change, each with whether its merged title and body bear it out.
Choice = Sequence[tuple[Features, bool]]

_FEWEST_CHANGES = 20  # a rarer feature would only memorise them


def fit(choices: Sequence[Choice]) -> Ranker:
    labels = [label for choice in choices for _, label in choice]
    names = DictVectorizer()
    rows = names.fit_transform(common_features(choices, _FEWEST_CHANGES))
    model = LogisticRegression(max_iter=1000).fit(rows, labels, shares(choices))
    weights = zip(names.feature_names_, model.coef_[0].round(3).tolist(), strict=True)
    return Ranker(round(float(model.intercept_[0]), 3), dict(weights))


def common_features(choices: Sequence[Choice], fewest: int) -> Iterator[Features]:
    """Each candidate's features, without those that fewer changes have."""
    seen = Counter(name for choice in choices for name in {n for f, _ in choice for n in f})
    for choice in choices:
        for features, _ in choice:
            yield {name: value for name, value in features.items() if seen[name] >= fewest}


def shares(choices: Sequence[Choice]) -> list[float]:
    """Each candidate's, so that a change counts the same however many it has."""
    return [1 / len(choice) for choice in choices for _ in choice]


def is_hit(ranker: Ranker, choice: Choice) -> bool:
    """Whether the ranker puts a right candidate first."""
    return max(choice, key=lambda each: ranker.score(each[0]))[1]


def hits(ranker: Ranker, choices: Sequence[Choice]) -> int:
    return sum(is_hit(ranker, choice) for choice in choices)


def save(ranker: Ranker, path: Path) -> None:
    path.write_text(json.dumps(asdict(ranker), indent=1) + "\n", encoding="utf-8")
