"""A model's weights with an adapter merged in, read without torch."""

from pathlib import Path

import numpy as np

from patchexplainer.model.backends import lora
from patchexplainer.model.backends.adapter_files import CONFIG, WEIGHTS, cluster_position, read_json
from patchexplainer.model.backends.int8.shape import MODEL_WEIGHTS
from patchexplainer.model.backends.tensors import Floats, TensorFile


class Weights:
    """`adapter` has passed `check_fit`."""

    def __init__(self, folder: Path, adapter: Path | None) -> None:
        self.base = TensorFile(folder / MODEL_WEIGHTS)
        self._adapter = TensorFile(adapter / WEIGHTS) if adapter else None
        self._scale = np.float32(lora.scale(read_json(adapter / CONFIG)) if adapter else 0)
        self._cluster_leads = adapter and cluster_position(adapter) == "before"

    def merged(self, module: str) -> Floats:
        weight = self.base.floats(f"{module}.weight")
        down, up = (f"{lora.PREFIX}{module}.lora_{side}.weight" for side in "AB")
        if self._adapter and down in self._adapter.shapes:
            weight += self._scale * self._adapter.floats(up) @ self._adapter.floats(down)
        return weight

    def leading_clusters(self) -> tuple[Floats, Floats] | None:
        """The input and output rows of the cluster tokens, if one of them leads each title."""
        if not (self._adapter and self._cluster_leads):
            return None
        names = [name for name in self._adapter.shapes if lora.CLUSTER_ROWS in name]
        inputs = next((name for name in names if "embed_tokens" in name), "")
        outputs = next((name for name in names if "lm_head" in name), inputs)
        return (self._adapter.floats(inputs), self._adapter.floats(outputs)) if inputs else None
