"""Whether an adapter has the tensors that its configuration calls for on a base model.

peft only warns of a missing one, and then runs with what it has.
"""

import warnings
from pathlib import Path
from typing import Any

import torch

from patchexplainer.model.backends import llama, lora
from patchexplainer.model.backends.adapter_files import (
    CONFIG,
    WEIGHTS,
    Shapes,
    read_added_tokens,
    read_json,
    read_shapes,
)
from patchexplainer.model.errors import ModelError

_PREFIX = "base_model.model."


def check_fit(adapter: Path, base: Path) -> None:
    """`base` is the model's folder. None of its weights are loaded."""
    config, found = read_json(adapter / CONFIG), read_shapes(adapter / WEIGHTS)
    by_name = isinstance(config.get("target_modules"), list) and not any(
        config.get(key) not in (None, []) for key in ("layers_to_transform", "exclude_modules")
    )
    if by_name and llama.can_run(base, adapter):
        needed = _needed_by_name(config, base)  # spares the seconds that transformers takes
    else:
        needed = _needed_by_peft(adapter, base)
    if fault := _difference(needed, found):
        raise ModelError(f"the adapter {adapter} is damaged, or is for another model: {fault}")


def _difference(needed: Shapes, found: Shapes) -> str:
    for name, shape in needed.items():
        if name not in found:
            return f"it lacks {name}"
        if found[name] != shape:
            return f"{name} has the shape {list(found[name])}, not {list(shape)}"
    spare = [name for name in found if ".lora_" in name and name not in needed]
    return f"{spare[0]} has no place in the model" if spare else ""


def _needed_by_name(config: dict[str, Any], base: Path) -> Shapes:
    weights = read_shapes(base / "model.safetensors")
    needed: Shapes = {}
    targets = tuple(f".{target}.weight" for target in config["target_modules"])
    for name, shape in weights.items():
        if f".{name}".endswith(targets):
            module = _PREFIX + name.removesuffix(".weight")
            needed[f"{module}.lora_A.weight"] = (config["r"], shape[-1])
            needed[f"{module}.lora_B.weight"] = (shape[0], config["r"])
    rows = config.get("trainable_token_indices") or {}
    width = weights["model.embed_tokens.weight"][1]
    for module, tokens in (
        rows if isinstance(rows, dict) else {"model.embed_tokens": rows}
    ).items():
        needed[f"{_PREFIX}{module}.token_adapter.{lora.CLUSTER_ROWS}"] = (len(tokens), width)
    return needed


def _needed_by_peft(adapter: Path, base: Path) -> Shapes:
    """What peft would save for this configuration, from a model of shapes without numbers."""
    import peft
    import transformers

    try:
        with warnings.catch_warnings(action="ignore"), torch.device("meta"):
            shape = transformers.AutoConfig.from_pretrained(base, trust_remote_code=False)
            kind = transformers.AutoModelForCausalLM
            if shape.is_encoder_decoder:
                kind = transformers.AutoModelForSeq2SeqLM
            model = kind.from_config(shape)
            rows = max(read_added_tokens(adapter), default=0) + 1
            if rows > model.get_input_embeddings().num_embeddings:
                model.resize_token_embeddings(rows, mean_resizing=False)
            config = peft.PeftConfig.from_pretrained(adapter)
            config.inference_mode = True
            if isinstance(getattr(config, "init_lora_weights", None), str):
                config.init_lora_weights = True  # the others need the base's numbers
            adapted = peft.get_peft_model(model, config)
            needed = peft.get_peft_model_state_dict(adapted, save_embedding_layers=False)
    except Exception as error:  # peft's refusals have no common base
        cause = " ".join(str(error).split())[:200]
        raise ModelError(
            f"{adapter / CONFIG} is damaged, or is for another model: {cause}"
        ) from error
    return {name: tuple(tensor.shape) for name, tensor in needed.items()}
