"""What the title ladder needs from a model."""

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


class Backend(Protocol):
    def use(self, adapter: Path | None) -> None:
        """Load the model with this adapter, in place of the last one."""
        ...

    def titles(self, context: Context, count: int) -> list[Candidate]:
        """Up to `count` titles, best first. A single one is the greedy title."""
        ...
