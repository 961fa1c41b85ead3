"""Rust's `impl Trait for Type`: one edit, in place of one for each of its methods."""

from collections.abc import Iterator

from patchexplainer.model.context.edits.lines import quoted, span_of
from patchexplainer.model.context.facts.definitions import Differences
from patchexplainer.model.context.syntax.definitions import Definition
from patchexplainer.model.context.syntax.remarks import full_rows
from patchexplainer.model.records import Edit


def implementation_edits(file: Differences) -> Iterator[Edit]:
    scope = file.comparison.scope
    path = scope.parsed.new.path
    olds, news = _by_name(scope.old), _by_name(scope.new)
    # Those of a type that comes, goes or moves are its details.
    types = {
        item.name for item in (*file.comparison.come, *file.comparison.gone) if not item.owners
    }
    for name, new in news.items():
        if name not in olds and new.name not in types and _is_whole(new):
            lines = (span_of(full_rows(new)),)
            yield Edit("definition", "added", path, name, "implementation", new_lines=lines)
    for name, old in olds.items():
        if name not in news and old.name not in types and _is_whole(old):
            lines = (span_of(full_rows(old)),)
            yield Edit("definition", "removed", path, name, "implementation", old_lines=lines)


def _by_name(definitions: list[Definition]) -> dict[str, Definition]:
    found = {}
    for item in definitions:
        trait, target = map(item.node.child_by_field_name, ("trait", "type"))
        if item.what == "impl" and trait and target and not item.parent:
            found[quoted(f"{item.version.text(trait)} for {item.version.text(target)}")] = item
    return {name: item for name, item in found.items() if name}


def _is_whole(block: Definition) -> bool:
    """Whether all of it changed. A diff may match its closing brackets with a neighbour's."""
    version, changed = block.version, set(block.version.changes(block.rows))
    return all(row in changed or not version.line(row).strip("}); ") for row in block.rows)
