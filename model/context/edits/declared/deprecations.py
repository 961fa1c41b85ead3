"""Definitions that are newly marked as deprecated."""

from collections.abc import Iterator
from dataclasses import replace

from patchexplainer.model.context.edits.declared.definitions import about
from patchexplainer.model.context.edits.lines import spans
from patchexplainer.model.context.syntax.comparison import named
from patchexplainer.model.context.syntax.definitions import definitions_at
from patchexplainer.model.context.syntax.remarks import DEPRECATING, full_rows, is_deprecated
from patchexplainer.model.context.syntax.scope import Scope
from patchexplainer.model.records import Edit

_REACH = 40  # rows from a mark to the definition below it


def deprecation_edits(scope: Scope) -> Iterator[Edit]:
    old, new = scope.parsed.old, scope.parsed.new
    marks = {
        row for row in new.changed if any(word in new.line(row).lower() for word in DEPRECATING)
    }
    near = {row for mark in marks for row in range(mark, mark + _REACH)}
    for definition in definitions_at(new, near):
        rows = full_rows(definition)
        if marks.isdisjoint(rows) or not is_deprecated(definition):
            continue
        namesakes = named(old, {definition.name})[definition.owners, definition.name]
        if len(namesakes) == 1 and not is_deprecated(namesakes[0]):
            # A docstring lies below the name, among lines that other rules read.
            lines = spans(row + 1 for row in rows if row < definition.name_row or row in marks)
            yield replace(about(definition, "changed", new.path), new="deprecated", new_lines=lines)
