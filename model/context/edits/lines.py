"""Shares out a file's changed lines among its edits."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from patchexplainer.model.context.syntax.trees import first_row
from patchexplainer.model.records import Action, Edit, FileChange, FileContext, Span

_BRACKETS = "()[]{},; \t\r"


def account_for(file: FileChange, edits: Iterable[Edit]) -> Iterator[Edit]:
    """The edits with their sizes, then one of the kind `other` for each place that none covers.

    A line goes to the first edit that spans it. An edit whose lines have all gone to earlier ones
    is a detail of those, and is dropped unless it breaks something.
    """
    old, new = _Unclaimed(file, "-"), _Unclaimed(file, "+")
    for edit in edits:
        size = old.claim(edit.old_lines) + new.claim(edit.new_lines)
        if size or edit.breaking or not (edit.old_lines or edit.new_lines):
            yield replace(edit, size=size)
    removed, added = old.by_holder(), new.by_holder()
    for holder in {**added, **removed}:
        gone, come = removed.get(holder, []), added.get(holder, [])
        action: Action = "changed" if gone and come else "added" if come else "removed"
        yield Edit(
            "other",
            action,
            file.path,
            owner=holder,
            old_lines=spans(gone),
            new_lines=spans(come),
            size=len(gone) + len(come),
        )


def spans(numbers: Iterable[int]) -> tuple[Span, ...]:
    """`((1, 3), (7, 7))` from the lines 1, 2, 3 and 7."""
    found: list[Span] = []
    for number in sorted(set(numbers)):
        first = found.pop()[0] if found and found[-1][1] == number - 1 else number
        found.append((first, number))
    return tuple(found)


def numbered(file: FileChange | FileContext, mark: str) -> Iterator[tuple[int, str, str]]:
    """The number, text and enclosing definition of each removed (`-`) or added (`+`) line."""
    for hunk in file.hunks:
        number = first_row(hunk, mark)
        for line, holder in zip(hunk.lines, hunk.within or [""] * len(hunk.lines), strict=True):
            number += line[:1] in (" ", mark)
            if line[:1] == mark:
                yield number, line[1:], holder


class _Unclaimed:
    """One side's changed lines that no edit has yet. Blank lines and bare brackets do not count."""

    def __init__(self, file: FileChange, mark: str) -> None:
        lines = numbered(file, mark)
        self._holders = {number: holder for number, text, holder in lines if text.strip(_BRACKETS)}
        self._numbers = sorted(self._holders)

    def claim(self, claimed: Iterable[Span]) -> int:
        numbers, count = self._numbers, len(self._numbers)
        for first, last in claimed:
            del numbers[bisect_left(numbers, first) : bisect_right(numbers, last)]
        return count - len(numbers)

    def by_holder(self) -> dict[str, list[int]]:
        groups = defaultdict(list)
        for number in self._numbers:
            groups[self._holders[number]].append(number)
        return groups
