"""Definitions and tests that come, go, move or are renamed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from patchexplainer.model.context.edits.declared.breaking import Callers
from patchexplainer.model.context.edits.declared.notes import is_legal, note_from
from patchexplainer.model.context.edits.lines import quoted, span_of
from patchexplainer.model.context.facts.definitions import Differences, Pair, moved_fact
from patchexplainer.model.context.syntax.definitions import DATA, Definition
from patchexplainer.model.context.syntax.remarks import documentation, full_rows
from patchexplainer.model.context.syntax.visibility import is_public
from patchexplainer.model.records import Action, Edit, Span

_MAX_TOLD = 500  # in one file, which keeps far fewer edits
_NAMESPACED = ("class", "module", "interface", "struct", "enum", "trait")
_DECLARATORS = ("declarator", "declaration", "element")


def about(definition: Definition, action: Action, path: str) -> Edit:
    """An edit that names the definition, without lines or forms."""
    if definition.what == "test" and action in ("added", "removed"):
        return Edit("test", action, path, name=definition.name)
    return Edit(
        "definition",
        action,
        path,
        name=definition.name,
        what=definition.noun,
        owner="" if definition.what == "test" else "".join(definition.owners[-1:]),
        public=is_public(definition),
    )


def added(definition: Definition, lines: tuple[Span, ...]) -> Edit:
    edit = replace(about(definition, "added", definition.version.path), new_lines=lines)
    if edit.kind == "test":
        return edit
    comment = documentation(definition)
    return replace(
        edit, new=_value(definition), note="" if is_legal(comment) else note_from(comment)
    )


def definition_edits(file: Differences, callers: Callers) -> Iterator[Edit]:
    scope = file.comparison.scope
    path = scope.parsed.new.path
    for old, new in file.renamed:
        yield replace(
            about(new, "renamed", path),
            old=old.name,
            breaking=callers.lose(old),
            old_lines=((old.name_row + 1, old.name_row + 1),),
            new_lines=((new.name_row + 1, new.name_row + 1),),
        )
    for new, lines in _with_members(file.added[:_MAX_TOLD], scope.new).items():
        yield added(new, lines)
    for old, lines in _with_members(file.removed[:_MAX_TOLD], scope.old).items():
        yield replace(about(old, "removed", path), breaking=callers.lose(old), old_lines=lines)


def move_edits(moves: Sequence[Pair], path: str) -> Iterator[Edit]:
    """A move between files gives each of them the same edit, with that file's lines."""
    for old, new in moves:
        fact = moved_fact(old, new)
        arrives = new.version.path == path
        leaves = not arrives or bool(fact.new)
        yield replace(
            about(new, "moved", path),
            owner=fact.owner,
            old=fact.old,
            new=fact.new or fact.path,
            old_lines=(span_of(full_rows(old)),) if leaves else (),
            new_lines=(span_of(full_rows(new)),) if arrives else (),
        )


def _with_members(
    definitions: list[Definition], touched: list[Definition]
) -> dict[Definition, tuple[Span, ...]]:
    """Those that are no member of another, each with its own lines and its members'.

    Go's methods and Rust's `impl` blocks lie outside their type. A class or module of tests
    is told by its tests, and a module of classes by its classes.
    """
    namespaces = {item.owners for item in definitions if item.what in _NAMESPACED}
    told = {
        item.path: item
        for item in definitions
        if item.what != "test" and (item.what != "module" or item.path not in namespaces)
    }
    tests = [item for item in definitions if item.what == "test"]
    # The last test takes what the others leave of the class that holds them.
    told |= {path: test for test in tests for path in _prefixes(test.owners) if path in told}
    lines = defaultdict(list, {test: [span_of(full_rows(test))] for test in tests})
    for item in touched:
        path = next((path for path in _prefixes(item.path) if path in told), None)
        if path and (item.path == path or not item.parent):
            lines[told[path]].append(span_of(full_rows(item)))
    # The last new method of a new `impl` block or extension takes the block's own lines.
    for block, member in {item.parent: item for item in told.values() if item in lines}.items():
        if (
            block
            and block.what == "impl"
            and block.version.changes(block.rows)[:1] == [block.rows.start]
        ):
            lines[member].append(span_of(range(full_rows(block).start, block.name_row + 1)))
    return {item: tuple(sorted(found)) for item, found in lines.items()}


def _prefixes(path: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    return (path[:length] for length in range(1, len(path) + 1))


def _value(definition: Definition) -> str:
    """The value of a constant, variable or field, if it is short and its alone."""
    version, node = definition.version, definition.node
    if definition.what not in DATA:
        return ""
    if node.type == "preproc_def":
        return quoted(version.text(node.named_children[1]).partition("//")[0])
    while "=" not in (kinds := [child.type for child in node.children]):
        inner = [child for child in node.children if child.type.endswith(_DECLARATORS)]
        if len(inner) != 1:
            return ""
        node = inner[0]
    # In Dart, one expression is several siblings.
    after = node.children[kinds.index("=") + 1 :]
    parts = [part for part in after if not part.is_extra and part.type != ";"]
    if not parts or "," in kinds or (len(parts) > 1 and version.language.name != "dart"):
        return ""
    return quoted(version.data[parts[0].start_byte : parts[-1].end_byte].decode(errors="replace"))
