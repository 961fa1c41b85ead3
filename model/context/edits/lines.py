"""Shares out a file's changed lines among its edits."""

import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from patchexplainer.model.context.syntax.trees import first_row
from patchexplainer.model.records import Action, Edit, FileChange, FileContext, Span

EVERY_LINE: tuple[Span, ...] = ((1, sys.maxsize),)  # claims whatever earlier edits leave
MAX_QUOTED = 80
JOINING_WORDS = frozenset({"and", "or", "not"})  # an edit may put them between quoted conditions
_BRACKETS = "()[]{},; \t\r"


def account_for(file: FileChange, edits: Iterable[Edit], limit: int) -> list[Edit]:
    """The edits with their sizes, then one of the kind `other` for each place that none covers.

    A line goes to the first edit that spans it. An edit whose lines have all gone to earlier ones
    is a detail of those, and is dropped unless it breaks something or shares just those lines with
    one of its own kind, as two new parameters do. Past `limit`, the least are folded into one.
    """
    old, new = _Unclaimed(file, "-"), _Unclaimed(file, "+")
    claims: list[_Claim] = []
    places: dict[object, set[Edit]] = {}
    for edit in edits:
        gone, come = old.claim(edit.old_lines), new.claim(edit.new_lines)
        is_of_header = edit.kind == "definition" and edit.action in ("changed", "renamed")
        place = "parameter" if is_of_header else edit.kind, edit.old_lines, edit.new_lines
        is_sibling = place in places and edit not in places[place]
        stands_alone = edit.breaking or edit.kind == "file" or not any(place[1:])
        if gone or come or is_sibling or stands_alone:
            places.setdefault(place, set()).add(edit)
            claims.append(_Claim(edit, gone, come))
    removed, added = old.by_holder(), new.by_holder()
    for holder in {**added, **removed}:
        claims.append(_other(file, holder, removed.get(holder, []), added.get(holder, [])))
    return [_sized(claim) for claim in _folded(file, claims, limit)]


class _Claim(NamedTuple):
    edit: Edit
    gone: list[int]
    come: list[int]


def _other(file: FileChange, holder: str, gone: list[int], come: list[int]) -> _Claim:
    action: Action = "changed" if bool(gone) == bool(come) else "added" if come else "removed"
    edit = Edit(
        "other", action, file.path, owner=holder, old_lines=spans(gone), new_lines=spans(come)
    )
    return _Claim(edit, gone, come)


def _folded(file: FileChange, claims: list[_Claim], limit: int) -> list[_Claim]:
    if len(claims) <= max(limit, 1):
        return claims

    def worth(index: int) -> tuple[bool, bool, bool, int]:
        edit, gone, come = claims[index]
        return edit.kind == "file", edit.breaking, edit.kind != "other", len(gone) + len(come)

    ranked = sorted(range(len(claims)), key=worth, reverse=True)
    kept = max(limit - 1, 0)
    rest = [claims[index] for index in ranked[kept:]]
    gone = [number for claim in rest for number in claim.gone]
    come = [number for claim in rest for number in claim.come]
    return [*(claims[index] for index in sorted(ranked[:kept])), _other(file, "", gone, come)]


def _sized(claim: _Claim) -> Edit:
    edit, gone, come = claim
    return replace(
        edit,
        old_lines=spans(gone) if edit.old_lines == EVERY_LINE else edit.old_lines,
        new_lines=spans(come) if edit.new_lines == EVERY_LINE else edit.new_lines,
        size=len(gone) + len(come),
    )


def quoted(text: str) -> str:
    """On one line, or empty if it is too long to quote."""
    line = " ".join(text.split())
    return line if len(line) <= MAX_QUOTED else ""


def span_of(rows: range) -> Span:
    """Rows count from 0, and lines from 1."""
    return rows.start + 1, rows.stop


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

    def claim(self, claimed: Iterable[Span]) -> list[int]:
        numbers, taken = self._numbers, []
        for first, last in claimed:
            within = slice(bisect_left(numbers, first), bisect_right(numbers, last))
            taken += numbers[within]
            del numbers[within]
        return taken

    def by_holder(self) -> dict[str, list[int]]:
        groups = defaultdict(list)
        for number in self._numbers:
            groups[self._holders[number]].append(number)
        return groups
