"""The changes of a list, in the seeded order that `evaluate` samples them."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from patchexplainer.model.data.example import Example
from patchexplainer.model.data.mine import example_at
from patchexplainer.model.errors import InputError
from patchexplainer.model.evaluation.cases import Selection
from patchexplainer.model.evaluation.rows import Row, read_rows
from patchexplainer.model.git.repository import Repository

T = TypeVar("T")
SMALL_DIFF = 5_000  # characters, which no rival shortens


@dataclass(frozen=True)
class Change:
    repository: str
    commit: str
    kind: str  # "pull" comes with its commits' messages, and "commit" without
    git_dir: str
    reference: str


def sample(rows: Path, clones: str, seed: int = 0) -> Iterator[Example]:
    return _read_sample(rows, clones, seed, _example)


def changes(
    rows: Path, clones: str, seed: int, count: int, kinds: tuple[str, ...], *, small: bool = False
) -> list[Change]:
    """The list's `kinds` ("diff", "pull") alternate."""
    readers = (partial(_change, kind=kind, small=small) for kind in kinds)
    # A list may hold a change as both kinds. With one seed, the two would follow each other.
    streams = [_read_sample(rows, clones, seed + n, read) for n, read in enumerate(readers)]
    found = list(islice(chain.from_iterable(zip(*streams, strict=False)), count))
    if len(found) < count:
        raise InputError(f"{rows} has only {len(found)} of the {count} changes that are needed")
    return found


def _read_sample(
    rows: Path, clones: str, seed: int, read: Callable[[Repository, Row], T | None]
) -> Iterator[T]:
    """What `read` makes of each row. One that cannot be read is named and left out."""
    rank = Selection(seed=seed).rank
    with ExitStack() as stack:
        opened = cache(lambda clone: stack.enter_context(Repository(clone)))
        for row in sorted(read_rows(rows), key=lambda row: rank(row.repository, row.commit)):
            try:
                found = read(opened(row.clone(clones)), row)
            except InputError as error:
                print(f"left out {row.place}: {error}", file=sys.stderr)
                continue
            if found is not None:
                yield found


def _change(repository: Repository, row: Row, kind: str, small: bool) -> Change | None:
    if row.kind != kind:
        return None
    diff = ("diff-tree", "-p", "-M", f"{row.commit}^", row.commit)
    if small and not 0 < len(repository.run(*diff)) < SMALL_DIFF:
        return None
    example, folder = _example(repository, row), str(repository.git_dir)
    reference = row.reference or example.title
    return Change(row.repository, example.commit, example.kind, folder, reference)


def _example(repository: Repository, row: Row) -> Example:
    kind = "pull" if row.kind == "pull" else "commit"
    return example_at(repository, row.commit, kind, name=row.repository)
