"""Where points become sentences. Nothing before this step knows any English."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from patchexplainer.model.writers.builtin.description import behaviour, things
from patchexplainer.model.writers.builtin.description.behaviour import Does
from patchexplainer.model.writers.builtin.description.phrases import (
    explanation,
    is_shown,
    places,
    series,
)
from patchexplainer.model.writers.builtin.description.points import Point

_WORDINGS = things.WORDINGS | behaviour.WORDINGS


def can_tell(point: Point) -> bool:
    labels = (text for edit in point.edits for text in (edit.name, edit.condition) if text)
    return point.first.kind in _WORDINGS and all(map(is_shown, labels)) and bool(_words(point))


def tell(points: Iterable[Point]) -> list[str]:
    """A sentence or a few for each place, of which only the first names it."""
    groups = defaultdict(list)
    for point in points:
        groups[point.places].append(point)
    return list(map(_passage, groups.values()))


def _passage(points: Sequence[Point]) -> str:
    """What the code in one place does is one sentence, unless a part has a note to go with it."""
    joined = [p for p in points if isinstance(_words(p), Does) and not explanation(p)]
    sentences: list[str] = []
    for point in (p for p in points if p not in joined[1:]):
        placed = replace(point, follows=bool(sentences))
        words = _words(placed)
        if isinstance(words, Does):
            words = _behaviour(placed, joined if point in joined else [point])
        sentences.append(f"{words}{explanation(point)}.")
    return " ".join(sentences)


def _behaviour(first: Point, points: Iterable[Point]) -> str:
    by_adverb = defaultdict(list)
    for words in map(_words, points):
        if isinstance(words, Does):
            by_adverb[words.adverb].append(words.text)
    does = ", and ".join(f"{adverb} {series(texts)}" for adverb, texts in by_adverb.items())
    if len(first.places) > 1:
        return f"The code {'there' if first.follows else f'in {places(first)}'} {does}"
    return f"{'It' if first.follows else places(first)} {does}"


def _words(point: Point) -> Does | str:
    return _WORDINGS[point.first.kind](point)
