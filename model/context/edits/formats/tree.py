"""The neutral tree that keyed formats are read into, and the comparison of two such trees."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel

from patchexplainer.model.context.edits.formats.texts import LONGEST_QUOTE, short, unquoted
from patchexplainer.model.context.syntax.budget import Budget

MAX_DEPTH = 80
MAX_PAIRS = 2_500  # of unmatched siblings that are compared for likeness
_NAMING_KEYS = ("name", "id", "alert", "record", "job_name", "key", "uses", "repo", "path")

Shape = Literal["scalar", "map", "list"]


class Guard(NamedTuple):
    """A branch or loop around entries."""

    keyword: str  # "if", "with", "else", "range" and so on
    condition: str
    lines: list[int]  # where it opens and closes


class Entry(NamedTuple):
    """A key with its value, or an item of a list. A tuple, as a file has thousands of them."""

    key: str  # empty for an item
    first: int
    last: int
    shape: Shape
    value: str  # as the file spells it; for a branch, any text that wraps its children
    children: Sequence["Entry"]
    content: int  # equal for entries that mean the same, whatever their keys and layout
    noun: str = ""  # where the syntax tells what it is
    guards: tuple[Guard, ...] = ()  # those between it and its parent

    def get(self, key: str) -> "Entry | None":
        return next((child for child in self.children if child.key == key), None)

    def text(self, key: str) -> str:
        child = self.get(key)
        return unquoted(child.value) if child else ""

    @property
    def conditions(self) -> tuple[tuple[str, str], ...]:
        return tuple(guard[:2] for guard in self.guards) if self.guards else ()

    @property
    def label(self) -> str:
        """What an item of a list is known by."""
        if metadata := self.get("metadata"):
            return metadata.text("name")
        return next(filter(None, map(self.text, _NAMING_KEYS)), "")


def leaf(key: str, first: int, last: int, value: str, meaning: Hashable = None) -> Entry:
    return Entry(key, first, last, "scalar", value, (), hash(meaning or value))


def branch(key: str, first: int, last: int, shape: Shape, children: Sequence[Entry]) -> Entry:
    content = hash((shape, *[(each.key, each.content, each.conditions) for each in children]))
    return Entry(key, first, last, shape, "", children, content)


def spelled(entry: Entry | None, between: str = ": ") -> str:
    """An entry's value on one line, or nothing if it is long."""
    if entry is None or entry.shape == "scalar":
        return short(entry.value) if entry else ""
    if entry.value or entry.last - entry.first > 8 or len(entry.children) > LONGEST_QUOTE // 4:
        return ""
    values = [spelled(child, between) for child in entry.children]
    if not all(values) or any(child.guards for child in entry.children):
        return ""
    if [child.noun for child in entry.children] == ["output"]:
        return values[0]
    keys = (child.key and child.key + between for child in entry.children)
    inside = ", ".join(key + value for key, value in zip(keys, values, strict=True))
    return short(f"[{inside}]" if entry.shape == "list" else f"{{{inside}}}")


@dataclass(frozen=True, slots=True)
class Difference:
    """An entry that only one tree has, or one that differs between them."""

    how: Literal["added", "removed", "changed", "renamed", "reordered", "guarded"]
    parents: tuple[Entry, ...]  # from the root, in the new tree
    old: Entry | None
    new: Entry | None
    old_parent: Entry | None = None  # of an entry that is added or removed

    @property
    def entry(self) -> Entry:
        entry = self.new or self.old
        assert entry
        return entry

    @property
    def trail(self) -> tuple[Entry, ...]:
        return (*self.parents, self.entry)


def differences(
    old: Entry, new: Entry, budget: Budget, parents: tuple[Entry, ...] = ()
) -> Iterator[Difference]:
    """A subtree that comes or goes is one difference, and equal subtrees are not entered."""
    budget.check()
    if old.content == new.content:
        return
    is_alike = (old.shape, old.value) == (new.shape, new.value) and new.shape != "scalar"
    if parents and not (is_alike and (new.noun or (old.children and new.children))):
        yield Difference("changed", parents, old, new)
        return
    parents = (*parents, new)
    matched = _Matching(old.children, new.children, budget).pairs
    displaced = _displaced(matched) if new.shape == "list" else set()
    for place, after in enumerate(new.children):
        if place not in matched:
            yield Difference("added", parents, None, after, old)
            continue
        before = old.children[matched[place]]
        if before.key != after.key:
            yield Difference("renamed", parents, before, after)
        if before.conditions != after.conditions:
            yield Difference("guarded", parents, before, after)
        if before.content != after.content:
            yield from differences(before, after, budget, parents)
        if place in displaced:
            yield Difference("reordered", parents, before, after)
    kept = set(matched.values())
    for place, before in enumerate(old.children):
        if place not in kept:
            yield Difference("removed", parents, before, None, old)


def _displaced(matched: dict[int, int]) -> set[int]:
    places = sorted(matched)
    order = [matched[place] for place in places]
    return {
        place for place, was, due in zip(places, order, sorted(order), strict=True) if was != due
    }


class _Matching:
    """Which old sibling each new one is, by place. The surest evidence goes first."""

    def __init__(self, old: Sequence[Entry], new: Sequence[Entry], budget: Budget) -> None:
        self.pairs: dict[int, int] = {}
        self._old, self._new = dict(enumerate(old)), dict(enumerate(new))
        self._budget = budget
        self._by(lambda entry: (entry.key, entry.noun, entry.content, entry.conditions))
        self._by(lambda entry: (entry.key, entry.noun, entry.content))
        self._by(lambda entry: (entry.key, entry.noun, entry.label) if entry.label else None, True)
        self._by(lambda entry: (entry.key, entry.noun) if entry.key else None, True)
        self._by_likeness()
        self._by(lambda entry: entry.key and (entry.key, entry.noun, entry.conditions))
        if len(old) == len(new) == 1:
            self._by(lambda entry: entry.shape == "map" and not (entry.key or entry.label))

    def _by(self, identity: Callable[[Entry], Hashable], only_unique: bool = False) -> None:
        if not (self._old and self._new):
            return
        groups: dict[Hashable, tuple[deque[int], deque[int]]]
        groups = defaultdict(lambda: (deque(), deque()))
        for side, entries in enumerate((self._old, self._new)):
            for place, entry in entries.items():
                if known := identity(entry):
                    groups[known][side].append(place)
        for before, after in groups.values():
            if not only_unique or len(before) == len(after) == 1:
                for old, new in zip(before, after, strict=False):
                    self._pair(old, new)

    def _by_likeness(self) -> None:
        if len(self._old) * len(self._new) > MAX_PAIRS:
            return
        scores = []
        for old, before in self._old.items():
            self._budget.check()
            scores += [(-_likeness(before, after), old, new) for new, after in self._new.items()]
        for score, old, new in sorted(scores):
            if score < -0.6 and old in self._old and new in self._new:
                self._pair(old, new)

    def _pair(self, old: int, new: int) -> None:
        self.pairs[new] = old
        del self._old[old], self._new[new]


def _likeness(old: Entry, new: Entry) -> float:
    """Above 0.6 where the two are one thing, edited or renamed."""
    if (old.shape, old.noun, bool(old.key)) != (new.shape, new.noun, bool(new.key)):
        return 0
    if old.key != new.key:
        # Many keys are `true` or `{}`, so the same small value is no evidence by itself.
        alike = Indel.normalized_similarity(old.key.lower(), new.key.lower())
        is_rich = old.last - old.first >= 2 or len(old.value) >= 20
        return max(alike, 0.61 * is_rich) * (
            old.content == new.content and (is_rich or alike > 0.7)
        )
    if old.shape == "scalar":
        return Indel.normalized_similarity(old.value[:500], new.value[:500]) * bool(old.noun)
    before, after = (
        {(child.key, child.content) for child in entry.children if child.key != "name"}
        for entry in (old, new)
    )
    if old.label != new.label and len(before) < 2 and old.last - old.first < 2:
        alike = Indel.normalized_similarity(old.label, new.label)
        return alike * (before == after and bool(before))
    shared = 2 * len(before & after) / (len(before) + len(after) or 1)
    names = Indel.normalized_similarity(old.label[:200], new.label[:200]) if old.label else 0
    is_retitled = names > 0.9 and shared > 0.2 and len(old.label) > 30
    return max(shared, 0.61 * (names == 1 or is_retitled))
