"""The fast path against transformers and peft, and the other kinds of model."""

import shutil
from itertools import product

import pytest
import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import AutoModelForCausalLM

from patchexplainer.model.backends import fast, hf
from patchexplainer.model.backends.download import model_folder
from patchexplainer.model.backends.hf import TransformersBackend
from patchexplainer.model.choice import DEFAULT_MODEL, SHIPPED_ADAPTER, ModelChoice
from patchexplainer.model.errors import ModelError
from patchexplainer.model.suggest import Suggester
from tests.cache_changes import REMOVES_EVICT, change

PROMPTS = ["File: a.py\n+x = 1\nTitle:", "Commits:\n- evict expired entries\n" * 20 + "Title:"]


@pytest.fixture(scope="module")
def adapters(tiny_model, tmp_path_factory):
    folders = []
    for seed, targets in enumerate(("all-linear", ["q_proj", "v_proj"])):
        torch.manual_seed(seed)
        config = LoraConfig(r=4, lora_alpha=32, target_modules=targets, init_lora_weights=False)
        model = get_peft_model(AutoModelForCausalLM.from_pretrained(tiny_model), config)
        folders.append(tmp_path_factory.mktemp("adapter"))
        model.save_pretrained(folders[-1])
    return folders


@pytest.fixture
def float32(monkeypatch):
    for module in (fast, hf):
        monkeypatch.setattr(module, "pick_dtype", lambda device: torch.float32)


def reference(model, adapter):
    return PeftModel.from_pretrained(AutoModelForCausalLM.from_pretrained(model), adapter)


@pytest.mark.parametrize("fixed_steps", [False, True])
def test_every_branch_of_a_batch_agrees_with_transformers(
    tiny_model, adapters, float32, fixed_steps
):
    backend = fast.FastBackend(tiny_model, fixed_steps=fixed_steps)
    branches = [[(5,), (5, 6), (7,)], [(8,)], []], [[(7, 9)], [(8, 8), (8, 8, 3), (4,)], [(2,)]]
    prompts = [*PROMPTS, "A third"]
    for adapter in (*adapters, adapters[0]):
        forest, model = (
            backend.read_prompts(prompts, adapter).forest,
            reference(tiny_model, adapter),
        )
        with torch.inference_mode():
            for wanted in branches:
                forest.grow(wanted)
            for wanted, row in product(branches, range(3)):
                for tokens in [(), *wanted[row]]:
                    inputs = torch.tensor([backend.encode(prompts[row]) + tokens])
                    expected = model(inputs).logits[0, -1].log_softmax(-1)
                    found, scores = zip(*forest.choices(row, tokens), strict=True)
                    assert scores == pytest.approx(expected[list(found)].tolist(), abs=1e-4)
                    assert scores[0] == pytest.approx(expected.max().item(), abs=1e-4)


def test_guessing_ahead_does_not_change_the_greedy_title(tiny_model, adapters, float32):
    backend = fast.FastBackend(tiny_model)
    found = backend.read_prompts(PROMPTS, adapters[0]).titles([1, 1])
    plain = TransformersBackend(tiny_model)
    plain.read([], adapters[0])
    for prompt, [candidate] in zip(PROMPTS, found, strict=True):
        assert candidate.text == plain.generate(list(backend.encode(prompt)), 1)[0].text


def test_the_real_model_writes_what_transformers_and_peft_write():
    contexts = [
        change(commits=["Evict expired entries"]),
        change(REMOVES_EVICT, commits=["Remove evict_expired"]),
    ]
    folder = model_folder(DEFAULT_MODEL)
    ours = fast.FastBackend(folder).read(contexts, SHIPPED_ADAPTER)
    greedy, beams = ours.titles([1, 1]), ours.titles([8, 0])
    theirs = TransformersBackend(folder).read(contexts, SHIPPED_ADAPTER).titles([1, 1])
    assert [each[0].text for each in greedy] == [each[0].text for each in theirs]
    assert "expired entries" in greedy[0][0].text
    assert len({candidate.text for candidate in beams[0]}) >= 2
    assert beams[1] == []


def test_float32_is_chosen_when_bfloat16_instructions_are_switched_off(monkeypatch):
    monkeypatch.setenv("ONEDNN_MAX_CPU_ISA", "AVX512_CORE_VNNI")
    assert fast.pick_dtype(torch.device("cpu")) == torch.float32


def test_a_special_token_in_a_diff_is_only_text(tiny_model):
    assert 0 not in fast.FastBackend(tiny_model).encode("+print('<|endoftext|>')")


def test_a_damaged_adapter_is_named(tiny_model, adapters, tmp_path):
    damaged = shutil.copytree(adapters[0], tmp_path / "damaged")
    (damaged / "adapter_model.safetensors").write_bytes(b"cut")
    with pytest.raises(ModelError, match="damaged"):
        Suggester(ModelChoice(str(tiny_model), damaged)).suggest(change())


def test_a_sequence_to_sequence_model_passes_through_the_same_checks():
    model = "google-t5/t5-small"
    suggestion = Suggester(ModelChoice(model)).suggest(change(commits=["Evict expired entries"]))
    assert (suggestion.title, suggestion.title_source) == ("Evict expired entries", "words")
