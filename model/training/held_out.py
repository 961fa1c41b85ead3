"""Which examples an audience's adapter learns from, and which it is judged on."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from patchexplainer.model.adapters.store import Audience
from patchexplainer.model.data.dataset import read_examples
from patchexplainer.model.data.example import Example

MIN_HELD_OUT = 10
_ONE_IN = 5
MIN_EXAMPLES = MIN_HELD_OUT * _ONE_IN


@dataclass(frozen=True, slots=True)
class Division:
    dataset: Path
    audience: Audience
    held_out: tuple[Example, ...]

    def training(self) -> Iterator[Example]:
        """The private adapter learns from public history too; never the reverse."""
        # A later change quotes earlier titles, so only what precedes the held-out ones is safe.
        held = {(each.repository, each.commit) for each in self.held_out}
        first: dict[str, int] = {}
        for each in self.held_out:
            first[each.repository] = min(each.time, first.get(each.repository, each.time))
        for each in read_examples(self.dataset, "train"):
            if (
                (self.audience == "private" or not each.private)
                and (each.repository, each.commit) not in held
                and each.time <= first.get(each.repository, each.time)
            ):
                yield each


def divide(dataset: Path, audience: Audience, most: int) -> Division | None:
    """Hold out the newest changes of the repositories that it will serve; None if too few."""
    count = 0

    def served() -> Iterator[Example]:
        nonlocal count
        for each in read_examples(dataset):
            if each.private == (audience == "private"):
                count += 1
                yield each

    newest = heapq.nlargest(most, served(), key=lambda each: each.time)
    if count < MIN_EXAMPLES:
        return None
    return Division(dataset, audience, tuple(newest[: count // _ONE_IN]))
