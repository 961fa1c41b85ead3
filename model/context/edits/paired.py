"""The changed lines of a diff, run by run, and which removed line became which added one."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from rapidfuzz.distance import Indel

from patchexplainer.model.context.syntax.trees import first_row
from patchexplainer.model.records import FileChange, Line

_ALIKE = 0.6  # similarity of a line and its edited form
_LOOKAHEAD = 4
_MAX_LINE = 400


@dataclass(frozen=True, slots=True)
class Block:
    """Removed lines, and the added ones that take their place. Blank lines are left out."""

    old: list[Line]
    new: list[Line]


def blocks_of(file: FileChange) -> Iterator[Block]:
    for hunk in file.hunks:
        numbers = {mark: first_row(hunk, mark) for mark in "-+"}
        for is_kept, lines in groupby(hunk.lines, key=lambda line: line[:1] == " "):
            sides: dict[str, list[Line]] = {"-": [], "+": []}
            for line in lines:
                for mark in "-+" if is_kept else line[:1]:
                    numbers[mark] += 1
                    if not is_kept and (text := line[1:].lstrip("\ufeff").rstrip()):
                        sides[mark].append(Line(numbers[mark], text))
            if not is_kept:
                yield Block(sides["-"], sides["+"])


def pairs_of(block: Block) -> Iterator[tuple[Line, Line]]:
    """In order. Unless both sides have as many lines, only those that look alike."""
    if len(block.old) == len(block.new):
        pairs = zip(block.old, block.new, strict=True)
        yield from (pair for pair in pairs if max(len(line.text) for line in pair) <= _MAX_LINE)
        return
    start = 0
    for old in block.old:
        scores = [_likeness(old, new) for new in block.new[start : start + _LOOKAHEAD]]
        if (best := max(scores, default=0)) >= _ALIKE:
            start += scores.index(best) + 1
            yield old, block.new[start - 1]


def are_alike(old: Line, new: Line) -> bool:
    return _likeness(old, new) >= _ALIKE


def _likeness(old: Line, new: Line) -> float:
    if max(len(old.text), len(new.text)) > _MAX_LINE:
        return 0
    return Indel.normalized_similarity(old.text.strip(), new.text.strip())
