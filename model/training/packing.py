"""Matrix products on a CPU with weights in oneDNN's own layout.

oneDNN otherwise rearranges a weight on every product, and torch does not use it for float32.
"""

import torch
from torch import Tensor


def pack(weight: Tensor) -> Tensor:
    if weight.device.type == "cpu" and torch.backends.mkldnn.is_available():  # type: ignore[no-untyped-call]
        weight = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), None)
    return weight


def product(rows: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`linear`, for a weight that `pack` returned. It has no gradient."""
    if not weight.is_mkldnn:
        return torch.nn.functional.linear(rows, weight, bias)
    result: Tensor = torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")
    return result
