"""Whether an adapter's files are whole. It needs neither the base model nor torch."""

import math
from functools import lru_cache
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, deserialize

from patchexplainer.model.backends.adapter_files import (
    CONFIG,
    WEIGHTS,
    Stamp,
    read_added_tokens,
    read_json,
    stamp,
)
from patchexplainer.model.errors import ModelError

_LARGEST_WEIGHT = 65_504  # as in float16; trained weights are far smaller


def check_whole(folder: Path) -> None:
    """Refuse files that are cut or corrupt. They are read again only when they have changed."""
    _check_whole(folder, stamp(folder))


@lru_cache(maxsize=1000)
def _check_whole(folder: Path, _: Stamp) -> None:
    config, path = read_json(folder / CONFIG), folder / WEIGHTS
    if fault := _config_fault(config):
        raise ModelError(f"{folder / CONFIG} is damaged: {fault}")
    read_added_tokens(folder)
    try:
        tensors = dict(deserialize(path.read_bytes()))  # type: ignore[no-untyped-call]
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror}") from error
    except SafetensorError as error:
        raise ModelError(f"{path} is damaged: it is cut short or corrupt ({error})") from error
    if not tensors:
        raise ModelError(f"{path} is damaged: it holds no weights")
    for name in sorted(tensors):
        if fault := _number_fault(name, tensors[name]) or _pair_fault(name, tensors, config):
            raise ModelError(f"{path} is damaged: {name} {fault}")


def _config_fault(config: dict[str, Any]) -> str:
    if not isinstance(config.get("peft_type"), str):
        return "it names no peft_type"
    if config["peft_type"] != "LORA":
        return ""
    rank, alpha = config.get("r"), config.get("lora_alpha")
    if not isinstance(rank, int) or rank < 1:
        return "r is not a positive whole number"
    if not isinstance(alpha, int | float) or not 0 < alpha < math.inf:
        return "lora_alpha is not a positive number"
    return ""


def _number_fault(name: str, tensor: dict[str, Any]) -> str:
    import numpy as np  # not needed for the shipped adapter, and slow to import

    from patchexplainer.model.backends.tensors import FLOAT_TYPES, as_floats

    if tensor["dtype"] not in FLOAT_TYPES:
        return f"has the type {tensor['dtype']}" if ".lora_" in name else ""
    values = as_floats(np.frombuffer(tensor["data"], FLOAT_TYPES[tensor["dtype"]]))
    if not (np.abs(values) <= _LARGEST_WEIGHT).all():
        return "holds NaN, infinity or a huge number"
    # lora_A starts at random, so zeros are what an interrupted copy left unfilled.
    return "is blank" if name.endswith(".lora_A.weight") and not values.any() else ""


def _pair_fault(name: str, tensors: dict[str, dict[str, Any]], config: dict[str, Any]) -> str:
    """Each adapted module has a lora_A of `r` rows and a lora_B of `r` columns."""
    for own, other, axis in (("lora_A", "lora_B", 0), ("lora_B", "lora_A", 1)):
        if config["peft_type"] == "LORA" and name.endswith(f".{own}.weight"):
            if name.replace(own, other) not in tensors:
                return f"lacks its {other}"
            rank_varies = any(map(config.get, ("rank_pattern", "target_parameters", "use_bdlora")))
            if not rank_varies and config["r"] not in tensors[name]["shape"][axis : axis + 1]:
                return f"does not have the rank {config['r']} that {CONFIG} gives"
    return ""
