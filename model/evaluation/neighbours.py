"""The earlier diffs that NNGen searches: a repository's own, and never a later one."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from patchexplainer.model.context.secrets import redact
from patchexplainer.model.context.style.history import usable_title
from patchexplainer.model.data.contents import Manifest
from patchexplainer.model.data.dataset import read_shard
from patchexplainer.model.data.example import Example
from patchexplainer.model.evaluation.baselines import POOL, Bag, diff_text, nngen
from patchexplainer.model.git.log import CHUNK, Landed, Logged, read_chunk, read_commit
from patchexplainer.model.git.repository import Repository
from patchexplainer.model.records import PastChange

_MAX_PATCH_BYTES = 200_000
_PATHS_AND_CHANGES = re.compile(rb"^(?!--- )[-+].*", re.MULTILINE)
_DIFF = ("diff-tree", "--stdin", "-r", "-p", "-U0", "--root", "--no-commit-id", "--no-ext-diff")


class CloneNeighbours:
    """Follows parents, not dates, which can be in any order. Each diff is read once."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._links: dict[str, tuple[tuple[str, ...], list[Landed]]] = {}
        self._bags: dict[str, Bag | None] = {}

    def nearest(self, example: Example) -> str:
        commit = read_commit(self._repository, example.commit)
        earlier = filter(None, map(self._bag, self._landed(commit.parents)))
        return nngen(Bag.of("", self._text(commit)), islice(earlier, POOL))

    def _landed(self, parents: tuple[str, ...]) -> Iterator[Landed]:
        while parents:
            if parents[0] not in self._links:
                for commit, changes in read_chunk(self._repository, parents[0], CHUNK, self._links):
                    self._links[commit.id] = commit.parents, changes
            parents, changes = self._links[parents[0]]
            yield from changes

    def _bag(self, landed: Landed) -> Bag | None:
        commit = landed.commit
        if commit.id not in self._bags:
            title = usable_title(PastChange(landed.landing.title, landed.author.name))
            self._bags[commit.id] = Bag.of(redact(title), self._text(commit)) if title else None
        return self._bags[commit.id]

    def _text(self, commit: Logged) -> str:
        request = " ".join((commit.id, *commit.parents[:1]))
        patch, _ = self._repository.pipe(*_DIFF).diff(request, _MAX_PATCH_BYTES)
        # Only the start is wanted, so this picks lines and does not parse what may be cut off.
        lines = _PATHS_AND_CHANGES.findall(patch[:_MAX_PATCH_BYTES])
        return b"\n".join(lines).decode(errors="replace")


class DatasetNeighbours:
    """A data set keeps each repository's examples newest first, and its test split on top."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._folder, self._manifest = folder, manifest
        self._places: dict[tuple[str, str], int] = {}
        self._bags: dict[str, list[Bag]] = {}

    def nearest(self, example: Example) -> str:
        if example.repository not in self._bags:
            self._load(example.repository)
        bags, place = self._bags[example.repository], self._places[_key(example)]
        return nngen(bags[place], bags[place + 1 : place + 1 + POOL])

    def _load(self, repository: str) -> None:
        shards = [shard for shard in self._manifest.shards if shard.repository == repository]
        examples = (example for shard in shards for example in read_shard(self._folder, shard))
        bags = self._bags[repository] = []
        for example in islice(examples, sum(shard.test for shard in shards) + POOL):
            # A change that is there twice takes its last place, so that it cannot find itself.
            self._places[_key(example)] = len(bags)
            bags.append(Bag.of(example.title, diff_text(example.context.files)))


def _key(example: Example) -> tuple[str, str]:
    return example.repository, example.commit
