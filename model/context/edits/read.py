"""All the edits of a change. Each changed line belongs to one of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from patchexplainer.model.context.edits.code.rules import code_edits
from patchexplainer.model.context.edits.declared.files import file_edits, file_note
from patchexplainer.model.context.edits.declared.rules import Declarations
from patchexplainer.model.context.edits.formats.known import reader_of
from patchexplainer.model.context.edits.lines import account_for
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

_T = TypeVar("_T")


def read_edits(
    files: Sequence[Analysed], matched: Matched, dependencies: Sequence[Fact], budget: Budget
) -> list[Edit]:
    """In the order of the files."""
    declarations = Declarations(files, matched, dependencies)
    edits: list[Edit] = []
    for file in files:
        room = min(MAX_FILE_EDITS, MAX_EDITS - len(edits))
        found = _edits(file, declarations, budget) if room > 1 else file_edits(file.change)
        edits += account_for(file.change, found, room)
    return edits


def _edits(file: Analysed, declarations: Declarations, budget: Budget) -> Iterator[Edit]:
    """Where two edits span a line, the earlier gets it."""
    yield from declarations.packages(file)
    notes: list[str] = []
    if file.role not in _NOT_READ and file.change.status != "copied":
        yield from _in_time(budget, lambda: declarations.definitions(file))
        yield from _in_time(budget, lambda: _contents(file, budget))
        notes = _in_time(budget, lambda: [file_note(file)])
    yield from file_edits(file.change, *notes)


def _in_time(budget: Budget, read: Callable[[], Iterable[_T]]) -> list[_T]:
    """Nothing is read from a file that does not parse, or not in time."""
    try:
        with budget.step(min(STEP_SECONDS, budget.left)):
            return list(read())
    except (OutOfTime, ValueError, RecursionError):
        return []


def _contents(file: Analysed, budget: Budget) -> Iterable[Edit]:
    change = file.change
    if file.parsed:
        return () if change.status in ("added", "deleted") else code_edits(file)
    if change.before is None or change.after is None or not (reader := reader_of(change.path)):
        return ()
    fits = max(len(change.before), len(change.after)) <= MAX_FILE_BYTES
    return reader(change, budget) if fits else ()
