"""All that syntax trees tell of each file, within the limits on size and time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from patchexplainer.model.context.diff.importance import ranked
from patchexplainer.model.context.diff.large_files import without_pointer
from patchexplainer.model.context.syntax.budget import STEP_SECONDS, Budget, OutOfTime
from patchexplainer.model.context.syntax.comparison import Comparison, compare
from patchexplainer.model.context.syntax.languages import language_of, query
from patchexplainer.model.context.syntax.scope import Scope
from patchexplainer.model.context.syntax.slicing import related_rows
from patchexplainer.model.context.syntax.trees import Parsed, parse, with_texts
from patchexplainer.model.records import FileChange, Role, Snapshot

MAX_PARSED_FILES = 200
MAX_PARSED_BYTES = 3_000_000
MAX_SLICED_FILES = 20


@dataclass(frozen=True, slots=True, eq=False)
class Analysed:
    """A changed file. If it was parsed, its hunks name the definitions around them."""

    change: FileChange
    role: Role
    parsed: Parsed | None = None
    comparison: Comparison | None = None  # where the trees can be trusted for facts
    scopes: tuple[str, ...] = ()
    related: tuple[int, ...] = ()  # rows of the old file
    timed_out: bool = False


def analyse(snapshot: Snapshot, budget: Budget) -> Iterator[Analysed]:
    """The most important files come first, and so are the first to get time."""
    count = size = edited = 0
    for change, role in ranked([*map(without_pointer, snapshot.files)], snapshot.attributes):
        file = Analysed(with_texts(change), role)
        has_room = count < MAX_PARSED_FILES and size < MAX_PARSED_BYTES
        if has_room and role not in ("generated", "vendored"):
            file = _in_time(file, budget, sliced=edited < MAX_SLICED_FILES)
        if file.parsed:
            count += 1
            size += max(len(file.parsed.old.data), len(file.parsed.new.data))
            edited += _is_edited(change)
        yield file


def _in_time(file: Analysed, budget: Budget, *, sliced: bool) -> Analysed:
    change = file.change
    text = change.after or change.before
    language = language_of(change.path, text) if text and change.hunks else None
    if language is None:
        return file
    # Compiled once in a process, which is not for the first file to pay.
    query(language, flow=False)
    if sliced := sliced and _is_edited(change):
        query(language, flow=True)
    try:
        with budget.step(min(STEP_SECONDS, budget.left)):
            parsed = parse(change, budget)
            return _read(file, parsed, sliced=sliced) if parsed else file
    except OutOfTime:
        return replace(file, timed_out=True)


def _read(file: Analysed, parsed: Parsed, *, sliced: bool) -> Analysed:
    scope, change = Scope(parsed), file.change
    hunks = tuple(
        replace(
            hunk,
            heading=scope.heading(hunk) if _is_edited(change) else hunk.heading,
            within=scope.within(hunk),
        )
        for hunk in change.hunks
    )
    return Analysed(
        change=replace(change, hunks=hunks),
        role=file.role,
        parsed=parsed,
        comparison=compare(scope) if parsed.complete else None,
        scopes=scope.names(),
        related=tuple(related_rows(scope)) if sliced else (),
    )


def _is_edited(change: FileChange) -> bool:
    return change.status not in ("added", "deleted")
