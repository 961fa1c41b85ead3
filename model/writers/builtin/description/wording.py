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
_MOST_NOTES = 2


def can_tell(point: Point) -> bool:
    labels = (text for edit in point.edits for text in (edit.name, edit.condition) if text)
    return point.first.kind in _WORDINGS and all(map(is_shown, labels)) and bool(_words(point))


def tell(points: Iterable[Point]) -> list[str]:
    """A sentence or a few for each place, of which only the first names it."""
    groups = defaultdict(list)
    for point in (part for each in points for part in _by_note(each)):
        groups[point.places].append(point)
    return list(map(_passage, groups.values()))


def _by_note(point: Point) -> list[Point]:
    """A list of new things loses their notes, so the first that have one are told apart."""
    noted = (edit.name for edit in point.edits if explanation(Point((edit,))))
    names = list(dict.fromkeys(noted))[:_MOST_NOTES] if point.first.action == "added" else []
    parts = [[edit for edit in point.edits if edit.name == name] for name in names]
    parts.append([edit for edit in point.edits if edit.name not in names])
    return [Point(tuple(part)) for part in parts if part]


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
            by_adverb[words.adverb].append(words)
    does = ", and ".join(f"{adverb} {_deeds(deeds)}" for adverb, deeds in by_adverb.items())
    if len(first.places) > 1:
        return f"The code {'there' if first.follows else f'in {places(first)}'} {does}"
    return f"{'It' if first.follows else places(first)} {does}"


def _deeds(deeds: Sequence[Does]) -> str:
    joint = "and" if deeds[0].adverb == "now" else "or"
    by_verb = defaultdict(list)
    for deed in deeds:
        by_verb[deed.verb].append(deed.text)
    clauses = []
    for verb, texts in by_verb.items():
        clauses += [f"{verb} {series(texts, joint=joint)}"] if verb else texts
    return series(clauses, joint=joint)


def _words(point: Point) -> Does | str:
    return _WORDINGS[point.first.kind](point)
