"""Which labels a repository would give a pull request, learned from its merged ones.

Each pull request is scored by a ridge regression that is fitted to those before it. So the history
also shows how often a score like today's was right, label by label, and that decides what is
offered.
"""

import math
import sys
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from posixpath import splitext

import numpy as np
from numpy.typing import NDArray

from patchexplainer.model.context.account.title_parts import split_prefixes
from patchexplainer.model.context.diff.roles import role_of
from patchexplainer.model.context.style.label_uses import LabelUses, clash, describing
from patchexplainer.model.records import FileChange
from patchexplainer.model.text.words import stems

HISTORY = 400  # merged pull requests
MOST_PATHS = 100  # of each

_MOST_GUESSES = 5
_MOST_PLACES = 40
_LONGEST_NAME = 100
_FOLDER_DEPTH = 3
_RIDGE = 1.0
_LEAST_SCORE = 0.65
_LEAST_PRECISION = 0.8
_ERRORS = 1.28  # standard errors, for a bound that holds nine times in ten

_Numbers = NDArray[np.float64]
Traits = tuple[tuple[str, ...], ...]


@dataclass(frozen=True, slots=True)
class Labelled:
    """A merged pull request."""

    traits: Traits
    labels: frozenset[str]
    uses: LabelUses = LabelUses()


@dataclass(frozen=True, slots=True)
class Guess:
    """A label, with its record on the earlier pull requests that scored for it as this one does."""

    label: str
    right: int
    tried: int


def traits_of(title: str, paths: Sequence[str]) -> Traits:
    """In groups that weigh the same, so that many files do not drown a title."""
    prefix, text = split_prefixes(title)
    paths = paths[:MOST_PATHS]
    roles = sorted({role_of(FileChange(path, "modified"), "") for path in paths})
    places = Counter(place for path in paths for place in _places(path))
    groups = (
        (stems(prefix) or stems(text))[:1],  # the type, or else the verb
        stems(title),
        [" ".join(roles), *(f"some {role}" for role in roles)],
        [place for place, _ in places.most_common(_MOST_PLACES)],
    )
    return tuple(
        tuple(sys.intern(name[:_LONGEST_NAME]) for name in dict.fromkeys(group)) for group in groups
    )


def _places(path: str) -> list[str]:
    parts = path.split("/")
    folders = ("/".join(parts[:end]) for end in range(1, len(parts))[:_FOLDER_DEPTH])
    return [*folders, path, f"*{splitext(path)[1]}"]


def guess_labels(
    history: Sequence[Labelled],
    traits: Traits,
    present: Collection[str] = (),
    barred: Collection[str] = (),
) -> list[Guess]:
    """What is likely right beside the `present` labels, surest first. `history` is oldest first."""
    merged = [each.labels for each in history]
    names = sorted(describing(merged, [each.uses for each in history]) - {*present, *barred})
    if not names:
        return []
    truth = np.array([[name in labels for name in names] for labels in merged], dtype=float)
    scores = _replay([*(each.traits for each in history), traits], truth)
    guesses: list[Guess] = []
    for column in np.argsort(-scores[-1], kind="stable"):
        guess = _calibrate(names[column], scores[-1, column], scores[:-1, column], truth[:, column])
        others = (*present, *(each.label for each in guesses))
        if guess and not any(clash(guess.label, other, merged) for other in others):
            guesses.append(guess)
    return guesses[:_MOST_GUESSES]


def _replay(traits: Sequence[Traits], truth: _Numbers) -> _Numbers:
    """Each row's scores from the rows above it alone. The last row has no truth.

    Below its diagonal, the Cholesky factor of the kernel matrix holds all these fits at once.
    """
    kernel = 1 + sum(_cosines(group) for group in zip(*traits, strict=True))
    factor = np.linalg.cholesky(kernel + _RIDGE * np.eye(len(traits)))
    surprises = np.linalg.solve(factor[:-1, :-1], truth)
    return np.tril(factor, -1)[:, :-1] @ surprises


def _cosines(rows: Sequence[tuple[str, ...]]) -> _Numbers:
    counts = Counter(name for row in rows for name in row)
    shared = (name for name, count in counts.items() if count > 1)
    columns = {name: column for column, name in enumerate(shared)}
    vectors = np.zeros((len(rows), len(columns)))
    for vector, row in zip(vectors, rows, strict=True):
        vector[[columns[name] for name in row if name in columns]] = max(len(row), 1) ** -0.5
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, 1)
    return cosines


def _calibrate(label: str, score: float, earlier: _Numbers, truth: _Numbers) -> Guess | None:
    """The label is offered if some cut-off that `score` passes has been precise enough."""
    order = np.argsort(-earlier, kind="stable")[: np.count_nonzero(earlier >= _LEAST_SCORE)]
    rights = np.cumsum(truth[order])
    for tried in range(len(order), 0, -1):
        right = int(rights[tried - 1])
        if earlier[order[tried - 1]] <= score and _lower_bound(right, tried) >= _LEAST_PRECISION:
            return Guess(label, right, tried)
    return None


def _lower_bound(right: int, tried: int) -> float:
    """Wilson's, on a share."""
    margin = _ERRORS * math.sqrt(right * (tried - right) / tried + _ERRORS**2 / 4)
    return (right + _ERRORS**2 / 2 - margin) / (tried + _ERRORS**2)
