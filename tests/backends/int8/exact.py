"""Holding the eight-bit model to transformers and peft in float32."""

import pytest
import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import AutoModelForCausalLM

PROMPT = "Commits:\n- evict expired entries\n" * 20 + "Title:"  # more than one piece
_VOCABULARY = 49152


def random_adapter(model, folder, seed, targets="all-linear"):
    torch.manual_seed(seed)
    config = LoraConfig(r=4, lora_alpha=8, target_modules=targets, init_lora_weights=False)
    get_peft_model(AutoModelForCausalLM.from_pretrained(model), config).save_pretrained(folder)
    return folder


def with_peft(model, adapter):
    base = AutoModelForCausalLM.from_pretrained(model, dtype=torch.float32)
    return PeftModel.from_pretrained(base, adapter) if adapter else base


@torch.inference_mode()
def assert_agrees(tree, model, tokens=(), *, lead=(), within=0.04):
    """A random model's leaders stand about 0.4 above its mean, so a wrong sum misses by that."""
    logits = model(torch.tensor([tree.prompt + lead + tokens])).logits[0, -1, :_VOCABULARY]
    expected = logits.log_softmax(-1)
    found, scores = zip(*tree.choices(tokens)[:4], strict=True)
    assert scores == pytest.approx(expected[list(found)].tolist(), abs=within)
    assert scores[0] == pytest.approx(expected.max().item(), abs=within)
