"""One name or literal that gives way to another in several places, in one file or many."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from os.path import commonprefix

from patchexplainer.model.context.edits.lines import quoted, spans
from patchexplainer.model.context.edits.paired import Block, blocks_of, pairs_of
from patchexplainer.model.records import Edit, FileChange, Line

Swap = tuple[str, str]

MIN_PLACES = 3
_MAX_PAIRS = 20_000  # of lines, in one change
# A name with its qualifiers, a path or a version. Splitting gives these at the odd places.
_NAME = re.compile(r"([\w$]+(?:(?:::|[./-])[\w$]+)*)")
_SEPARATOR = re.compile(r"(::|[./])")


class Replacements:
    """The lines of a change on which nothing happens but one swap."""

    def __init__(self, files: Iterable[FileChange]) -> None:
        self._lines: dict[str, dict[Swap, list[tuple[int, int]]]] = defaultdict(dict)
        # For each swap, the whole names that it was part of, once for each line.
        seen: dict[Swap, list[Swap]] = defaultdict(list)
        for path, old, new in islice(_edited_lines(files), _MAX_PAIRS):
            if found := _swap(old.text, new.text):
                swap, whole = found
                seen[swap].append(whole)
                self._lines[path].setdefault(swap, []).append((old.number, new.number))
        self._frequent = {
            swap: wholes[0] if len(set(wholes)) == 1 and all(map(quoted, wholes[0])) else swap
            for swap, wholes in seen.items()
            if len(wholes) >= MIN_PLACES
        }

    def references(self, path: str, *renames: Collection[Swap]) -> Iterator[Edit]:
        """The uses that follow a renamed definition or parameter."""
        found = self._lines[path]
        followed = (swap for swap in found if any(swap in each for each in renames))
        if lines := [pair for swap in followed for pair in found[swap]]:
            yield _on(Edit("upkeep", "changed", path, what="references"), lines)

    def edits(self, path: str, *, numbers: bool) -> Iterator[Edit]:
        """Those of names, or those of numbers and versions. Each file gets the same record."""
        for swap, lines in self._lines[path].items():
            if swap in self._frequent and _is_number(swap[0]) == numbers:
                old, new = self._frequent[swap]
                yield _on(Edit("replacement", "changed", path, old=old, new=new), lines)


def _edited_lines(files: Iterable[FileChange]) -> Iterator[tuple[str, Line, Line]]:
    """Lines that only change places would look like swaps, so they are left out."""
    for file in files:
        if file.status in ("added", "deleted"):
            continue
        for block in blocks_of(file):
            moved = {line.text for line in block.old} & {line.text for line in block.new}
            old, new = (
                [line for line in side if line.text not in moved] for side in (block.old, block.new)
            )
            yield from ((file.path, *pair) for pair in pairs_of(Block(old, new)))


def _on(edit: Edit, lines: list[tuple[int, int]]) -> Edit:
    olds, news = zip(*lines, strict=True)
    return replace(edit, old_lines=spans(olds), new_lines=spans(news))


def _swap(old: str, new: str) -> tuple[Swap, Swap] | None:
    """The one swap that turns a line into the other: its least form, and the whole names."""
    before, after = _NAME.split(old), _NAME.split(new)
    if before[::2] != after[::2]:
        return None
    wholes = [(a, b) for a, b in zip(before[1::2], after[1::2], strict=True) if a != b]
    swaps = {_trimmed(*whole) for whole in wholes}
    if len(swaps) != 1:
        return None
    swap = swaps.pop()
    # Switches that are flipped together have little else in common.
    is_flip = {word.lower() for word in swap} == {"true", "false"}
    if is_flip or not all(map(quoted, swap)):
        return None
    return swap, wholes[0] if len(set(wholes)) == 1 else swap


def _trimmed(old: str, new: str) -> Swap:
    """`drop` and `evict` from `self.cache.drop` and `self.cache.evict`. A version stays whole."""
    before, after = _SEPARATOR.split(old), _SEPARATOR.split(new)
    for _ in ("start", "end"):
        shared = min(len(commonprefix([before, after])), len(before) - 1, len(after) - 1) // 2 * 2
        # The parts of `1.2.3` mean nothing alone.
        while shared and any(part[0].isdigit() for part in (before[shared], before[shared - 2])):
            shared -= 2
        before, after = before[shared:][::-1], after[shared:][::-1]
    return "".join(before), "".join(after)


def _is_number(text: str) -> bool:
    return text.removeprefix("v")[:1].isdigit()
