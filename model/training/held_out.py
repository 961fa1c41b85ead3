"""Which examples an audience's adapter learns from, and which it is judged on."""

import heapq
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from patchexplainer.model.adapters.store import Audience
from patchexplainer.model.data.dataset import read_examples
from patchexplainer.model.data.example import Example

MIN_HELD_OUT = 10
USUAL_HELD_OUT = 200
ONE_IN = 5
MIN_EXAMPLES = MIN_HELD_OUT * ONE_IN


@dataclass(frozen=True, slots=True)
class Division:
    dataset: Path
    audience: Audience
    held_out: tuple[Example, ...]  # newest first

    def narrowed(self, most: int) -> "Division":
        return replace(self, held_out=self.held_out[:most])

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
    served = (each for each in read_examples(dataset) if each.private == (audience == "private"))
    newest, count = _newest(served, most)
    if count < MIN_EXAMPLES:
        return None
    return Division(dataset, audience, newest[: count // ONE_IN])


def divide_whole(dataset: Path, most: int) -> Division:
    """For an adapter that serves no audience yet: the test split, or else the newest changes."""
    newest, count = _newest(read_examples(dataset, "test"), most)
    if not count:
        newest, count = _newest(read_examples(dataset), most)
        newest = newest[: count // ONE_IN]
    return Division(dataset, "private", newest)


def _newest(examples: Iterable[Example], most: int) -> tuple[tuple[Example, ...], int]:
    """With the count of all, which would not fit in memory."""
    numbers = itertools.count()
    counted = (each for each, _ in zip(examples, numbers, strict=False))
    newest = heapq.nlargest(most, counted, key=lambda each: each.time)
    return tuple(newest), next(numbers)
