"""A model's weights with an adapter merged in, read without torch."""

from pathlib import Path

import ml_dtypes  # noqa: F401  (it teaches numpy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from patchexplainer.model.backends import lora
from patchexplainer.model.backends.adapter_files import (
    CONFIG,
    WEIGHTS,
    cluster_position,
    read_json,
    read_shapes,
)
from patchexplainer.model.backends.int8.rounding import Floats
from patchexplainer.model.backends.int8.shape import MODEL_WEIGHTS
from patchexplainer.model.errors import ModelError


class Weights:
    """`adapter` has passed `check_fit`."""

    def __init__(self, folder: Path, adapter: Path | None) -> None:
        self._model, self._adapter = folder / MODEL_WEIGHTS, adapter
        self._adapted = read_shapes(adapter / WEIGHTS) if adapter else {}

    def stored(self, module: str) -> NDArray[np.generic]:
        """The base model's own, in the file's number format."""
        return _read(self._model, f"{module}.weight")

    def merged(self, module: str) -> Floats:
        weight = self.stored(module).astype(np.float32)
        down, up = (f"{lora.PREFIX}{module}.lora_{side}.weight" for side in "AB")
        if self._adapter and down in self._adapted:
            scale = np.float32(lora.scale(read_json(self._adapter / CONFIG)))
            weight += scale * self._of_adapter(up) @ self._of_adapter(down)
        return weight

    def leading_clusters(self) -> tuple[Floats, Floats] | None:
        """The input and output rows of the cluster tokens, if one of them leads each title."""
        names = [name for name in self._adapted if lora.CLUSTER_ROWS in name]
        if not (self._adapter and names and cluster_position(self._adapter) == "before"):
            return None
        inputs = next(name for name in names if "embed_tokens" in name)
        outputs = next((name for name in names if "lm_head" in name), inputs)
        return self._of_adapter(inputs), self._of_adapter(outputs)

    def _of_adapter(self, name: str) -> Floats:
        assert self._adapter
        return _read(self._adapter / WEIGHTS, name).astype(np.float32)


def _read(path: Path, name: str) -> NDArray[np.generic]:
    """The file is mapped anew each time, so that what has been read does not stay resident."""
    try:
        with safe_open(path, "numpy") as file:
            tensor: NDArray[np.generic] = file.get_tensor(name)
    except (OSError, SafetensorError) as error:
        raise ModelError(f"{path} is damaged: {error}") from error
    return tensor
