"""One name or literal that gives way to another in several places, in one file or many."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from os.path import commonprefix

from patchexplainer.model.context.edits.lines import quoted, spans
from patchexplainer.model.context.edits.paired import blocks_of, pairs_of
from patchexplainer.model.records import Edit, FileChange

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
        self._counts: Counter[Swap] = Counter()
        pairs = (
            (file, pair) for file in files for block in blocks_of(file) for pair in pairs_of(block)
        )
        for file, (old, new) in islice(pairs, _MAX_PAIRS):
            if swap := _swap(old.text, new.text):
                self._counts[swap] += 1
                self._lines[file.path].setdefault(swap, []).append((old.number, new.number))

    def references(self, path: str, *renames: Collection[Swap]) -> Iterator[Edit]:
        """The uses that follow a renamed definition or parameter."""
        found = self._lines[path]
        followed = (swap for swap in found if any(swap in each for each in renames))
        if lines := [pair for swap in followed for pair in found[swap]]:
            yield _on(Edit("upkeep", "changed", path, what="references"), lines)

    def edits(self, path: str, *, numbers: bool) -> Iterator[Edit]:
        """Those of names, or those of numbers and versions. Each file gets the same record."""
        for (old, new), lines in self._lines[path].items():
            if self._counts[old, new] >= MIN_PLACES and _is_number(old) == numbers:
                yield _on(Edit("replacement", "changed", path, old=old, new=new), lines)


def _on(edit: Edit, lines: list[tuple[int, int]]) -> Edit:
    olds, news = zip(*lines, strict=True)
    return replace(edit, old_lines=spans(olds), new_lines=spans(news))


def _swap(old: str, new: str) -> Swap | None:
    before, after = _NAME.split(old), _NAME.split(new)
    if before[::2] != after[::2]:
        return None
    swaps = {_trimmed(a, b) for a, b in zip(before[1::2], after[1::2], strict=True) if a != b}
    if len(swaps) != 1:
        return None
    swap = swaps.pop()
    # Switches that are flipped together have little else in common.
    is_flip = {word.lower() for word in swap} == {"true", "false"}
    return swap if all(map(quoted, swap)) and not is_flip else None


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
