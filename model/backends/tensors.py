"""The numbers in a safetensors file, bfloat16 included, as numpy arrays.

The library gives bfloat16 to numpy only through ml_dtypes, which takes half a second to import.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from patchexplainer.model.backends.adapter_files import read_shapes
from patchexplainer.model.errors import ModelError

Floats = NDArray[np.float32]

FLOAT_TYPES = {"BF16": "<u2", "F16": "<f2", "F32": "<f4", "F64": "<f8"}


class TensorFile:
    def __init__(self, path: Path) -> None:
        self._path, self.shapes = path, read_shapes(path)  # which also checks the layout
        with path.open("rb") as file:
            self._header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            self._start = file.tell()

    def mapped(self, name: str) -> NDArray[Any]:
        """For `as_floats`. Only the rows that are looked up take memory."""
        entry = self._header.get(name)
        if not entry or entry["dtype"] not in FLOAT_TYPES:
            raise ModelError(f"{self._path} is damaged: it has no real numbers for {name}")
        start = self._start + entry["data_offsets"][0]
        return np.memmap(self._path, FLOAT_TYPES[entry["dtype"]], "r", start, self.shapes[name])

    def floats(self, name: str) -> Floats:
        return as_floats(self.mapped(name))


def as_floats(stored: NDArray[Any]) -> Floats:
    """A copy. A bfloat16 is the upper half of a float32."""
    if stored.dtype == FLOAT_TYPES["BF16"]:
        return (np.array(stored, np.uint32) << 16).view(np.float32)
    with np.errstate(over="ignore"):
        return np.array(stored, np.float32)
