"""The changes to replay: a clone's latest, a data set's test split, or the rows of a list."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path

from patchexplainer.model.data import mine
from patchexplainer.model.data.contents import read_manifest
from patchexplainer.model.data.dataset import read_examples
from patchexplainer.model.data.example import Example, Kind
from patchexplainer.model.errors import InputError
from patchexplainer.model.evaluation.cases import Case, Selection, Source
from patchexplainer.model.evaluation.neighbours import CloneNeighbours, DatasetNeighbours
from patchexplainer.model.evaluation.rows import Row, read_rows
from patchexplainer.model.git.repository import Repository

DEFAULT_COUNT = 100
MIN_CHANGES = 5
_MINED_AS: dict[str | None, Kind] = {"diff": "commit", "pull": "pull", "reworded": "pull"}


@contextmanager
def open_clone(path: Path, selection: Selection) -> Iterator[Source]:
    """The newest changes, which are the best guide to the next ones."""
    with Repository(path) as repository:
        mined = mine.examples(repository, kind=_MINED_AS.get(selection.subset))
        examples = filter(selection.keeps, mined)
        first = list(islice(examples, MIN_CHANGES))
        if len(first) < MIN_CHANGES:
            raise InputError(
                f"too little history in {path.absolute()}: {len(first)} usable changes, and "
                f"{MIN_CHANGES} are needed; {_hint(repository, selection)}"
            )
        count = selection.count or DEFAULT_COUNT
        neighbours = CloneNeighbours(repository)
        cases = (Case(e, partial(neighbours.nearest, e)) for e in chain(first, examples))
        yield Source(repository.name, islice(cases, count), count)


@contextmanager
def open_dataset(folder: Path, selection: Selection) -> Iterator[Source]:
    manifest = read_manifest(folder)
    if not manifest.test_examples:
        raise InputError(f"the data set {folder} has no test split; mine more history")
    examples: Iterable[Example] = filter(selection.keeps, read_examples(folder, "test"))
    expected = manifest.test_examples
    if selection.count:
        examples = heapq.nsmallest(
            selection.count, examples, key=lambda e: selection.rank(e.repository, e.commit)
        )
        expected = len(examples)
    neighbours = DatasetNeighbours(folder, manifest)
    cases = (Case(example, partial(neighbours.nearest, example)) for example in examples)
    yield Source(folder.resolve().name, cases, expected)


@contextmanager
def open_rows(
    path: Path, clones: str, selection: Selection, columns: Sequence[str] = ()
) -> Iterator[Source]:
    """A row that cannot be read is counted in `left_out`, and the next takes its place."""
    rows = [row for row in read_rows(path, columns) if selection.allows(row.kind)]
    rows.sort(key=lambda row: selection.rank(row.repository, row.commit))
    left_out: list[str] = []
    with ExitStack() as stack:

        @cache
        def clone_at(folder: Path) -> tuple[Repository, CloneNeighbours]:
            repository = stack.enter_context(Repository(folder))
            return repository, CloneNeighbours(repository)

        def cases() -> Iterator[Case]:
            for row in rows:
                try:
                    case = _row_case(row, *clone_at(row.clone(clones)))
                except InputError as error:
                    left_out.append(f"{row.place}: {error}")
                    continue
                if selection.keeps(case.example):
                    yield case

        expected = min(len(rows), selection.count or len(rows))
        yield Source(path.name, islice(cases(), expected), expected, left_out)


def _row_case(row: Row, repository: Repository, neighbours: CloneNeighbours) -> Case:
    example = mine.example_at(repository, row.commit, _MINED_AS[row.kind], name=row.repository)
    example = replace(example, title=row.reference or example.title)
    if not example.title or not example.context.files:
        raise InputError(f"{row.commit[:10]} has no title or changes no file")
    return Case(example, partial(neighbours.nearest, example), row.columns)


def _hint(repository: Repository, selection: Selection) -> str:
    if repository.is_shallow:
        return "the clone is shallow, so run `git fetch --unshallow`"
    if _MINED_AS.get(selection.subset) == "pull":
        return "fetch squashed commits with `git fetch origin '+refs/pull/*/head:refs/pull/*/head'`"
    return "bots' changes and titles outside 3 to 15 words do not count"
