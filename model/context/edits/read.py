"""All the edits of a change. Each changed line belongs to one of them."""

from collections.abc import Iterable, Sequence

from patchexplainer.model.context.edits.code.rules import code_edits
from patchexplainer.model.context.edits.formats.known import reader_of
from patchexplainer.model.context.edits.from_facts import fact_edits
from patchexplainer.model.context.edits.lines import account_for
from patchexplainer.model.context.syntax.analysis import Analysed
from patchexplainer.model.context.syntax.budget import (
    MAX_FILE_BYTES,
    STEP_SECONDS,
    Budget,
    OutOfTime,
)
from patchexplainer.model.records import Edit, Fact

_NOT_READ = ("generated", "vendored", "lock", "changelog")


def read_edits(files: Sequence[Analysed], facts: Sequence[Fact], budget: Budget) -> list[Edit]:
    """In the order of the files."""
    edits: list[Edit] = []
    for file in files:
        own = [fact for fact in facts if fact.path == file.change.path]
        edits += account_for(file.change, [*fact_edits(file, own), *_in_time(file, budget)])
    return edits


def _in_time(file: Analysed, budget: Budget) -> list[Edit]:
    """A file that does not parse, or not in time, has only edits of the kind `other`."""
    if file.role in _NOT_READ:
        return []
    try:
        with budget.step(min(STEP_SECONDS, budget.left)):
            return list(_read(file, budget))
    except (OutOfTime, ValueError, RecursionError):
        return []


def _read(file: Analysed, budget: Budget) -> Iterable[Edit]:
    change = file.change
    if file.parsed:
        return code_edits(file)
    if change.before is None or change.after is None or not (reader := reader_of(change.path)):
        return ()
    fits = max(len(change.before), len(change.after)) <= MAX_FILE_BYTES
    return reader(change, budget) if fits else ()
