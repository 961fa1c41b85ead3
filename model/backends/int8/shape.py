"""The models and adapters that run in eight bits: Llamas, with plain LoRA on their layers."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from patchexplainer.model.backends.adapter_files import WEIGHTS, read_json, read_shapes
from patchexplainer.model.backends.lora import is_plain_lora

MODEL_WEIGHTS = "model.safetensors"
EMBEDDINGS = "model.embed_tokens"
QUERY_KEY_VALUE = ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj")
ATTENTION_OUT, GATE, UP, DOWN = "self_attn.o_proj", "mlp.gate_proj", "mlp.up_proj", "mlp.down_proj"
_PROJECTIONS = (*QUERY_KEY_VALUE, ATTENTION_OUT, GATE, UP, DOWN)


@dataclass(frozen=True, slots=True)
class Shape:
    layers: int
    width: int
    inner_width: int
    heads: int
    key_heads: int
    head_width: int
    epsilon: float
    rope_base: float
    output: str  # the module whose rows score the next token
    end_tokens: frozenset[int]

    def projections(self) -> Iterator[tuple[str, int]]:
        """Each one's module and layer."""
        for layer in range(self.layers):
            yield from ((f"model.layers.{layer}.{name}", layer) for name in _PROJECTIONS)


def read_shape(folder: Path) -> Shape | None:
    """None if the model is not of the kind that `graph.py` describes."""
    config = read_json(folder / "config.json")
    if not _is_llama(config) or not all(
        (folder / name).is_file() for name in (MODEL_WEIGHTS, "tokenizer.json")
    ):
        return None
    width, heads, ends = (
        config[key] for key in ("hidden_size", "num_attention_heads", "eos_token_id")
    )
    shape = Shape(
        layers=config["num_hidden_layers"],
        width=width,
        inner_width=config["intermediate_size"],
        heads=heads,
        key_heads=config.get("num_key_value_heads") or heads,
        head_width=config.get("head_dim") or width // heads,
        epsilon=config["rms_norm_eps"],
        rope_base=_rope(config)["rope_theta"],
        output=EMBEDDINGS if config.get("tie_word_embeddings") else "lm_head",
        end_tokens=frozenset(ends if isinstance(ends, list) else [ends]),
    )
    # The runtime's attention needs the first, and `rounding.py` the second.
    is_even = shape.head_width % 16 == 0 and width % 2 == shape.inner_width % 2 == 0
    return shape if is_even else None


def can_run(folder: Path, adapter: Path | None) -> bool:
    if not read_shape(folder):
        return False
    if not adapter:
        return True
    adapted = (name.partition(".lora_") for name in read_shapes(adapter / WEIGHTS))
    return is_plain_lora(adapter) and all(
        module.endswith(_PROJECTIONS) for module, is_lora, _ in adapted if is_lora
    )


def _is_llama(config: dict[str, Any]) -> bool:
    variants = ("attention_bias", "mlp_bias", "rope_scaling", "quantization_config")
    return (
        config.get("model_type") == "llama"
        and config.get("hidden_act") == "silu"
        and _rope(config).get("rope_type", "default") == "default"
        and not any(map(config.get, variants))
    )


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    return config.get("rope_parameters") or {"rope_theta": config.get("rope_theta", 10000)}
