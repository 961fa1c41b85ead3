"""The eight-bit copies on disk."""

import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from huggingface_hub import constants

from patchexplainer.model.backends.int8 import copies, graph
from patchexplainer.model.backends.int8.backend import Int8Backend
from tests.backends.int8.exact import PROMPT, random_adapter


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    return tmp_path / "assets/patchexplainer"


@pytest.fixture
def conversions(monkeypatch):
    made, write = [], graph.write_graph
    monkeypatch.setattr(graph, "write_graph", lambda *given: (made.append(1), write(*given)))
    return made


def answer(model, adapter=None):
    backend = Int8Backend(model)
    backend.use(adapter)
    return backend.read(PROMPT).choices(())


def test_starts_at_the_same_time_share_one_private_copy(tiny_model, store, conversions):
    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(answer, [tiny_model] * 3)
    assert first and others == [first, first] and len(conversions) == 1
    assert stat.S_IMODE(store.stat().st_mode) == 0o700


def test_an_adapter_that_is_rewritten_in_place_gets_a_new_copy(tiny_model, tmp_path):
    before = answer(tiny_model, random_adapter(tiny_model, tmp_path / "ours", 0))
    after = answer(tiny_model, random_adapter(tiny_model, tmp_path / "ours", 1))
    assert before != after == answer(tiny_model, random_adapter(tiny_model, tmp_path / "same", 1))


@pytest.mark.parametrize("name", ["model.onnx", "model.weights"])
@pytest.mark.parametrize("damage", [os.remove, lambda path: os.truncate(path, 5000)])
def test_a_damaged_copy_is_made_again(tiny_model, store, name, damage):
    expected = answer(tiny_model)
    damage(next(store.glob(f"*/{name}")))
    assert answer(tiny_model) == expected


def test_what_a_killed_conversion_left_is_cleared(tiny_model, store):
    (store / "draft").mkdir(parents=True)
    (store / "draft/model.weights").write_bytes(b"cut")
    assert answer(tiny_model) and not (store / "draft").exists()


def test_the_copy_that_was_used_longest_ago_goes(
    tiny_model, tmp_path, store, conversions, monkeypatch
):
    monkeypatch.setattr(copies, "_KEPT", 2)
    one, two = (random_adapter(tiny_model, tmp_path / str(seed), seed) for seed in (1, 2))
    for adapter in (None, one, None, two, None):
        answer(tiny_model, adapter)
    assert len(conversions) == 3 and len(list(store.glob("*/model.onnx"))) == 2


def test_a_cache_that_cannot_be_written_only_costs_time(tiny_model, tmp_path, monkeypatch, caplog):
    expected = answer(tiny_model)
    (tmp_path / "file").touch()
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "file"))
    assert answer(tiny_model) == expected
    assert "HF_ASSETS_CACHE can name another folder" in caplog.text
