"""What the title ladder needs from a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from patchexplainer.model.records import Context

MAX_TITLE_TOKENS = 40


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str
    confidence: float | None = None  # mean log-probability of a token, where the model tells
    complete: bool = True  # False when the token limit cut it off


class Reading(Protocol):
    """A batch of changes that the model has read. It is valid until the next `read`."""

    def titles(self, counts: Sequence[int]) -> list[list[Candidate]]:
        """Up to `count` titles for each change, best first. One is the greedy title."""
        ...


class Backend(Protocol):
    batch_size: int

    def read(self, contexts: Sequence[Context], adapter: Path | None) -> Reading: ...
