"""Which changed lines each edit tells in full, and what the remaining ones are."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from patchexplainer.model.context.edits.code.comments import (
    comment_above,
    comment_edit,
    note_in,
    split_row,
)
from patchexplainer.model.context.edits.code.differences import Difference
from patchexplainer.model.context.edits.code.pieces import squeezed
from patchexplainer.model.context.edits.code.sites import Reading
from patchexplainer.model.context.edits.lines import spans
from patchexplainer.model.context.syntax.trees import Run, Version
from patchexplainer.model.records import Edit, Span

Told = Mapping[Difference, Edit]


@dataclass(eq=False)
class _Side:
    """The changed rows of one version, and the difference that each belongs to."""

    version: Version
    holders: dict[int, Difference] = field(default_factory=dict)

    def give(self, difference: Difference, rows: range, told: Told) -> None:
        """A row that also has a difference that no rule reads is not told."""
        for row in self.version.changes(rows):
            is_around = difference.form != "plain" and bool(difference.old and difference.new)
            if row not in self.holders or not (difference in told or is_around):
                self.holders[row] = difference

    def lines(self) -> dict[Difference, list[int]]:
        found: dict[Difference, list[int]] = {}
        for row, difference in self.holders.items():
            found.setdefault(difference, []).append(row + 1)
        return found


def with_lines(reading: Reading, told: Told) -> Iterator[Edit]:
    """The told edits with their lines and notes, then those of comments and layout."""
    parsed = reading.scope.parsed
    old, new = _Side(parsed.old), _Side(parsed.new)
    for difference in reading.differences:
        old.give(difference, difference.old_rows, told)
        new.give(difference, difference.new_rows, told)
    notes = {each: _note(reading, each, old, new) for each in told if told[each].kind != "upkeep"}
    rest = [edit for run in parsed.runs for edit in _rest(reading, run, old, new, told)]
    old_lines, new_lines = old.lines(), new.lines()
    for difference, edit in told.items():
        before = _within(old_lines.get(difference, []), edit.old_lines)
        after = _within(new_lines.get(difference, []), edit.new_lines)
        if before or after:
            yield replace(edit, old_lines=before, new_lines=after, note=notes.get(difference, ""))
    yield from rest


def _within(lines: list[int], limits: tuple[Span, ...]) -> tuple[Span, ...]:
    """A rule that tells only the start of its difference says where that ends."""
    return spans(line for line in lines if not limits or line <= limits[-1][1])


def _note(reading: Reading, difference: Difference, old: _Side, new: _Side) -> str:
    """Also gives the difference the rows of the comments that come or go with it."""
    if difference.old and not difference.new:
        rows = comment_above(old.version, difference.old_rows.start)
        old.holders |= {row: difference for row in rows if row not in old.holders}
        return ""
    first = difference.new_rows.start
    statement = next((p for p in difference.new[0].outward() if p.is_statement), None)
    rows = comment_above(new.version, first)
    if not rows and statement and statement.role != "definition":
        rows = comment_above(new.version, statement.rows.start)
    new.holders |= {row: difference for row in rows if row not in new.holders}
    if not rows and difference.new[0].role in ("choice", "arm", "case", "catch"):
        rows = _comment_below(new.version, first)
    note = note_in(new.version, rows or [first])
    # A comment that was there before has only moved, or been reindented.
    return "" if squeezed(note.encode())[:30] in reading.removed_text else note


def _comment_below(version: Version, row: int) -> range:
    stop = row + 1
    while version.changes(range(stop, stop + 1)) and not split_row(version, stop)[0]:
        stop += 1
    return range(row + 1, stop)


def _rest(reading: Reading, run: Run, old: _Side, new: _Side, told: Told) -> Iterator[Edit]:
    """The rows of a run in which the trees do not differ."""
    sides = ((old, run.old), (new, run.new))
    free = [
        {
            row: split_row(side.version, row)
            for row in rows
            if row not in side.holders and side.version.line(row).strip()
        }
        for side, rows in sides
    ]
    near = [side.holders[row] for side, rows in sides for row in rows if row in side.holders]
    code = [Counter(b"".join(code for code, _ in rows.values())) for rows in free]
    # Where the trees differ nowhere, a line of code has changed for the comment at its end.
    worded = [
        [r for r, (code, words) in rows.items() if not (code and (near or not words))]
        for rows in free
    ]
    if near and all(each in told for each in near if each.is_inline):
        heirs = [each for each in near if each in told]
        heir = next((each for each in heirs if each.is_inline), heirs[0] if heirs else None)
        for (side, _), rows in zip(sides, free, strict=True):
            side.holders |= {row: heir for row, (text, _) in rows.items() if text and heir}
    if not near and not _differ_in_layout(*code):
        worded = [[row for row, (text, _) in rows.items() if not text] for rows in free]
    if any(worded):
        yield _on_rows(comment_edit(reading, *worded), *worded)
    if not near and any(code) and _differ_in_layout(*code):
        layout = Edit("upkeep", "changed", reading.change.path, what="layout")
        yield _on_rows(layout, list(free[0]), list(free[1]))


def _differ_in_layout(old: Counter[int], new: Counter[int]) -> bool:
    """A second check, because a grammar can leave some text out of its tree."""
    return set((old - new) + (new - old)) <= set(b" \t,;(){}'\"\\")


def _on_rows(edit: Edit, old: list[int], new: list[int]) -> Edit:
    before, after = spans(row + 1 for row in old), spans(row + 1 for row in new)
    return replace(edit, old_lines=before, new_lines=after)
