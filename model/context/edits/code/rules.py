"""The rules that read edits from a source file's two syntax trees.

`differences.py` finds the pieces that differ. Each goes to the first rule here that can tell it
truly, and `coverage.py` then shares out the changed lines.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from patchexplainer.model.context.edits.code import (
    calls,
    conditions,
    guards,
    handlers,
    statements,
    texts,
    upkeep,
    values,
)
from patchexplainer.model.context.edits.code.coverage import with_lines
from patchexplainer.model.context.edits.code.differences import Difference, differences
from patchexplainer.model.context.edits.code.pieces import root_of
from patchexplainer.model.context.edits.code.sites import Reading, Site
from patchexplainer.model.context.syntax.analysis import Analysed
from patchexplainer.model.records import Edit

Rule = Callable[[Site], Edit | None]

_RULES: tuple[Rule, ...] = (
    upkeep.imports,
    upkeep.types,
    upkeep.order,
    statements.annotation,
    statements.relocated,
    calls.call,
    guards.guard,
    handlers.handler,
    handlers.alternative,
    values.assignment,
    conditions.condition,
    values.constant,
    calls.link,
    calls.function,
    values.direct_value,
    texts.text,
    calls.argument,
    values.entry,
    values.value,
    statements.statement,
    conditions.long_expression,
)
_WRAPPING_RULES = (guards.wrapping, handlers.handler, statements.enclosure)
_RULES_BY_FORM: dict[str, tuple[Rule, ...]] = {
    "wrapped": _WRAPPING_RULES,
    "unwrapped": _WRAPPING_RULES,
    "reordered": (upkeep.imports, upkeep.order, statements.moved),
}
_MAX_DIFFERENCES = 300  # in one file; a change with more is not told by its details


def code_edits(file: Analysed) -> Iterator[Edit]:
    if file.comparison is None:
        return
    scope = file.comparison.scope
    found = differences(root_of(scope.parsed.old), root_of(scope.parsed.new))
    reading = Reading(file.change, scope, found)
    read = ((each, _edit(Site(each, reading))) for each in found[:_MAX_DIFFERENCES])
    yield from _merged(with_lines(reading, {each: edit for each, edit in read if edit}))


def _edit(site: Site) -> Edit | None:
    rules = _RULES_BY_FORM.get(site.difference.form, _RULES)
    if _is_in_header(site.difference):
        rules = (upkeep.types, statements.annotation)
    elif _is_unsure(site.difference) or site.moves.is_extraction(site.difference):
        rules = (upkeep.imports,)
    return next(filter(None, (rule(site) for rule in rules)), None)


def _is_unsure(difference: Difference) -> bool:
    """The parser failed, or a statement seems to come or go while most of its lines stay."""
    piece = difference.pieces[0]
    is_lone = not (difference.is_inline or (difference.old and difference.new))
    stays = is_lone and 2 * len(piece.version.changes(piece.rows)) < len(piece.rows)
    return difference.is_broken or stays


def _is_in_header(difference: Difference) -> bool:
    """Names, parameters and signatures are compared with the definitions, in `from_facts.py`."""
    for piece in difference.new_parent.outward():
        if piece.role in ("block", "annotation") or piece.field in ("body", "value"):
            return False
        if piece.is_definition:
            return True
    return False


def _merged(edits: Iterable[Edit]) -> Iterator[Edit]:
    """The same edit in several places is one edit."""
    alike: dict[Edit, list[Edit]] = {}
    for edit in edits:
        alike.setdefault(replace(edit, old_lines=(), new_lines=(), note=""), []).append(edit)
    for edit, places in alike.items():
        old = tuple(span for place in places for span in place.old_lines)
        new = tuple(span for place in places for span in place.new_lines)
        note = next((place.note for place in places if place.note), "")
        yield replace(edit, old_lines=old, new_lines=new, note=note)
