"""Folds a series of patches into one change, in which each path appears once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from patchexplainer.model.records import FileChange, Hunk, Status

Hunks = tuple[Hunk, ...]


@dataclass(slots=True)
class _Place:
    """One line of the version between two patches, and what they put just above it."""

    removed: list[str] = field(default_factory=list)  # by the first patch
    added: list[str] = field(default_factory=list)  # by the second
    text: str | None = None  # None: neither patch shows the line itself
    is_new: bool = False
    is_gone: bool = False
    heading: str = ""


def combine(series: Sequence[Sequence[FileChange]]) -> tuple[FileChange, ...]:
    """The overall change of patches given oldest first."""
    if len(series) > 1:
        # Halving keeps a long series on one file from taking quadratic time.
        middle = len(series) // 2
        return _follow(combine(series[:middle]), combine(series[middle:]))
    files: dict[str, FileChange] = {}
    for file in series[0] if series else ():
        # Git lists a file that becomes a link twice: deleted, then added.
        earlier = files.get(file.path)
        files[file.path] = _join(earlier, file) if earlier else file
    return tuple(files.values())


def _follow(first: Sequence[FileChange], second: Sequence[FileChange]) -> tuple[FileChange, ...]:
    files = {file.path: file for file in first}
    sources = [
        files.pop(file.old_path or "", None) if file.status == "renamed" else None
        for file in second
    ]
    for source, file in zip(sources, second, strict=True):
        earlier = source or (None if file.old_path else files.pop(file.path, None))
        joined = _join(earlier, file) if earlier else file
        if not (earlier and _cancels(earlier, file, joined)):
            files[joined.path] = joined
    return tuple(files[path] for path in sorted(files))


def _cancels(first: FileChange, second: FileChange, joined: FileChange) -> bool:
    if first.status in ("added", "copied") and second.status == "deleted":
        return True
    undone = joined.status == "modified" and joined.content == "text" and not joined.hunks
    return undone and bool(first.hunks or first.old_path)


def _join(first: FileChange, second: FileChange) -> FileChange:
    origin = first.old_path or first.path
    content = second.content if first.content == "text" else first.content
    hunks = _compose(first.hunks, second.hunks) if content == "text" else ()
    if first.status in ("added", "copied"):
        return replace(first, path=second.path, hunks=hunks, content=content)
    if second.status == "deleted":
        return FileChange(origin, "deleted", None, hunks, content)
    status: Status = "modified" if origin == second.path else "renamed"
    return FileChange(second.path, status, origin if status == "renamed" else None, hunks, content)


def _compose(first: Hunks, second: Hunks) -> Hunks:
    """Both patches number the lines of the version between them, which is where they meet."""
    if not first or not second:
        return first or second
    places: defaultdict[int, _Place] = defaultdict(_Place)
    for hunk in first:
        for place, line in _lay_out(places, hunk, hunk.new_start, "-"):
            if line[0] == "-":
                place.removed.append(line)
            else:
                place.text, place.is_new = line[1:], line[0] == "+"
    for hunk in second:
        for place, line in _lay_out(places, hunk, hunk.old_start, "+"):
            if line[0] == "+":
                place.added.append(line)
            else:
                place.text, place.is_gone = line[1:], line[0] == "-"
    return tuple(_hunks(places))


def _lay_out(
    places: defaultdict[int, _Place], hunk: Hunk, start: int, absent: str
) -> Iterator[tuple[_Place, str]]:
    # A side with no lines is numbered by the line before it.
    number = start + all(line[0] == absent for line in hunk.lines)
    places[number].heading = hunk.heading
    for line in hunk.lines:
        yield places[number], line
        number += line[0] != absent


def _hunks(places: dict[int, _Place]) -> Iterator[Hunk]:
    old_shift = new_shift = 0
    for start, run in _runs(places):
        lines = [line for place in run for line in _lines(place)]
        old = [line[1:] for line in lines if line[0] != "+"]
        new = [line[1:] for line in lines if line[0] != "-"]
        if old != new:
            blocks = groupby(lines, key=lambda line: line[0] == " ")
            ordered = (x for _, block in blocks for x in sorted(block, key=lambda x: x[0] == "+"))
            old_start, new_start = start + old_shift - (not old), start + new_shift - (not new)
            yield Hunk(old_start, new_start, run[0].heading, tuple(ordered))
        between = sum(place.text is not None for place in run)
        old_shift += len(old) - between
        new_shift += len(new) - between


def _runs(places: dict[int, _Place]) -> list[tuple[int, list[_Place]]]:
    runs: list[tuple[int, list[_Place]]] = []
    for number in sorted(places):
        if number - 1 not in places or places[number - 1].text is None:
            runs.append((number, []))
        runs[-1][1].append(places[number])
    return runs


def _lines(place: _Place) -> list[str]:
    lines = place.removed + place.added
    if place.text is not None and not (place.is_new and place.is_gone):
        lines.append(("+" if place.is_new else "-" if place.is_gone else " ") + place.text)
    return lines
