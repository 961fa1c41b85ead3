"""Mines batches of changes into shards, here or in several processes."""

import gc
import hashlib
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from pydantic import ValidationError

from patchexplainer.model.data.contents import WORK, Shard, write_whole
from patchexplainer.model.data.dataset import shard_fault, write_shard
from patchexplainer.model.data.example import Kind
from patchexplainer.model.data.mine import mine_change
from patchexplainer.model.git.log import Landed
from patchexplainer.model.git.repository import Repository


@dataclass(frozen=True, slots=True)
class Batch:
    name: str
    private: bool
    kind: Kind | None
    changes: tuple[Landed, ...]

    @property
    def key(self) -> str:
        return hashlib.sha256(f"{version('patchexplainer')} {self!r}".encode()).hexdigest()[:20]


class Workers:
    """With one job, the work is done in this process. `done` are shards from an earlier run."""

    def __init__(self, folder: Path, jobs: int, done: Iterable[Shard]) -> None:
        self._folder, self._jobs = folder, jobs
        self._done = {shard.key: shard for shard in done}
        self._pool: ProcessPoolExecutor | None = None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def mine(self, repository: Repository, batches: Iterable[Batch]) -> Iterator[Shard]:
        """In order. Only a few batches are ever waiting, however long the history."""
        waiting: deque[Future[Shard] | Shard] = deque()
        for batch in batches:
            waiting.append(self._start(repository, batch))
            while waiting and (len(waiting) > 2 * self._jobs or isinstance(waiting[0], Shard)):
                yield _result(waiting.popleft())
        yield from map(_result, waiting)

    def _start(self, repository: Repository, batch: Batch) -> Future[Shard] | Shard:
        done = self._done.get(batch.key)
        if done and not shard_fault(self._folder, done):
            return done
        if self._jobs == 1:
            return _mine(repository, self._folder, batch)
        # A forked worker would share the open git processes, and any threads' locks.
        context = multiprocessing.get_context("spawn")
        self._pool = self._pool or ProcessPoolExecutor(
            self._jobs, context, _follow_parent, gc.get_threshold()
        )
        return self._pool.submit(_mine_in_worker, repository.path, self._folder, batch)


def finished_shards(folder: Path) -> Iterator[Shard]:
    """Those of an interrupted run."""
    for note in (folder / WORK).glob("*.shard"):
        with suppress(ValidationError):  # its batch is then mined again
            yield Shard.model_validate_json(note.read_bytes())


def _result(work: Future[Shard] | Shard) -> Shard:
    return work if isinstance(work, Shard) else work.result()


def _mine(repository: Repository, folder: Path, batch: Batch) -> Shard:
    mined = (
        mine_change(repository, landed, batch.kind, batch.name, batch.private)
        for landed in batch.changes
    )
    shard = write_shard(folder, batch.name, batch.private, filter(None, mined))
    shard = shard.model_copy(update={"key": batch.key})
    write_whole(folder / WORK / f"{shard.key}.shard", shard.model_dump_json().encode())
    return shard


class _Opened:
    """A worker keeps its repository open, so that the history's cache serves the next batch."""

    repository: Repository | None = None


def _mine_in_worker(path: Path, folder: Path, batch: Batch) -> Shard:
    if _Opened.repository and _Opened.repository.path != path:
        _Opened.repository.close()
        _Opened.repository = None
    _Opened.repository = _Opened.repository or Repository(path)
    return _mine(_Opened.repository, folder, batch)


def _follow_parent(*thresholds: int) -> None:
    """Collect garbage as it does. End quietly on Ctrl-C, and at once if it is killed."""
    gc.set_threshold(*thresholds)
    signal.signal(signal.SIGINT, signal.SIG_DFL)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
