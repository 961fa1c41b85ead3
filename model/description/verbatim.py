"""For a change that is mostly one edit, which nothing else explains: the edit itself."""

import re
from collections.abc import Iterator, Sequence

from patchexplainer.model.description.points import FILLER, Point, names, short_path
from patchexplainer.model.description.replacements import LONGEST_QUOTE, common_ends
from patchexplainer.model.records import FileContext
from patchexplainer.model.text.safe import code

_MOST_LINES = 100
_NEIGHBOURS = 2  # words on each side of those that differ


def verbatim_points(files: Sequence[FileContext]) -> Iterator[Point]:
    main = [file for file in files if file.role == files[0].role != "lock"]
    lines = sum(max(file.added, file.removed) for file in main)
    paths: dict[tuple[str, str], list[str]] = {}
    for file in main if lines <= _MOST_LINES else ():
        for old, new in _exchanges(file):
            paths.setdefault(_narrowed(old, new), []).append(short_path(file.path))
    for (old, new), found in sorted(paths.items(), key=lambda item: -len(item[1]))[:1]:
        is_readable = old and new and old != new and max(len(old), len(new)) <= LONGEST_QUOTE
        if is_readable and 3 * len(found) >= 2 * lines:
            text = f"Changes {code(old)} to {code(new)} in {names(found, 2, 'other files')}."
            yield Point(text, FILLER + 5.5)  # better than only naming the place


def _exchanges(file: FileContext) -> Iterator[tuple[str, str]]:
    """Each removed line that stands alone, with the one line that took its place."""
    for hunk in file.hunks:
        marks = "".join(line[:1] for line in hunk.lines)
        for match in re.finditer(r"(?<![-+])-\+(?![-+])", marks):
            yield hunk.lines[match.start()][1:].strip(), hunk.lines[match.start() + 1][1:].strip()


def _narrowed(old: str, new: str) -> tuple[str, str]:
    """Short lines whole, and long ones around their difference."""
    a, b = old.split(), new.split()
    if max(len(old), len(new)) > LONGEST_QUOTE * 0.6:
        head, tail = (max(common - _NEIGHBOURS, 0) for common in common_ends(a, b))
        a, b = a[head : len(a) - tail], b[head : len(b) - tail]
    return " ".join(a), " ".join(b)
