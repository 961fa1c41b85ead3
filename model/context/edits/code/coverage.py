"""Which changed lines each edit tells in full, and what the remaining ones are."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from patchexplainer.model.context.edits.code.comments import (
    comment_above,
    comment_below,
    comment_edit,
    note_in,
    split_row,
)
from patchexplainer.model.context.edits.code.differences import Difference
from patchexplainer.model.context.edits.code.sites import Reading
from patchexplainer.model.context.edits.lines import spans
from patchexplainer.model.context.syntax.trees import Run, Version
from patchexplainer.model.records import Edit, Span

Told = Mapping[Difference, Edit]
_Rows = dict[int, bytes]  # the code on each row; nothing for a row that is all comment
_LAYOUT = frozenset(b" \t,;(){}'\"\\")


@dataclass(eq=False)
class _Side:
    """The changed rows of one version, and the difference that each belongs to."""

    version: Version
    holders: dict[int, Difference] = field(default_factory=dict)

    def give(self, difference: Difference, rows: Iterable[int], *, overrule: bool = False) -> None:
        self.holders |= {row: difference for row in rows if overrule or row not in self.holders}

    def held(self, rows: range) -> list[Difference]:
        return [self.holders[row] for row in self.version.changes(rows) if row in self.holders]

    def free(self, rows: range) -> _Rows:
        written = (
            row for row in rows if row not in self.holders and self.version.line(row).strip()
        )
        return {row: split_row(self.version, row)[0] for row in written}

    def lines(self) -> dict[Difference, list[int]]:
        found: dict[Difference, list[int]] = {}
        for row, difference in self.holders.items():
            found.setdefault(difference, []).append(row + 1)
        return found


def with_lines(reading: Reading, told: Told) -> Iterator[Edit]:
    """The told edits with their lines and notes, then those of comments and layout."""
    parsed = reading.scope.parsed
    old, new = _Side(parsed.old), _Side(parsed.new)
    for each in reading.differences:
        # A row is not told in full if it has a difference that no rule reads.
        overrule = each not in told and not each.holds_others
        old.give(each, parsed.old.changes(each.old_rows), overrule=overrule)
        new.give(each, parsed.new.changes(each.new_rows), overrule=overrule)
    notes = {each: _note(reading, each, old, new) for each in told if told[each].kind != "upkeep"}
    rest = [edit for run in parsed.runs for edit in _rest(reading, run, old, new, told)]
    old_lines, new_lines = old.lines(), new.lines()
    for each, edit in told.items():
        before = _within(old_lines.get(each, []), edit.old_lines)
        after = _within(new_lines.get(each, []), edit.new_lines)
        sharers = old.held(each.old_rows) + new.held(each.new_rows)
        is_shared = sharers and edit.kind != "upkeep" and all(other in told for other in sharers)
        if before or after or is_shared:
            yield replace(edit, old_lines=before, new_lines=after, note=notes.get(each, ""))
    yield from rest


def _within(lines: list[int], limits: tuple[Span, ...]) -> tuple[Span, ...]:
    """A rule that tells only the start of its difference says where that ends."""
    return spans(line for line in lines if not limits or line <= limits[-1][1])


def _note(reading: Reading, difference: Difference, old: _Side, new: _Side) -> str:
    """Also gives the difference the rows of the comment that comes or goes with it."""
    if not difference.new:
        old.give(difference, comment_above(old.version, difference.old_rows.start))
        return ""
    piece, first = difference.new[0], difference.new_rows.start
    statement = next((outer for outer in piece.outward() if outer.is_statement), None)
    rows = comment_above(new.version, first)
    if not rows and statement and statement.role != "definition":
        rows = comment_above(new.version, statement.rows.start)
    new.give(difference, rows)
    if not rows and piece.role in ("choice", "arm", "case", "catch"):
        rows = comment_below(new.version, first)
    note = note_in(new.version, rows or [first])
    return "" if reading.was_written(note) else note


def _rest(reading: Reading, run: Run, old: _Side, new: _Side, told: Told) -> Iterator[Edit]:
    """The rows of a run on which the trees do not differ."""
    before, after = old.free(run.old), new.free(run.new)
    near = old.held(run.old) + new.held(run.new)
    is_layout = not near and _differ_in_layout(before, after)
    # Among rows with the same code, one may have changed for the comment at its end.
    worded = [
        [
            row
            for row, code in rows.items()
            if not code or (is_layout and split_row(side.version, row)[1])
        ]
        for side, rows in ((old, before), (new, after))
    ]
    comment = comment_edit(reading, *worded) if any(worded) else None
    if comment:
        yield _on_rows(comment, *worded)
    if is_layout and any((*before.values(), *after.values())):
        yield _on_rows(Edit("upkeep", "changed", reading.change.path, what="layout"), before, after)
    elif heir := _heir(near, told):
        old.give(heir, (row for row, code in before.items() if code or not comment))
        new.give(heir, (row for row, code in after.items() if code or not comment))


def _heir(near: list[Difference], told: Told) -> Difference | None:
    """The difference for which code beside it was rewrapped, reindented or given a comma."""
    inline = [each for each in near if each.is_inline]
    if not all(each in told for each in inline):
        return None
    return next((each for each in (*inline, *near) if each in told), None)


def _differ_in_layout(old: _Rows, new: _Rows) -> bool:
    """A second check, because a grammar can leave some text out of its tree."""
    before, after = (Counter(b"".join(rows.values())) for rows in (old, new))
    return _LAYOUT.issuperset((before - after) + (after - before))


def _on_rows(edit: Edit, old: Iterable[int], new: Iterable[int]) -> Edit:
    before, after = spans(row + 1 for row in old), spans(row + 1 for row in new)
    return replace(edit, old_lines=before, new_lines=after)
