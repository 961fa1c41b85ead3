"""A peft LoRA adapter, laid out for the fused projections of `llama.py`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from patchexplainer.model.backends.adapter_files import (
    CONFIG,
    WEIGHTS,
    cluster_position,
    read_json,
    read_shapes,
)
from patchexplainer.model.errors import ModelError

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


@dataclass(frozen=True, slots=True)
class Lora:
    """Kept apart from the base weights, so that any number of adapters share one model."""

    pairs: dict[str, tuple[Tensor, Tensor]]  # the down and up matrices of each projection
    clusters: tuple[Tensor, Tensor] | None = None  # input and output rows, if one leads the title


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


def read_lora(folder: Path, fused: Mapping[str, Sequence[tuple[str, int]]], like: Tensor) -> Lora:
    """An adapter that has passed `check_fit`.

    `fused` gives, for each projection, the modules that it joins and their output widths.
    """
    config = read_json(folder / CONFIG)
    try:
        stored = load_file(folder / WEIGHTS)
    except (OSError, SafetensorError) as error:
        raise ModelError(f"cannot read the adapter in {folder}: {error}") from error
    tensors = {name.removeprefix("base_model.model."): value for name, value in stored.items()}
    scale = config["lora_alpha"] / (
        math.sqrt(config["r"]) if config.get("use_rslora") else config["r"]
    )
    pairs = {}
    for name, modules in fused.items():
        downs, ups = [], []
        for module, width in modules:
            up = tensors.pop(f"{module}.lora_B.weight", torch.zeros(width, 0))
            ups.append(up.float() * scale)
            if up.numel():
                downs.append(tensors.pop(f"{module}.lora_A.weight"))
        if downs:
            pairs[name] = (torch.cat(downs).to(like), torch.block_diag(*ups).to(like))  # type: ignore[no-untyped-call]
    return Lora(pairs, _leading_clusters(folder, tensors, like))


def _leading_clusters(
    folder: Path, tensors: Mapping[str, Tensor], like: Tensor
) -> tuple[Tensor, Tensor] | None:
    rows = {name: value for name, value in tensors.items() if CLUSTER_ROWS in name}
    if not rows or cluster_position(folder) != "before":
        return None
    inputs = next(value for name, value in rows.items() if "embed_tokens" in name)
    outputs = next((value for name, value in rows.items() if "lm_head" in name), inputs)
    return inputs.to(like), outputs.to(like)
