"""One model with one adapter, loaded into ONNX Runtime."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from patchexplainer.model.backends.int8.copies import open_copy
from patchexplainer.model.backends.int8.shape import EMBEDDINGS, Shape
from patchexplainer.model.backends.int8.weights import Weights
from patchexplainer.model.backends.tensors import Floats, as_floats
from patchexplainer.model.errors import ModelError

Choices = list[tuple[int, float]]  # the likeliest next tokens and their log-probabilities

_CHOICES = 16
_MOST_THREADS = 16  # more would mostly wait for each other


class Network:
    """It remembers the keys and values of up to `capacity` tokens, each in a numbered slot."""

    def __init__(self, folder: Path, adapter: Path | None, shape: Shape, capacity: int) -> None:
        weights = Weights(folder, adapter)

        def write(path: Path) -> None:
            from patchexplainer.model.backends.int8.graph import write_graph  # slow to import

            write_graph(path, shape, weights, capacity)

        self._session = open_copy(folder, adapter, write, _session)
        self._inputs = weights.base.mapped(f"{EMBEDDINGS}.weight")
        self._outputs = weights.base.mapped(f"{shape.output}.weight")
        self.clusters = weights.leading_clusters()
        self._binding = self._session.io_binding()
        # Each is bound as both input and output, so a step adds to it without copying it.
        sizes = (1, shape.key_heads, capacity, shape.head_width)
        self._memory = {
            f"{kind}{layer}": np.zeros(sizes, np.float32)
            for layer in range(shape.layers)
            for kind in ("keys", "values")
        }
        for name, array in self._memory.items():
            place = ("cpu", 0, np.float32, sizes, array.ctypes.data)
            self._binding.bind_input(name, *place)
            self._binding.bind_output(f"new_{name}", *place)

    def embed(self, tokens: Sequence[int]) -> Floats:
        return as_floats(self._inputs[list(tokens)])

    def run(
        self, embeddings: Floats, positions: Sequence[int], visible: NDArray[np.bool_], wanted: int
    ) -> tuple[Floats, Floats]:
        """The final states and the logits of the last `wanted` tokens.

        `visible` has a row for each token and a column for each slot. The tokens take its last
        slots, and none sees a later one.
        """
        count, slots = visible.shape
        inputs = {
            "embeddings": embeddings[None],
            "positions": np.array([positions], np.int64),
            "bias": np.where(visible, np.float32(0), np.float32(-1e30))[None, None],
            "last_slot": np.array([slots - 1], np.int32),
            "slots": np.array(slots, np.int32),
            "wanted": np.arange(count - wanted, count, dtype=np.int64),
        }
        for name, array in inputs.items():
            self._binding.bind_cpu_input(name, array)
        for name in ("state", "logits"):
            self._binding.bind_output(name)
        self._session.run_with_iobinding(self._binding)
        states, logits = (each.numpy()[0] for each in self._binding.get_outputs()[-2:])
        return states, logits

    def choices(self, state: Floats, logits: Floats) -> Choices:
        """The leaders are scored again exactly, which removes a third of the rounding's error."""
        leaders = np.argpartition(logits, -_CHOICES)[-_CHOICES:]
        logits[leaders] = (as_floats(self._outputs[leaders]) * state).sum(axis=1)
        logits = logits - logits.max()
        scores = logits[leaders] - np.log(np.exp(logits).sum())
        return sorted(zip(leaders.tolist(), scores.tolist(), strict=True), key=lambda x: -x[1])


def _session(path: Path) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # it is read on import
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # for a program that has imported it already
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = _threads()
    options.log_severity_level = 4  # errors arrive as exceptions
    options.enable_mem_pattern = False  # it would keep a plan for each length of prompt
    # On a busy machine, a thread that spins for its partner only keeps it waiting.
    options.add_session_config_entry("session.intra_op.spin_duration_us", "100")
    try:
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    except Exception as error:  # the runtime's errors have no common base
        raise ModelError(f"cannot load {path}: {' '.join(str(error).split())[:200]}") from error


def _threads() -> int:
    """The runtime's own default counts every core of the machine, even those we may not use."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():
        return int(asked)
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 0
    return min(usable, _MOST_THREADS)
