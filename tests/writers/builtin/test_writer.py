"""The built-in writer, called from many threads at once."""

import threading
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

    def __init__(self):
        self.asked, self.threads = [], set()
        self.entered, self.release = threading.Event(), threading.Event()

    def use(self, adapter):
        self.adapter = adapter

    def titles(self, context, count):
        subject = context.words.commits[0].subject
        self.threads.add(threading.get_ident())
        self.entered.set()
        assert self.release.wait(PATIENCE)
        self.asked.append((subject, self.adapter))
        if subject == "poison":
            raise RuntimeError("poison")
        return [Candidate(subject)]


@pytest.fixture
def busy(monkeypatch):
    """A writer whose model is held up over a first change."""
    backend = HeldBackend()

    def engine(_):
        return backend

    monkeypatch.setattr(shared, "model_folder", lambda name: name)
    monkeypatch.setattr(shared, "engine_for", lambda *_: engine)
    monkeypatch.setattr(shared, "check_fit", lambda *_: None)
    monkeypatch.setattr(builtin, "check_adapter", lambda *_: None)
    writer = builtin.BuiltinWriter()

    def queue(subject, adapter=None):
        return pool.submit(next, writer.draft_many([change(commits=[subject])], adapter=adapter))

    with ThreadPoolExecutor(8) as pool:
        pool.submit(next, writer.draft_many([change(commits=["first"])]))
        assert backend.entered.wait(PATIENCE)
        yield SimpleNamespace(writer=writer, backend=backend, queue=queue)
        backend.release.set()


def test_each_call_gets_its_own_adapter_on_the_models_one_thread(busy, tmp_path):
    asked = {"a": None, "b": tmp_path, "c": None, "d": None, "e": None}
    drafts = [busy.queue(*each) for each in asked.items()]
    busy.backend.release.set()
    assert [draft.result(PATIENCE) for draft in drafts] == list(asked)
    expected = {subject: adapter or SHIPPED_ADAPTER for subject, adapter in asked.items()}
    assert dict(busy.backend.asked[1:]) == expected
    assert len(busy.backend.threads) == 1


def test_a_change_that_breaks_the_model_fails_alone(busy):
    good, bad = busy.queue("good"), busy.queue("poison")
    busy.backend.release.set()
    assert good.result(PATIENCE) == "good"
    assert str(bad.exception(PATIENCE)) == "poison"


def test_a_title_that_needs_no_model_does_not_wait_for_it(busy):
    [suggestion] = busy.writer.suggest_many([change(title="Evict expired entries")])
    assert (suggestion.title, suggestion.title_source) == ("Evict expired entries", "author")
    assert busy.backend.asked == []
