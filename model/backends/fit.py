"""Whether an adapter has the tensors that its configuration calls for on a base model.

peft only warns of a missing one, and then runs with what it has.
"""

import warnings
from pathlib import Path
from typing import Any

from patchexplainer.model.backends import lora
from patchexplainer.model.backends.adapter_files import (
    CONFIG,
    WEIGHTS,
    Shapes,
    read_added_tokens,
    read_json,
    read_shapes,
)
from patchexplainer.model.backends.extra import require_extra
from patchexplainer.model.backends.int8.shape import (
    EMBEDDINGS,
    MODEL_WEIGHTS,
    Shape,
    can_run,
    read_shape,
)
from patchexplainer.model.errors import ModelError


def check_fit(adapter: Path, base: Path) -> None:
    """`base` is the model's folder. None of its weights are loaded."""
    config, found = read_json(adapter / CONFIG), read_shapes(adapter / WEIGHTS)
    shape = read_shape(base) if can_run(base, adapter) else None
    if not shape:
        require_extra(f"the adapter {adapter}, which is no plain LoRA for a Llama-shaped model,")
    try:
        needed = _needed_by_lora(config, base, shape) if shape else _needed_by_peft(adapter, base)
    except ModelError:
        raise
    except Exception as error:  # peft's refusals have no common base
        cause = " ".join(str(error).split())[:200]
        raise ModelError(
            f"{adapter / CONFIG} is damaged, or is for another model: {cause}"
        ) from error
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


def _needed_by_lora(config: dict[str, Any], base: Path, shape: Shape) -> Shapes:
    """Worked out here, so that neither torch nor the seconds that it takes are needed."""
    weights = read_shapes(base / MODEL_WEIGHTS)
    needed: Shapes = {}
    for module, layer in shape.projections():
        if lora.is_adapted(module, layer, config):
            outputs, inputs = weights[f"{module}.weight"]
            needed[f"{lora.PREFIX}{module}.lora_A.weight"] = (config["r"], inputs)
            needed[f"{lora.PREFIX}{module}.lora_B.weight"] = (outputs, config["r"])
    if not needed:
        raise ValueError(f"it has no module {config.get('target_modules')}")
    rows = config.get("trainable_token_indices") or {}
    for module, tokens in (rows if isinstance(rows, dict) else {EMBEDDINGS: rows}).items():
        name = f"{lora.PREFIX}{module}.token_adapter.{lora.CLUSTER_ROWS}"
        needed[name] = (len(tokens), shape.width)
    return needed


def _needed_by_peft(adapter: Path, base: Path) -> Shapes:
    """What peft would save for this configuration, from a model of shapes without numbers."""
    import peft
    import torch
    import transformers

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
    return {name: tuple(tensor.shape) for name, tensor in needed.items()}
