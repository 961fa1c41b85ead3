"""The rows of a list, in the seeded order that `evaluate` samples them."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import TypeVar

from patchexplainer.model.data.example import Example
from patchexplainer.model.data.mine import example_at
from patchexplainer.model.errors import InputError
from patchexplainer.model.evaluation.cases import Selection
from patchexplainer.model.evaluation.rows import Row, read_rows
from patchexplainer.model.git.repository import Repository

T = TypeVar("T")


def sample(rows: Path, clones: str, seed: int = 0) -> Iterator[Example]:
    return read_sample(rows, clones, seed, _example)


def read_sample(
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


def _example(repository: Repository, row: Row) -> Example:
    kind = "pull" if row.kind == "pull" else "commit"
    return example_at(repository, row.commit, kind, name=row.repository)
