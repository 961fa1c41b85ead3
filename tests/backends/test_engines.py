"""Which backend runs what."""

import pytest
import torch

from patchexplainer.model.backends import hardware, load
from patchexplainer.model.backends.hf import TransformersBackend
from patchexplainer.model.backends.int8.backend import Int8Backend
from patchexplainer.model.choice import ModelChoice
from patchexplainer.model.errors import ModelError
from patchexplainer.model.suggest import Suggester
from tests.backends.int8.exact import random_adapter
from tests.cache_changes import change


@pytest.mark.parametrize(
    ("driver", "works", "engine"),
    [(False, True, Int8Backend), (True, False, Int8Backend), (True, True, TransformersBackend)],
)
def test_only_a_gpu_that_works_goes_to_transformers(tiny_model, monkeypatch, driver, works, engine):
    monkeypatch.setattr(load, "_GPU_DEVICES", [tiny_model] if driver else [])
    monkeypatch.setattr(hardware, "cuda_works", lambda: works)
    assert load.engine_for(tiny_model, None) is engine


def test_float32_is_chosen_when_bfloat16_instructions_are_switched_off(monkeypatch):
    monkeypatch.setenv("ONEDNN_MAX_CPU_ISA", "AVX512_CORE_VNNI")
    assert hardware.pick_dtype(torch.device("cpu")) == torch.float32


def test_a_damaged_adapter_is_named(tiny_model, tmp_path):
    (random_adapter(tiny_model, tmp_path, 0) / "adapter_model.safetensors").write_bytes(b"cut")
    with pytest.raises(ModelError, match="damaged"):
        Suggester(ModelChoice(str(tiny_model), tmp_path)).suggest(change())


def test_a_sequence_to_sequence_model_passes_through_the_same_checks():
    model = "google-t5/t5-small"
    suggestion = Suggester(ModelChoice(model)).suggest(change(commits=["Evict expired entries"]))
    assert (suggestion.title, suggestion.title_source) == ("Evict expired entries", "words")
