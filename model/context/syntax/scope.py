"""Scope: which definitions enclose the changed lines."""

from collections.abc import Iterable

from patchexplainer.model.context.syntax.definitions import DATA, Definition, definitions_at
from patchexplainer.model.context.syntax.trees import Parsed, Version, runs_of
from patchexplainer.model.records import Hunk


class Scope:
    """The definitions that hold changed rows, in both versions of one file."""

    def __init__(self, parsed: Parsed) -> None:
        self.parsed = parsed
        self.old, self.new = _touched(parsed.old), _touched(parsed.new)
        self._innermost = {
            (definition.version, row): definition
            for definition in (*self.old, *self.new)
            if definition.what not in DATA
            for row in definition.version.changes(definition.rows)
        }

    def at(self, version: Version, row: int) -> Definition | None:
        """The innermost definition around a changed row."""
        return self._innermost.get((version, row))

    def names(self) -> tuple[str, ...]:
        names = (
            name
            for definition in (*self.new, *self.old)
            if definition.what not in DATA and definition.what != "suite"
            for name in (definition.receiver, definition.name)
        )
        return tuple(dict.fromkeys(filter(None, names)))

    def within(self, hunk: Hunk) -> tuple[str, ...]:
        """For each changed line of the hunk, the full name of the definition that holds it."""
        runs = list(runs_of(hunk))
        holders = {
            "-": (self.at(self.parsed.old, row) for run in runs for row in run.old),
            "+": (self.at(self.parsed.new, row) for run in runs for row in run.new),
        }
        found = [next(holders[line[0]]) if line[:1] in holders else None for line in hunk.lines]
        names = {item: ".".join((*item.owners, item.name)) if item else "" for item in set(found)}
        return tuple(names[item] for item in found)

    def heading(self, hunk: Hunk) -> str:
        """The line that opens the definition around the hunk's first change."""
        rows = [
            (version, row)
            for run in runs_of(hunk)
            for version, span in ((self.parsed.new, run.new), (self.parsed.old, run.old))
            for row in span
        ]
        written = [(version, row) for version, row in rows if version.line(row).strip()] or rows
        for version, row in written:
            if inner := self.at(version, row):
                # A wholly new definition shows its own first line, so name what it was put in.
                chosen = next(filter(_partly_kept, inner.chain()), inner)
                return version.line(chosen.name_row).strip()
        return hunk.heading if _may_enclose(hunk.heading, written[:1]) else ""


def _touched(version: Version) -> list[Definition]:
    found = definitions_at(version, version.changed)
    return [definition for definition in found if version.changes(definition.rows)]


def _partly_kept(definition: Definition) -> bool:
    return len(definition.version.changes(definition.rows)) < len(definition.rows)


def _may_enclose(heading: str, rows: Iterable[tuple[Version, int]]) -> bool:
    """Git's heading is the last unindented line, even where that construct has since ended."""
    for version, row in rows:
        root = version.tree.root_node
        if root.has_error:
            return True
        node = root.descendant_for_byte_range(version.offset(row), version.offset(row) + 1)
        while node and node != root:
            if version.line(version.row(node.start_byte)).startswith(heading):
                return True
            node = node.parent
    return False
