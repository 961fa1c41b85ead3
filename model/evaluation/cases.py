"""A past change that is ready to be replayed, whatever its source."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from patchexplainer.model.context.account.plain_title import plain_title
from patchexplainer.model.data.example import Example
from patchexplainer.model.evaluation.metrics import exact_match

# "diff": the change's own messages are hidden. "pull": its original commits are given.
Kind = Literal["diff", "pull"]
Subset = Literal["diff", "pull", "reworded"]


@dataclass(frozen=True, slots=True)
class Case:
    example: Example
    nearest: Callable[[], str]  # NNGen's title; a resumed run does not search for it again
    columns: Mapping[str, str] = field(default_factory=dict)  # other systems' titles, from a list


@dataclass(frozen=True, slots=True)
class Selection:
    """Which changes of a source to replay."""

    subset: Subset | None = None
    count: int | None = None
    seed: int = 0

    def allows(self, kind: Kind) -> bool:
        return self.subset is None or (self.subset == "diff") == (kind == "diff")

    def keeps(self, example: Example) -> bool:
        return self.allows(kind_of(example)) and (self.subset != "reworded" or reworded(example))

    def rank(self, repository: str, commit: str) -> bytes:
        """A change's place in the sample. It depends on no other change, so samples nest."""
        return hashlib.sha256(f"{self.seed} {repository} {commit}".encode()).digest()


@dataclass(frozen=True, slots=True)
class Source:
    """Cases are read as they are asked for, so `expected` is only an upper bound."""

    name: str
    cases: Iterable[Case]
    expected: int
    left_out: list[str] = field(default_factory=list)  # a reason for each unreadable change so far


def kind_of(example: Example) -> Kind:
    return "pull" if example.kind == "pull" else "diff"


def reworded(example: Example) -> bool:
    """Whether this is a pull request whose title cannot be had by copying a commit subject."""
    subjects = (plain_title(commit.subject) for commit in example.context.words.commits)
    return example.kind == "pull" and not any(exact_match(example.title, s) for s in subjects)
