"""Mines repositories into a data set, and picks up where an interrupted run stopped."""

import hashlib
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import ValidationError

from patchexplainer.model.data.candidates import candidates, is_within
from patchexplainer.model.data.contents import (
    FORMAT_VERSION,
    MANIFEST,
    WORK,
    Damaged,
    Manifest,
    Plan,
    Shard,
    SplitBy,
    read_manifest,
    write_whole,
)
from patchexplainer.model.data.dataset import SHARD_SIZE, finish, is_dataset
from patchexplainer.model.data.origins import Origin
from patchexplainer.model.data.splits import TEST_SHARE
from patchexplainer.model.data.workers import Batch, Workers, finished_shards
from patchexplainer.model.errors import InputError
from patchexplainer.model.git.log import Landed
from patchexplainer.model.git.remote import fetch, is_url
from patchexplainer.model.git.repository import Repository

MIN_EXAMPLES = 2
_LOCK = ".lock"
_SHARDS = f"{'[0-9a-f]' * 20}.jsonl.gz"
_PAGE = 5_000

# Given a repository's name, its examples so far, and about how many there will be (None: unknown).
# The last call for each repository has the two equal.
Progress = Callable[[str, int, int | None], None]


def mine_dataset(
    folder: Path,
    origins: Sequence[Origin],
    plan: Plan | None = None,
    *,
    split: SplitBy = "time",
    test_share: float = TEST_SHARE,
    jobs: int = 1,
    overwrite: bool = False,
    progress: Progress = lambda name, done, total: None,
) -> Manifest:
    """A data set that is already in `folder` stays usable until the new one is whole."""
    plan = (plan or Plan()).model_copy(update={"sources": tuple(o.name for o in origins)})
    if split == "project" and len(origins) < 2:
        raise InputError("a split by project needs at least two repositories")
    with _holding(folder):
        done = [*_earlier_shards(folder, plan, overwrite), *finished_shards(folder)]
        with closing(Workers(folder, jobs, done)) as workers:
            run = _Run(folder, plan, workers, progress)
            shards = tuple(shard for origin in origins for shard in run.mine(origin))
        manifest = Manifest(version=FORMAT_VERSION, plan=plan, tips=run.tips, shards=shards)
        if manifest.examples < MIN_EXAMPLES:
            _discard(folder)
            raise InputError(
                f"too little history: {manifest.examples} usable changes, and a data set needs "
                f"{MIN_EXAMPLES}; only titles of 3 to 15 words count, and none by a bot"
            )
        manifest = finish(folder, manifest, split, test_share)
        _tidy(folder, shards)
        return manifest


class _Run:
    def __init__(self, folder: Path, plan: Plan, workers: Workers, progress: Progress) -> None:
        self._folder, self._plan, self._workers, self._progress = folder, plan, workers, progress
        self._state = folder / WORK / "plan.json"
        self._state.parent.mkdir(exist_ok=True)
        self.tips: dict[str, str] = {}
        with suppress(FileNotFoundError, ValidationError):
            earlier = Manifest.model_validate_json(self._state.read_bytes())
            # Going on from the same commits gives the same batches, though branches have moved.
            self.tips = dict(earlier.tips) if earlier.plan == plan else {}
        self._save()

    def mine(self, origin: Origin) -> Iterator[Shard]:
        self._progress(origin.name, 0, None)
        count = 0
        with Repository(self._local(origin)) as repository:
            if tip := self._tip(repository, origin.name):
                total = self._estimate(repository, tip)
                for shard in self._shards(repository, origin, tip):
                    count += shard.examples
                    self._progress(origin.name, count, max(total, count + 1))
                    yield shard
        self._progress(origin.name, count, count)

    def _shards(self, repository: Repository, origin: Origin, tip: str) -> Iterator[Shard]:
        pulls = origin.pulls() if origin.pulls else None
        changes = candidates(repository, tip, self._plan.since, self._plan.before, pulls)
        wanted = self._plan.limit
        # Some candidates prove useless when read, so further rounds make up the limit.
        while wanted != 0:
            batches = self._batches(origin, islice(changes, wanted))
            counts = []
            for shard in self._workers.mine(repository, batches):
                counts.append(shard.examples)
                yield shard
            wanted = wanted - sum(counts) if wanted and counts else 0

    def _batches(self, origin: Origin, changes: Iterator[Landed]) -> Iterator[Batch]:
        while batch := tuple(islice(changes, SHARD_SIZE)):
            yield Batch(origin.name, origin.private, self._plan.kind, batch)

    def _local(self, origin: Origin) -> Path:
        if not is_url(origin.location):
            return Path(origin.location)
        digest = hashlib.sha256(origin.name.encode()).hexdigest()[:20]
        clone = self._folder / WORK / f"{digest}.git"
        if origin.name not in self.tips or not clone.is_dir():
            shutil.rmtree(clone, ignore_errors=True)  # an interrupted fetch leaves its locks
            fetch(origin.location, clone, token=origin.token() if origin.token else None)
        return clone

    def _tip(self, repository: Repository, name: str) -> str | None:
        tip = repository.find(self.tips.get(name, ""))
        if not tip:
            revision = self._plan.revision
            tip = repository.find(revision) if revision == "HEAD" else repository.resolve(revision)
        if tip:
            self.tips[name] = tip
            self._save()
        return tip

    def _estimate(self, repository: Repository, tip: str) -> int:
        since, before = self._plan.since, self._plan.before
        within = (time for time in _times(repository, tip) if is_within(time, since, before))
        return sum(1 for _ in islice(within, self._plan.limit))

    def _save(self) -> None:
        state = Manifest(version=FORMAT_VERSION, plan=self._plan, tips=self.tips)
        write_whole(self._state, state.model_dump_json().encode())


def _times(repository: Repository, tip: str) -> Iterator[int]:
    """When each first parent landed. It asks in pages, as git keeps every commit that it reads."""
    options = ("--first-parent", "--timestamp", "--parents", f"--max-count={_PAGE}")
    parents = [tip]
    while parents:
        for line in repository.run("rev-list", *options, parents[0], "--").decode().splitlines():
            time, _, *parents = line.split()
            yield int(time)


@contextmanager
def _holding(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        others = [path for path in folder.iterdir() if path.name != _LOCK]
        if others and not is_dataset(folder):
            raise InputError(f"{folder} holds other files; give a new or empty folder")
        with FileLock(folder / _LOCK, timeout=0):
            yield
    except Timeout as error:
        raise InputError(f"another run is mining into {folder}") from error
    except OSError as error:
        raise InputError(f"cannot write the data set {folder}: {error.strerror}") from error


def _earlier_shards(folder: Path, plan: Plan, overwrite: bool) -> tuple[Shard, ...]:
    if overwrite or not (folder / MANIFEST).exists():
        return ()
    try:
        earlier = read_manifest(folder)
    except Damaged:
        if any(folder.glob(_SHARDS)):
            return ()
        raise  # with no shard beside it, the file may be another program's
    if earlier.plan != plan:
        raise InputError(
            f"{folder} holds a data set of other repositories or options; "
            "give another folder, or --overwrite"
        )
    return earlier.shards


def _discard(folder: Path) -> None:
    """Undo a run that came to nothing. An earlier data set stays as it is."""
    if (folder / MANIFEST).exists():
        shutil.rmtree(folder / WORK)
    else:
        _tidy(folder, ())


def _tidy(folder: Path, shards: Sequence[Shard]) -> None:
    kept = {shard.file for shard in shards}
    for path in (*folder.glob(_SHARDS), *folder.glob("*.*.partial")):
        if path.name not in kept:
            path.unlink()
    shutil.rmtree(folder / WORK)
