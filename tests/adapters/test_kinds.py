"""Damaged adapters are refused, and each of peft's variants runs as peft runs it."""

import re

import peft
import pytest
import torch
from transformers import AutoModelForCausalLM

from patchexplainer.model.adapters.checks import check_against_model
from patchexplainer.model.adapters.store import Adapters
from patchexplainer.model.backends import hf
from patchexplainer.model.backends.int8.backend import Int8Backend
from patchexplainer.model.choice import DEFAULT_MODEL
from patchexplainer.model.errors import ModelError
from patchexplainer.model.writers.builtin.writer import BuiltinWriter
from tests.adapters.files import DAMAGES, small_adapter
from tests.backends.int8.exact import PROMPT, assert_agrees, with_peft
from tests.cache_changes import change
from tests.repos import run_cli


@pytest.mark.parametrize("kind", DAMAGES)
def test_a_damaged_adapter_is_neither_promoted_nor_run(tmp_path, kind):
    damage, words = DAMAGES[kind]
    adapters = Adapters(tmp_path / "home")
    folder = adapters.add("acme", small_adapter(tmp_path / "source"))
    check_against_model(folder, DEFAULT_MODEL)
    damage(folder)
    with pytest.raises(ModelError, match=re.escape(words)):
        adapters.promote("acme", folder.name, DEFAULT_MODEL)
    assert adapters.serving("acme", private=True) is None
    with pytest.raises(ModelError, match=re.escape(words)):
        BuiltinWriter(None, folder).load()


@pytest.mark.parametrize("kind", ["cut", "a module"])
def test_the_commands_refuse_a_damaged_adapter_in_one_line(tmp_path, repo, kind):
    damage, words = DAMAGES[kind]
    damage(folder := small_adapter(tmp_path / "source"))
    repo.commit("Start the project", {"cache.py": "STORE = {}\n"})
    repo.commit("wip", {"cache.py": "STORE = {1: 2}\n"})
    describe = ("describe", "HEAD", "--repo", tmp_path / "repo", "--adapter", folder)
    for command in (("adapters", "add", "acme", folder), describe):
        result = run_cli(*command)
        assert result.returncode == 2 and words in result.stderr.splitlines()[-1]
    assert "No adapters" in run_cli("adapters").stdout


def lora(**options):
    return peft.LoraConfig(
        **{"r": 4, "target_modules": ["q_proj", "down_proj"], "task_type": "CAUSAL_LM"} | options
    )


# Each with whether it runs in eight bits.
VARIANTS = {
    "plain": (lora(), True),
    "dora": (lora(use_dora=True), False),
    "rslora": (lora(use_rslora=True), True),
    "alpha pattern": (lora(alpha_pattern={"q_proj": 64}), False),
    "rank pattern": (lora(rank_pattern={"q_proj": 2}), False),
    "pissa": (lora(init_lora_weights="pissa"), False),
    "olora": (lora(init_lora_weights="olora"), False),
    "first layer": (lora(layers_to_transform=0), True),
    "pattern": (lora(target_modules=r".*\.1\..*_proj"), True),
    "excluded": (lora(exclude_modules=["layers.1.mlp.down_proj"]), True),
    "all linear": (lora(target_modules="all-linear"), True),
    "whole module": (lora(modules_to_save=["norm"]), False),
    "head": (lora(target_modules=["lm_head"]), False),
    "bias": (lora(lora_bias=True), False),
    "token rows": (lora(trainable_token_indices=[42, 198]), False),
    "more layers": (lora(layer_replication=[(0, 2), (1, 2)]), False),
    "ia3": (peft.IA3Config(task_type="CAUSAL_LM"), False),
}


@pytest.fixture(scope="module")
def variants(tiny_model, tmp_path_factory):
    folders = {}
    for name, (config, _) in VARIANTS.items():
        torch.manual_seed(0)
        model = peft.get_peft_model(AutoModelForCausalLM.from_pretrained(tiny_model), config)
        for parameter in model.parameters():
            if parameter.requires_grad:
                parameter.data += 0.3 * torch.randn_like(parameter)
        folders[name] = tmp_path_factory.mktemp("adapter")
        model.save_pretrained(folders[name])
    return folders


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_one_writer_runs_every_variant_in_turn_as_peft_runs_it_alone(
    tiny_model, variants, monkeypatch
):
    monkeypatch.setattr(hf, "pick_dtype", lambda device: torch.float32)
    writer, ours, alone, engines = BuiltinWriter(str(tiny_model)), {}, {}, {}
    for name, folder in variants.items():
        [ours[name]] = writer.draft_many([change()], adapter=folder)
        backend = writer._model.backend(folder)
        engines[name] = isinstance(backend, Int8Backend)
        if engines[name]:  # rounding may break a random model's near ties another way
            assert_agrees(backend.read(PROMPT), with_peft(tiny_model, folder))
        fresh = type(backend)(tiny_model)
        fresh.use(folder)
        alone[name] = fresh.titles(change(), 1)[0].text
    assert ours == alone and len(set(alone.values())) > len(variants) / 2
    assert engines == {name: is_int8 for name, (_, is_int8) in VARIANTS.items()}
