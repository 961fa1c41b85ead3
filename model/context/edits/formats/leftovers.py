"""What remains of a file's changed lines once its edits are read: comments and layout."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from string import punctuation

from patchexplainer.model.context.edits.formats.texts import Text, action_of, quoted_change
from patchexplainer.model.context.edits.lines import spans
from patchexplainer.model.context.syntax.trees import runs_of
from patchexplainer.model.records import Edit, FileChange, Span

_PUNCTUATION = str.maketrans(dict.fromkeys(punctuation, " "))


def with_leftovers(
    file: FileChange, old: Text, new: Text, edits: Sequence[Edit], *, complete: bool = False
) -> Iterator[Edit]:
    """`complete` says that the edits tell all that differs in meaning, so the rest is layout."""
    gone, old_spans = _unclaimed(old, [edit.old_lines for edit in edits])
    come, new_spans = _unclaimed(new, [edit.new_lines for edit in edits])
    for edit, before, after in zip(edits, old_spans, new_spans, strict=True):
        yield replace(edit, old_lines=before, new_lines=after)
    moved = {old.line(n).strip() for n in gone} & {new.line(n).strip() for n in come}
    old_layout: list[int] = []
    new_layout: list[int] = []
    for run in (run for hunk in file.hunks for run in runs_of(hunk)):
        removed = [row + 1 for row in run.old if row + 1 in gone]
        added = [row + 1 for row in run.new if row + 1 in come]
        was_said, old_code = _split(old, removed, moved)
        is_said, new_code = _split(new, added, moved)
        if not complete and _bare(old_code.values()) != _bare(new_code.values()):
            continue
        if _words(was_said) != _words(is_said):
            yield _comment(file.path, was_said, is_said)
            removed, added = sorted({*removed} - {*was_said}), sorted({*added} - {*is_said})
        old_layout += removed
        new_layout += added
    yield from _upkeep(file.path, old, new, old_layout, new_layout)


def _comment(path: str, old: dict[int, str], new: dict[int, str]) -> Edit:
    before, after = quoted_change(_words(old), _words(new))[1:]
    edit = Edit("comment", action_of(old, new), path, old=before, new=after)
    return replace(edit, old_lines=spans(old), new_lines=spans(new))


def _upkeep(
    path: str, old: Text, new: Text, removed: list[int], added: list[int]
) -> Iterator[Edit]:
    """A line with a word that the other side lacks is more than layout, and stays unread."""
    sides = [{n: _names(old.line(n)) for n in removed}, {n: _names(new.line(n)) for n in added}]
    shared = set().union(*sides[0].values()) & set().union(*sides[1].values())
    removed, added = ([n for n, names in side.items() if names <= shared] for side in sides)
    before, after = [*map(old.line, removed)], [*map(new.line, added)]
    what = "order" if before != after and Counter(before) == Counter(after) else "layout"
    if removed or added:
        edit = Edit("upkeep", "changed", path, what=what)
        yield replace(edit, old_lines=spans(removed), new_lines=spans(added))


def _names(line: str) -> set[str]:
    return set(line.lower().translate(_PUNCTUATION).split())


def _unclaimed(
    text: Text, claims: Sequence[tuple[Span, ...]]
) -> tuple[set[int], list[tuple[Span, ...]]]:
    """The changed lines that no edit spans, and each edit's spans.

    A diff may mark a neighbour's `type = string` as new in place of the new block's own. Such a
    line goes to the edit that spans its unmarked twin.
    """
    left = {number for number in text.changed if text.line(number).strip()}
    twins: dict[str, list[int]] = {}
    for place, claimed in enumerate(claims):
        for number in (each for first, last in claimed for each in range(first, last + 1)):
            left.discard(number)
            if number not in text.changed:
                twins.setdefault(text.line(number).strip(), []).append(place)
    slid: dict[int, list[Span]] = {}
    for number in sorted(left, reverse=True):
        if places := twins.get(text.line(number).strip()):
            slid.setdefault(places.pop(), []).append((number, number))
            left.remove(number)
    return left, [(*claimed, *slid.get(place, ())) for place, claimed in enumerate(claims)]


def _split(
    text: Text, numbers: list[int], moved: set[str]
) -> tuple[dict[int, str], dict[int, str]]:
    """The comment and the code of each line. A comment that has only moved is left out."""
    comments, code = {}, {}
    for number in numbers:
        line = text.line(number)
        if text.is_comment(number):
            if line.strip() not in moved:
                comments[number] = text.comment([number])
            continue
        start, mark, remark = line.partition(f" {text.comment_marks[0]} ")
        is_quoted = start.count('"') % 2 or start.count("'") % 2
        code[number] = line if is_quoted else start
        if mark and not is_quoted and line.strip() not in moved:
            comments[number] = remark
    return comments, code


def _words(comments: dict[int, str]) -> str:
    return " ".join(word for line in comments.values() for word in line.split() if word != "--")


def _bare(lines: Iterable[str]) -> list[str]:
    return [word for line in lines for word in line.split()]
