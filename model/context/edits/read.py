"""All the edits of a change. Each changed line belongs to one of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from patchexplainer.model.context.edits.code.rules import code_edits
from patchexplainer.model.context.edits.declared.files import file_edits, file_note
from patchexplainer.model.context.edits.declared.rules import Declarations
from patchexplainer.model.context.edits.fallback import fallback_edits, foreign_edits
from patchexplainer.model.context.edits.formats.known import reader_of
from patchexplainer.model.context.edits.formats.moves import with_moves
from patchexplainer.model.context.edits.lines import account_for
from patchexplainer.model.context.edits.options import with_dropped_options
from patchexplainer.model.context.edits.replacements import Replacements
from patchexplainer.model.context.facts.definitions import Matched
from patchexplainer.model.context.syntax.analysis import Analysed
from patchexplainer.model.context.syntax.budget import (
    MAX_FILE_BYTES,
    STEP_SECONDS,
    Budget,
    OutOfTime,
)
from patchexplainer.model.records import Edit, Fact

MAX_EDITS = 1000  # past this, each further file has one
MAX_FILE_EDITS = 60
_NOT_READ = ("generated", "vendored", "lock", "changelog")
_INSIDE = ("guard", "condition", "call", "argument", "value", "entry", "statement", "text")

_T = TypeVar("_T")


def read_edits(
    files: Sequence[Analysed], matched: Matched, dependencies: Sequence[Fact], budget: Budget
) -> list[Edit]:
    """In the order of the files."""
    declarations = Declarations(files, matched, dependencies)
    replacements = Replacements(file.change for file in files if file.role not in _NOT_READ)
    edits: list[Edit] = []
    for file in files:
        room = min(MAX_FILE_EDITS, MAX_EDITS - len(edits))
        found = _edits(file, declarations, replacements, budget, in_detail=room > 1)
        sized = account_for(file.change, found, room)
        edits += _without_strays(sized) if file.parsed else sized
    return with_moves(with_dropped_options(edits, files), (file.change for file in files))


def _without_strays(edits: list[Edit]) -> list[Edit]:
    """An edit without lines shares another's. It goes if a definition or replacement took them."""
    owners = {edit.owner for edit in edits if edit.kind in _INSIDE and edit.size}
    return [
        edit for edit in edits if edit.kind not in _INSIDE or edit.breaking or edit.owner in owners
    ]


def _edits(
    file: Analysed,
    declarations: Declarations,
    replacements: Replacements,
    budget: Budget,
    *,
    in_detail: bool,
) -> Iterator[Edit]:
    """Where two edits span a line, the earlier gets it."""
    change = file.change
    yield from declarations.packages(file)
    if file.role in _NOT_READ or change.status == "copied":
        yield from file_edits(change)
        return
    declared = _in_time(budget, lambda: declarations.definitions(file)) if in_detail else []
    yield from declared
    parameters = {(edit.old, edit.name) for edit in declared if edit.action == "renamed"}
    yield from replacements.references(change.path, declarations.renames, parameters)
    yield from replacements.edits(change.path, numbers=False)
    if in_detail:
        yield from _in_time(budget, lambda: _contents(file, budget))
    # What a number is for says more than that it was replaced.
    yield from replacements.edits(change.path, numbers=True)
    yield from file_edits(change, *_in_time(budget, lambda: [file_note(file)]))


def _in_time(budget: Budget, read: Callable[[], Iterable[_T]]) -> list[_T]:
    """Nothing is read if the time runs out, or the file is nested too deeply."""
    try:
        with budget.step(min(STEP_SECONDS, budget.left)):
            return list(read())
    except (OutOfTime, ValueError, RecursionError):
        return []


def _contents(file: Analysed, budget: Budget) -> Iterable[Edit]:
    change = file.change
    is_edited = change.status not in ("added", "deleted")
    if file.parsed and file.comparison:
        return (*foreign_edits(change, file.parsed), *code_edits(file)) if is_edited else ()
    texts = [text for text in (change.before, change.after) if text is not None]
    if texts and max(map(len, texts)) <= MAX_FILE_BYTES and (reader := reader_of(change.path)):
        with suppress(ValueError, RecursionError):
            return list(reader(change, budget))
    return fallback_edits(change) if is_edited else ()
