"""The built-in writer, called from many threads at once."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from patchexplainer.model.backends import shared
from patchexplainer.model.backends.protocol import Candidate
from patchexplainer.model.choice import SHIPPED_ADAPTER
from patchexplainer.model.writers.builtin import writer as builtin
from tests.cache_changes import change

PATIENCE = 120  # only ends a test that would hang


class HeldBackend:
    """Repeats each change's commit subject, once it is released."""

    batch_size = 3

    def __init__(self):
        self.batches, self.threads = [], set()
        self.entered, self.release = threading.Event(), threading.Event()

    def read(self, contexts, adapter):
        subjects = [context.words.commits[0].subject for context in contexts]
        self.batches.append((subjects, adapter))
        self.threads.add(threading.get_ident())
        self.entered.set()
        assert self.release.wait(PATIENCE)
        if "poison" in subjects:
            raise RuntimeError("poison")
        return SimpleNamespace(titles=lambda _: [[Candidate(each)] for each in subjects])


@pytest.fixture
def busy(monkeypatch, tmp_path):
    """A writer whose model is held up over a first change."""
    backend = HeldBackend()

    def engine(_):
        return backend

    monkeypatch.setattr(shared, "model_folder", lambda name: name)
    monkeypatch.setattr(shared, "engine_for", lambda *_: engine)
    monkeypatch.setattr(shared, "check_fit", lambda *_: None)
    monkeypatch.setattr(builtin, "check_adapter", lambda *_: None)
    writer = builtin.BuiltinWriter()
    writer._model.backend(tmp_path)  # a second adapter, whose first check would wait too

    def queue(subject, adapter=None):
        before, deadline = len(writer._model._waiting), time.monotonic() + PATIENCE
        draft = pool.submit(next, writer.draft_many([change(commits=[subject])], adapter=adapter))
        while len(writer._model._waiting) == before:
            assert time.monotonic() < deadline
            time.sleep(0.005)
        return draft

    with ThreadPoolExecutor(8) as pool:
        pool.submit(next, writer.draft_many([change(commits=["first"])]))
        assert backend.entered.wait(PATIENCE)
        yield SimpleNamespace(writer=writer, backend=backend, queue=queue)
        backend.release.set()


def test_calls_that_wait_for_the_same_adapter_share_a_batch(busy, tmp_path):
    asked = {"a": None, "b": tmp_path, "c": None, "d": None, "e": None}
    drafts = [busy.queue(*each) for each in asked.items()]
    busy.backend.release.set()
    assert [draft.result(PATIENCE) for draft in drafts] == list(asked)
    assert busy.backend.batches[1:] == [
        (["a", "c", "d"], SHIPPED_ADAPTER),
        (["b"], tmp_path),
        (["e"], SHIPPED_ADAPTER),
    ]
    assert len(busy.backend.threads) == 1


def test_a_change_that_breaks_its_batch_fails_alone(busy):
    good, bad = busy.queue("good"), busy.queue("poison")
    busy.backend.release.set()
    assert good.result(PATIENCE) == "good"
    assert str(bad.exception(PATIENCE)) == "poison"


def test_a_title_that_needs_no_model_does_not_wait_for_it(busy):
    [suggestion] = busy.writer.suggest_many([change(title="Evict expired entries")])
    assert (suggestion.title, suggestion.title_source) == ("Evict expired entries", "author")
    assert len(busy.backend.batches) == 1
