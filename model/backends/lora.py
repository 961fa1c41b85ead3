"""What a peft adapter does to its base model, read without peft."""

import math
import re
from pathlib import Path
from typing import Any

from patchexplainer.model.backends.adapter_files import (
    CONFIG,
    WEIGHTS,
    cluster_position,
    read_json,
    read_shapes,
)

PREFIX = "base_model.model."  # of each tensor's name, before the name of its module
CLUSTER_ROWS = "trainable_tokens_delta"
# Options that leave the arithmetic as it is here. Any other that is set, even one that peft adds
# later, makes an adapter a variant.
_PLAIN_OPTIONS = {
    *("peft_type", "peft_version", "task_type", "auto_mapping", "inference_mode"),
    *("base_model_name_or_path", "revision", "r", "lora_alpha", "use_rslora", "lora_dropout"),
    *("target_modules", "exclude_modules", "layers_to_transform", "layers_pattern"),
    *("bias", "init_lora_weights", "trainable_token_indices"),  # judged by their values
    *("megatron_core", "qalora_group_size"),  # always set, and unused by themselves
}


def is_plain_lora(folder: Path) -> bool:
    """Whether the adapter only adds low-rank products, and perhaps our cluster tokens."""
    config = read_json(folder / CONFIG)
    kinds = [".lora_A.weight", ".lora_B.weight"]
    if cluster_position(folder):
        kinds.append(CLUSTER_ROWS)
    return (
        config.get("peft_type") == "LORA"
        and config.get("bias", "none") == "none"
        # PiSSA, OLoRA and their like change the base's weights as they load.
        and config.get("init_lora_weights", True) in (True, False, "gaussian", "orthogonal", "eva")
        and not any(value for key, value in config.items() if key not in _PLAIN_OPTIONS)
        and all(name.endswith(tuple(kinds)) for name in read_shapes(folder / WEIGHTS))
    )


def scale(config: dict[str, Any]) -> float:
    """The factor of each low-rank product."""
    rank = math.sqrt(config["r"]) if config.get("use_rslora") else config["r"]
    return float(config["lora_alpha"] / rank)


def is_adapted(module: str, layer: int, config: dict[str, Any]) -> bool:
    """Whether the configuration asks for a product on this projection of a Llama's layer."""
    targets, layers = config.get("target_modules"), config.get("layers_to_transform")
    layers = [layers] if isinstance(layers, int) else layers
    in_layer = not layers or layer in layers or module in (targets or ())
    is_target = targets == "all-linear" or _names(targets or ["q_proj", "v_proj"], module)
    return in_layer and is_target and not _names(config.get("exclude_modules") or [], module)


def _names(modules: str | list[str], module: str) -> bool:
    """peft takes a string as a pattern for the whole name, and a list as its endings."""
    if isinstance(modules, str):
        return bool(re.fullmatch(modules, module))
    return f".{module}".endswith(tuple(f".{ending}" for ending in modules))
