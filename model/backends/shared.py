"""One local model, shared by any number of threads."""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

from patchexplainer.model.backends.adapter_files import Stamp, stamp
from patchexplainer.model.backends.download import model_folder
from patchexplainer.model.backends.fit import check_fit
from patchexplainer.model.backends.load import Engine, engine_for
from patchexplainer.model.backends.protocol import Backend, Candidate
from patchexplainer.model.records import Context


class SharedModel:
    """Drafts for one change at a time, the oldest first."""

    def __init__(self, name: str) -> None:
        self._name = name
        # Always the same thread: the runtimes keep memory and caches for each that calls them.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="model")
        self._backends: dict[Engine, Backend] = {}
        self._backend_of: dict[Stamp, Backend] = {}  # for each adapter that fits

    def backend(self, adapter: Path | None) -> Backend:
        """The backend that can run this adapter, with the adapter loaded."""
        return self._thread.submit(self._load, adapter).result()

    def titles(self, context: Context, count: int, adapter: Path | None) -> list[Candidate]:
        return self._thread.submit(lambda: self._load(adapter).titles(context, count)).result()

    @cached_property
    def _folder(self) -> Path:
        return model_folder(self._name)

    def _load(self, adapter: Path | None) -> Backend:
        key = stamp(adapter) if adapter else ()
        if key not in self._backend_of:
            if adapter:
                check_fit(adapter, self._folder)
            engine = engine_for(self._folder, adapter)
            if engine not in self._backends:
                self._backends[engine] = engine(self._folder)
            self._backend_of[key] = self._backends[engine]
        self._backend_of[key].use(adapter)
        return self._backend_of[key]
