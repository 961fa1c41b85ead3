"""The sizes of a pull request's commits, as a part of a query that is sent anyway."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from patchexplainer.model.records import Commit, worth_sizing

_OBJECT_ID = re.compile(r"[0-9a-f]{40,64}")
_SIZE = "... on Commit { additions deletions }"


def size_selection(commits: Sequence[Commit], ids: Sequence[str]) -> str:
    """A selection on the repository. Asking by id means that a push cannot mix two heads."""
    places = (place for place in worth_sizing(commits) if _OBJECT_ID.fullmatch(ids[place]))
    return " ".join(f'c{place}: object(oid: "{ids[place]}") {{ {_SIZE} }}' for place in places)


def with_sizes(commits: Sequence[Commit], answer: Any) -> tuple[Commit, ...]:
    sizes = (answer.get(f"c{place}") for place in range(len(commits)))
    return tuple(
        replace(commit, added=size["additions"], removed=size["deletions"]) if size else commit
        for commit, size in zip(commits, sizes, strict=True)
    )
