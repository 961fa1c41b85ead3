"""One local model, shared by any number of threads."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from patchexplainer.model.backends.adapter_files import Stamp, stamp
from patchexplainer.model.backends.download import model_folder
from patchexplainer.model.backends.load import Engine, check_fit, engine_for
from patchexplainer.model.backends.protocol import Backend, Candidate
from patchexplainer.model.records import Context

Question = tuple[Context, int]  # a change, and how many titles are wanted for it


@dataclass(frozen=True, slots=True, eq=False)
class _Request:
    question: Question
    backend: Backend
    adapter: Path | None
    answer: Future[list[Candidate]] = field(default_factory=Future)


class SharedModel:
    """Answers the oldest question first, in one batch with others for the same adapter."""

    def __init__(self, name: str) -> None:
        self._name = name
        # Always the same thread: torch keeps a pool and kernel caches for each that calls it.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="model")
        self._folder: Path | None = None
        self._backends: dict[Engine, Backend] = {}
        self._backend_of: dict[Stamp | None, Backend] = {}  # for each adapter that fits
        self._waiting: list[_Request] = []
        self._finding, self._queueing = threading.Lock(), threading.Lock()

    def backend(self, adapter: Path | None) -> Backend:
        """The backend that can run this adapter, loaded on first use."""
        key = stamp(adapter) if adapter else None
        if key not in self._backend_of:
            with self._finding:
                self._folder = self._folder or model_folder(self._name)
            self._backend_of[key] = self._thread.submit(self._load, self._folder, adapter).result()
        return self._backend_of[key]

    def titles(self, questions: Sequence[Question], adapter: Path | None) -> list[list[Candidate]]:
        backend = self.backend(adapter)
        requests = [_Request(question, backend, adapter) for question in questions]
        with self._queueing:
            self._waiting += requests
        self._thread.submit(self._serve, requests)
        return [request.answer.result() for request in requests]

    def _load(self, folder: Path, adapter: Path | None) -> Backend:
        if adapter:
            check_fit(adapter, folder)
        engine = engine_for(folder, adapter)
        if engine not in self._backends:
            self._backends[engine] = engine(folder)
        return self._backends[engine]

    def _serve(self, requests: list[_Request]) -> None:
        for first in requests:
            if first.answer.done():  # it joined an earlier batch
                continue
            with self._queueing:
                alike = [
                    each
                    for each in self._waiting
                    if each is not first
                    and (each.backend, each.adapter) == (first.backend, first.adapter)
                ]
                batch = [first, *alike][: first.backend.batch_size]
                self._waiting = [each for each in self._waiting if each not in batch]
            _answer(batch)


def _answer(batch: list[_Request]) -> None:
    contexts, counts = zip(*(request.question for request in batch), strict=True)
    try:
        found = batch[0].backend.read(contexts, batch[0].adapter).titles(counts)
    except BaseException as error:  # a panic in the tokenizer is no Exception
        if len(batch) == 1:
            batch[0].answer.set_exception(error)
            return
    else:
        for request, candidates in zip(batch, found, strict=True):
            request.answer.set_result(candidates)
        return
    # One at a time shows which change is at fault, and spares the others.
    for request in batch:
        _answer([request])
