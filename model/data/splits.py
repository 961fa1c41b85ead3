"""Chooses the test split. It is always some first examples of a shard, so a count records it."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from patchexplainer.model.data.contents import Shard
from patchexplainer.model.data.example import Example
from patchexplainer.model.errors import InputError

TEST_SHARE = 0.2


def split_by_time(
    shards: Sequence[Shard], share: float, read: Callable[[Shard], Iterable[Example]]
) -> tuple[Shard, ...]:
    """The newest changes of all repositories together, so that training sees no later change."""

    def times(repository: str) -> Iterator[tuple[int, int]]:
        for number, shard in enumerate(shards):
            if shard.repository == repository:
                yield from [(-example.time, number) for example in read(shard)]

    # Merging keeps each repository's own order, even where its dates tie or go backwards.
    newest = heapq.merge(*map(times, dict.fromkeys(shard.repository for shard in shards)))
    size = _test_size(sum(shard.examples for shard in shards), share)
    counts = Counter(number for _, number in islice(newest, size))
    return tuple(shard.model_copy(update={"test": counts[n]}) for n, shard in enumerate(shards))


def split_by_project(shards: Sequence[Shard], share: float) -> tuple[Shard, ...]:
    """Whole repositories, picked by a hash of their names so that every run picks the same."""
    names = {shard.repository for shard in shards if shard.examples}
    if len(names) < 2:
        raise InputError("a split by project needs examples from at least two repositories")
    ordered = sorted(names, key=lambda name: hashlib.sha256(name.encode()).digest())
    held = ordered[: _test_size(len(names), share)]
    return tuple(
        shard.model_copy(update={"test": shard.examples if shard.repository in held else 0})
        for shard in shards
    )


def _test_size(total: int, share: float) -> int:
    """At least one for each side, unless the share asks for none."""
    size = round(total * share)
    return max(min(max(size, 1), total - 1), 0) if 0 < share < 1 else size
