"""The forward pass of a Llama-shaped model, with fused projections and a caller's cache.

transformers takes seconds to import and spends most of a small model's decoding step on
overhead, so the default model runs here. A test holds its output to that of transformers.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
from safetensors import safe_open
from torch import Tensor

from patchexplainer.model.backends.adapter_files import WEIGHTS, read_shapes
from patchexplainer.model.backends.allocator import release_freed_memory
from patchexplainer.model.backends.lora import Lora, is_plain_lora
from patchexplainer.model.backends.packing import can_pack, pack, product

_FUSED = {
    "qkv": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "out": ("self_attn.o_proj",),
    "wide": ("mlp.gate_proj", "mlp.up_proj"),
    "down": ("mlp.down_proj",),
}
# A prompt is read in blocks whose intermediate results stay in a CPU's cache.
_QUERY_BLOCK = 64
_TOKEN_BLOCK = 256
_HEAD_BLOCK = 512


def is_supported(folder: Path) -> bool:
    config = json.loads((folder / "config.json").read_bytes())
    return (
        config.get("model_type") == "llama"
        and config.get("hidden_act") == "silu"
        and _rope(config).get("rope_type", "default") == "default"
        and not any(
            config.get(key)
            for key in ("attention_bias", "mlp_bias", "rope_scaling", "quantization_config")
        )
        and (folder / "model.safetensors").is_file()
        and (folder / "tokenizer.json").is_file()
    )


def can_run(folder: Path, adapter: Path) -> bool:
    """Whether this forward pass computes what peft would for the model and the adapter."""
    if not is_supported(folder) or not is_plain_lora(adapter):
        return False
    projections = tuple(module for modules in _FUSED.values() for module in modules)
    adapted = (name.partition(".lora_") for name in read_shapes(adapter / WEIGHTS))
    return all(module.endswith(projections) for module, is_lora, _ in adapted if is_lora)


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    return config.get("rope_parameters") or {"rope_theta": config.get("rope_theta", 10000)}


@dataclass(frozen=True, slots=True)
class Step:
    """Tokens to run, after those already in the cache."""

    inputs: Tensor  # [rows, tokens, width]: embeddings
    positions: Tensor  # [rows, tokens]
    slots: Tensor  # [tokens]: where their keys and values go in the cache
    visible: Tensor | None = None  # [rows, tokens, slots]; None reads a prompt from its start


class Llama:
    def __init__(self, folder: Path, device: torch.device, dtype: torch.dtype) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self.layers: int = config["num_hidden_layers"]
        self.heads: int = config["num_attention_heads"]
        self.width: int = config["hidden_size"]
        self.kv_heads: int = config.get("num_key_value_heads") or self.heads
        self.head_width: int = config.get("head_dim") or self.width // self.heads
        self.end_tokens = frozenset(torch.tensor(config["eos_token_id"]).flatten().tolist())
        self.like = torch.zeros(0, device=device, dtype=dtype)
        self.fused: dict[str, list[tuple[str, int]]] = {}
        self._epsilon: float = config["rms_norm_eps"]
        self._packs = can_pack(device)
        self._weights: dict[str, Tensor] = {}
        self._load(folder / "model.safetensors", config.get("tie_word_embeddings", False))
        steps = torch.arange(0, self.head_width, 2, device=device) / self.head_width
        self._frequencies = _rope(config)["rope_theta"] ** -steps

    def _load(self, file: Path, tied: bool) -> None:
        # Left on the mapped file: only the rows that are looked up take memory.
        self._embeddings = _read(file, "model.embed_tokens").to(self.like.device)
        # A float32 copy of the head would cost the default model another 190 MB.
        if not (tied and self._packs and self.like.dtype == torch.float32):
            name = "model.embed_tokens" if tied else "lm_head"
            self._weights["head"] = self._pack(_read(file, name))
        self._weights["norm"] = _read(file, "model.norm").to(self.like, copy=True)
        for layer in range(self.layers):
            stem = f"model.layers.{layer}"
            for name in ("input_layernorm", "post_attention_layernorm"):
                weight = _read(file, f"{stem}.{name}")
                self._weights[f"{layer}.{name}"] = weight.to(self.like, copy=True)
            for name, modules in _FUSED.items():
                parts = {f"{stem}.{module}": _read(file, f"{stem}.{module}") for module in modules}
                self.fused[f"{layer}.{name}"] = [(key, len(part)) for key, part in parts.items()]
                self._weights[f"{layer}.{name}"] = self._pack(torch.cat(list(parts.values())))
            if layer % 8 == 7:
                release_freed_memory()

    def _pack(self, weight: Tensor) -> Tensor:
        return pack(weight.to(self.like))

    @property
    def size(self) -> int:
        """How many weights each token of a prompt is multiplied by."""
        return sum(self._weights[name].numel() for name in self.fused)

    def new_cache(self, rows: int, slots: int) -> Tensor:
        return self.like.new_zeros(self.layers, 2, rows, self.kv_heads, slots, self.head_width)

    def embed(self, tokens: Tensor) -> Tensor:
        return F.embedding(tokens.to(self.like.device), self._embeddings).to(self.like.dtype)

    def logits(self, hidden: Tensor) -> Tensor:
        if "head" in self._weights:
            return self._project(hidden, "head", None).float()
        blocks = torch.split(self._embeddings, _HEAD_BLOCK)
        return torch.cat([F.linear(hidden, block.float()) for block in blocks], -1)

    def forward(self, step: Step, cache: Tensor, lora: Lora | None) -> Tensor | None:
        """The final hidden states, or nothing for a prompt, which only fills the cache."""
        angles = step.positions[:, :, None, None] * self._frequencies
        cos = torch.cat([angles.cos(), angles.cos()], -1).to(self.like)
        sin = torch.cat([-angles.sin(), angles.sin()], -1).to(self.like)
        bias = None if step.visible is None else self._bias(step.visible)
        x = step.inputs
        causal = self._causal_biases(x.shape[1]) if bias is None and self._packs else []
        for layer in range(self.layers):
            qkv = self._project(self._norm(x, f"{layer}.input_layernorm"), f"{layer}.qkv", lora)
            qkv = qkv.view(*x.shape[:2], -1, self.head_width)
            qk, value = qkv.split([self.heads + self.kv_heads, self.kv_heads], 2)  # type: ignore[no-untyped-call]
            qk = torch.addcmul(qk * cos, qk.roll(self.head_width // 2, -1), sin).transpose(1, 2)
            keys, values = cache[layer]
            keys.index_copy_(2, step.slots, qk[:, self.heads :])
            values.index_copy_(2, step.slots, value.transpose(1, 2))
            if bias is not None:
                mixed = self._attend(qk[:, : self.heads], keys, values, bias)
            elif layer < self.layers - 1:
                mixed = self._attend_causally(qk[:, : self.heads], keys, values, causal)
            else:
                return None
            x = x + self._project(mixed.transpose(1, 2).flatten(2), f"{layer}.out", lora)
            blocks = x.split(_TOKEN_BLOCK, 1) if causal else (x,)  # type: ignore[no-untyped-call]
            for block in blocks:
                block += self._feed_forward(block, layer, lora)
        return self._norm(x, "norm")

    def _feed_forward(self, x: Tensor, layer: int, lora: Lora | None) -> Tensor:
        normed = self._norm(x, f"{layer}.post_attention_layernorm")
        gate, up = self._project(normed, f"{layer}.wide", lora).chunk(2, -1)
        return self._project(F.silu(gate).mul_(up), f"{layer}.down", lora)

    def _norm(self, x: Tensor, name: str) -> Tensor:
        if not self._packs:
            return F.rms_norm(x, x.shape[-1:], self._weights[name], self._epsilon)
        # torch has no fused kernel for it on a CPU, and makes several float32 copies.
        length = torch.linalg.vector_norm(x, dim=-1, keepdim=True, dtype=torch.float32)
        scale: Tensor = length.square_().div_(self.width).add_(self._epsilon).rsqrt_()
        return (x * scale.to(x.dtype)).mul_(self._weights[name])

    def _project(self, x: Tensor, name: str, lora: Lora | None) -> Tensor:
        flat = x.flatten(0, -2)
        y = product(flat, self._weights[name])
        if lora is not None and (pair := lora.pairs.get(name)):
            y.addmm_(F.linear(flat, pair[0]), pair[1].T)
        return y.view(*x.shape[:-1], -1)

    def _bias(self, visible: Tensor) -> Tensor:
        """An additive mask, repeated for the query heads that share a key head."""
        bias = torch.where(visible, 0.0, -torch.inf).to(self.like)
        return bias.repeat(1, self.heads // self.kv_heads, 1)[:, None]

    def _attend(self, query: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
        end = bias.shape[-1]
        keys, values = keys[:, :, :end], values[:, :, :end]
        grouped = query.reshape(len(query), self.kv_heads, -1, self.head_width)
        if not self._packs:
            return F.scaled_dot_product_attention(grouped, keys, values, bias).reshape(query.shape)
        # On a CPU two plain products are up to three times faster than torch's fused kernel.
        scores: Tensor = (grouped * self.head_width**-0.5) @ keys.transpose(2, 3)
        return (scores.add_(bias).softmax(-1) @ values).view(query.shape)

    def _causal_biases(self, length: int) -> list[Tensor]:
        """A mask for each block of queries, which ends where that block does."""
        visible = torch.ones(1, length, length, dtype=torch.bool).tril()
        return [
            self._bias(visible[:, start : start + _QUERY_BLOCK, : start + _QUERY_BLOCK])
            for start in range(0, length, _QUERY_BLOCK)
        ]

    def _attend_causally(
        self, query: Tensor, keys: Tensor, values: Tensor, biases: list[Tensor]
    ) -> Tensor:
        if biases:
            blocks = zip(query.split(_QUERY_BLOCK, 2), biases, strict=True)  # type: ignore[no-untyped-call]
            return torch.cat([self._attend(part, keys, values, bias) for part, bias in blocks], 2)
        end = query.shape[2]
        return F.scaled_dot_product_attention(
            query, keys[:, :, :end], values[:, :, :end], is_causal=True, enable_gqa=True
        )


def _read(file: Path, module: str) -> Tensor:
    """One tensor, in a mapping of its own, whose pages are released along with it."""
    with safe_open(file, "pt") as tensors:
        weight: Tensor = tensors.get_tensor(f"{module}.weight")
        return weight
