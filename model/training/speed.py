"""Faster forward and backward passes for peft's layers. The mathematics is the same."""

import logging
import os
import shutil
import sysconfig
from functools import partial
from pathlib import Path
from typing import Any

import torch
from peft.tuners.lora import Linear as LoraLinear
from peft.tuners.trainable_tokens import TrainableTokensLayer
from torch import Tensor, nn
from torch.nn.functional import embedding, linear

from patchexplainer.model.backends.allocator import keep_freed_memory
from patchexplainer.model.backends.hardware import limit_kernel_caches
from patchexplainer.model.training.attention import use_block_attention
from patchexplainer.model.training.network import layers_of
from patchexplainer.model.training.packing import pack, product


def speed_up(network: Any, *, on_cpu: bool) -> None:
    limit_kernel_caches()  # nearly every example has a length of its own
    for module in network.modules():
        if isinstance(module, TrainableTokensLayer):
            module.forward = partial(_with_rows, module)
        elif isinstance(module, LoraLinear) and _is_plain(module):
            fused = on_cpu and isinstance(module.lora_dropout["default"], nn.Identity)
            # By class: a function set on each instance would make every layer compile anew.
            module.__class__ = _Fused if fused else _Unfused
            if fused:
                _pack_base(module)
    if on_cpu:
        use_block_attention(network.get_base_model())
        keep_freed_memory()


def can_compile() -> bool:
    """Triton builds a small C extension for each kernel, and would fail at the first step."""
    compilers = [os.environ["CC"]] if os.environ.get("CC") else ["gcc", "clang"]
    headers = Path(sysconfig.get_path("include"), "Python.h")
    if any(map(shutil.which, compilers)) and headers.exists():
        return True
    logging.getLogger("patchexplainer").warning(
        "training without compiled layers, which need a C compiler and Python's headers"
    )
    return False


def compile_layers(network: Any, backend: Any = "inductor") -> None:
    """The layers share their graphs, so this takes a fraction of the whole model's time."""
    for layer in layers_of(network):
        layer.compile(dynamic=True, backend=backend)


def _pack_base(layer: Any) -> None:
    """The frozen weight gives way to one packed for each direction that is needed."""
    weight = layer.base_layer.weight
    trained = layer.lora_A["default"].weight.requires_grad
    layer.packed = pack(weight.data), pack(weight.data.T) if trained else None
    weight.data = weight.new_empty(0)


def _is_plain(layer: Any) -> bool:
    return type(layer.base_layer) is nn.Linear and not (
        layer.lora_variant or layer.lora_bias["default"]
    )


def _with_rows(layer: Any, inputs: Tensor) -> Tensor:
    """peft copies the whole embedding on each pass, and computes a gradient for all of it."""
    base, first = layer.base_layer, layer.token_indices["default"][0]
    outputs: Tensor = base(inputs)
    rows = layer.trainable_tokens_delta["default"].to(outputs.dtype)
    end = first + len(rows)
    if isinstance(base, nn.Linear):
        own = linear(inputs, rows, None if base.bias is None else base.bias[first:end])
        return outputs.slice_scatter(own, -1, first, end)
    own = embedding((inputs - first).clamp(0, len(rows) - 1), rows)
    scale = getattr(base, "embed_scale", 1)
    return torch.where(((inputs >= first) & (inputs < end))[..., None], own * scale, outputs)


def _factors(layer: Any, dtype: torch.dtype) -> tuple[Tensor, Tensor]:
    """peft converts the activations to float32; converting these small matrices is far cheaper."""
    down, up = layer.lora_A["default"].weight, layer.lora_B["default"].weight
    return down.to(dtype), (up * layer.scaling["default"]).to(dtype)


class _Unfused(LoraLinear):  # type: ignore[misc]
    def forward(self, inputs: Tensor) -> Tensor:
        down, up = _factors(self, inputs.dtype)
        outputs: Tensor = self.base_layer(inputs)
        return outputs + linear(linear(self.lora_dropout["default"](inputs), down), up)


class _Fused(LoraLinear):  # type: ignore[misc]
    def forward(self, inputs: Tensor) -> Tensor:
        rows, bias = inputs.flatten(0, -2).contiguous(), self.base_layer.bias
        apply: Any = _LoraProduct.apply
        outputs: Tensor = apply(rows, self.packed, bias, *_factors(self, inputs.dtype))
        return torch.unflatten(outputs, 0, inputs.shape[:-1])


class _LoraProduct(torch.autograd.Function):
    """Adds the low-rank part inside the matrix products, saving passes over the activations."""

    @staticmethod
    def forward(
        ctx: Any, rows: Tensor, packed: Any, bias: Tensor | None, down: Tensor, up: Tensor
    ) -> Tensor:
        low = linear(rows, down)
        ctx.save_for_backward(rows, down, up, low)
        ctx.transposed = packed[1]
        return product(rows, packed[0], bias).addmm_(low, up.T)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        rows, down, up, low = ctx.saved_tensors
        gradient = gradients[0].contiguous()
        of_low, of_rows = gradient @ up, None
        if ctx.needs_input_grad[0]:
            of_rows = product(gradient, ctx.transposed).addmm_(of_low, down)
        return of_rows, None, None, of_low.T @ rows, gradient.T @ low
