"""Edits that one sentence can tell: several of a kind in one place, or one made in several."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from patchexplainer.model.records import Edit

_LISTED = ("file", "definition", "entry", "setting", "schema", "section")
_WORTH_OF_REPEATS = 0.2


@dataclass(frozen=True, slots=True)
class Point:
    edits: tuple[Edit, ...]  # the heaviest first
    follows: bool = False  # the sentence before it has named its place

    @property
    def first(self) -> Edit:
        return self.edits[0]

    @property
    def weight(self) -> float:
        return sum(edit.weight for edit in self.edits)

    @property
    def rank(self) -> float:
        """Its weight, but one edit does not become the main one by being made in many places."""
        heaviest = {(edit.name, edit.old, edit.new): edit.weight for edit in reversed(self.edits)}
        once = sum(heaviest.values())
        return once + _WORTH_OF_REPEATS * (self.weight - once)

    @property
    def size(self) -> int:
        return sum(edit.size for edit in self.edits)

    @property
    def places(self) -> frozenset[tuple[str, str]]:
        return frozenset((edit.path, edit.owner) for edit in self.edits)


def gather(edits: Iterable[Edit]) -> list[Point]:
    """The heaviest first."""
    in_one_place = _merged((Point((edit,)) for edit in edits), _place_and_kind)
    return sorted(_merged(in_one_place, _content), key=lambda point: -point.rank)


def _merged(points: Iterable[Point], key: Callable[[Point], Hashable]) -> list[Point]:
    groups: dict[Hashable, list[Edit]] = defaultdict(list)
    for point in points:
        groups[key(point)] += point.edits
    return [Point(tuple(sorted(edits, key=lambda e: -e.weight))) for edits in groups.values()]


def _kind(edit: Edit) -> Hashable:
    return edit.kind, edit.action, edit.what, edit.condition, edit.breaking


def _place_and_kind(point: Point) -> Hashable:
    edit = point.first
    if edit.kind in ("dependency", "test", "file", "upkeep"):
        return _kind(edit)
    if edit.kind == "definition" and edit.action in ("moved", "changed"):
        return _kind(edit), edit.old, edit.new
    if edit.kind in _LISTED and edit.action in ("added", "removed"):
        holder = edit.name if edit.kind == "entry" else ""
        return _kind(edit), edit.path, edit.owner, holder
    return edit


def _content(point: Point) -> Hashable:
    """What is done, wherever it is done. An entry's name is only the list that holds it."""
    forms = ((e.name * (e.kind != "entry"), e.old, e.new) for e in point.edits)
    is_unread = point.first.kind == "other"
    return point if is_unread else (_kind(point.first), frozenset(forms))
