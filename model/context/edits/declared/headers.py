"""Changed headers: parameters, return types, overloads, visibility and `async`."""

from collections.abc import Iterator
from dataclasses import replace

from patchexplainer.model.context.edits.declared.breaking import Callers
from patchexplainer.model.context.edits.declared.definitions import about, added
from patchexplainer.model.context.edits.declared.parameters import parameter_edits
from patchexplainer.model.context.edits.lines import span_of
from patchexplainer.model.context.syntax.comparison import Comparison
from patchexplainer.model.context.syntax.definitions import Definition, function_node, header
from patchexplainer.model.context.syntax.remarks import full_rows
from patchexplainer.model.context.syntax.visibility import is_open, is_public, modifiers
from patchexplainer.model.records import Edit, Span

_ACCESS = ("open", "public", "protected", "internal", "fileprivate", "private")
_TRAITS = ("async", "suspend", "static", "abstract", "final", "sealed", "unsafe", "const")
_OVERLOADING = ("java", "c_sharp", "cpp", "kotlin", "scala", "swift")


def header_edits(comparison: Comparison, callers: Callers) -> Iterator[Edit]:
    path = comparison.scope.parsed.new.path
    for olds, news in comparison.reshaped:
        if len(olds) == len(news) == 1:
            yield from changed_header(olds[0], news[0], callers)
        elif not (olds and news) and comparison.scope.parsed.new.language.name in _OVERLOADING:
            for new in filter(_is_overload, news):
                yield replace(added(new, (span_of(full_rows(new)),)), what="overload")
            for old in filter(_is_overload, olds):
                lines = (span_of(full_rows(old)),)
                yield replace(about(old, "removed", path), what="overload", old_lines=lines)


def changed_header(old: Definition, new: Definition, callers: Callers) -> Iterator[Edit]:
    if old.what != new.what:
        return
    edits = (*parameter_edits(old, new, callers), *_trait_edits(old, new, callers))
    # Upkeep gets the header's lines only if nothing else does.
    for edit in sorted(edits, key=lambda edit: edit.kind == "upkeep"):
        yield replace(edit, old_lines=_header_lines(old), new_lines=_header_lines(new))


def _trait_edits(old: Definition, new: Definition, callers: Callers) -> Iterator[Edit]:
    edit = about(new, "changed", new.version.path)
    before, after = _words(old), _words(new)
    was, now = _access(old, before), _access(new, after)
    if was != now:
        is_hidden = not is_public(new) and callers.can_reach(old)
        yield replace(
            edit, old=was, new=now, public=edit.public or is_public(old), breaking=is_hidden
        )
    language = new.version.language.name
    for trait in _TRAITS:
        # Outside Rust, `const` belongs to a type or a variable. C's `static` is its `private`.
        if (trait == "const" and language != "rust") or (trait == "static" and was != now):
            continue
        if (trait in before) != (trait in after):
            yield replace(edit, old=trait) if trait in before else replace(edit, new=trait)


def _words(definition: Definition) -> set[str]:
    """Its modifiers, with an `async` that stands after the name."""
    is_async = any(child.type == "async" for child in function_node(definition.node).children)
    return modifiers(definition) | ({"async"} if is_async else set())


def _access(definition: Definition, words: set[str]) -> str:
    """Its keyword, or else what the language's rule comes to."""
    if keyword := next((word for word in _ACCESS if word in words), ""):
        return keyword
    if definition.version.language.name in ("java", "swift"):
        inherits = definition.parent and definition.parent.what in ("interface", "protocol", "impl")
        own = "package-private" if definition.version.language.name == "java" else "internal"
        return "public" if inherits and is_public(definition) else own
    return "public" if is_open(definition) else "static" if "static" in words else "private"


def _header_lines(definition: Definition) -> tuple[Span, ...]:
    tokens, version = header(definition), definition.version
    return (
        ((version.row(tokens[0].start_byte) + 1, version.rows(tokens[-1]).stop),) if tokens else ()
    )


def _is_overload(definition: Definition) -> bool:
    changed = definition.version.changes(definition.rows)
    return (
        definition.what in ("function", "method", "constructor") and definition.name_row in changed
    )
