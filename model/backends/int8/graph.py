"""A Llama with eight-bit products, written as a graph for ONNX Runtime.

The usual exporters need torch, which a plain install lacks, and each adapter needs its own copy.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from patchexplainer.model.backends.int8.rounding import LEVELS, rotation, rounded
from patchexplainer.model.backends.int8.shape import (
    ATTENTION_OUT,
    DOWN,
    GATE,
    QUERY_KEY_VALUE,
    UP,
    Shape,
)
from patchexplainer.model.backends.int8.weights import Weights

_RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
_RUNTIME_OPERATORS = ("GroupQueryAttention", "MatMulIntegerToFloat", "QuickGelu")
_PAGE = 4096


def write_graph(path: Path, shape: Shape, weights: Weights, positions: int) -> None:
    """The weights go into a file beside `path`, one matrix at a time, which bounds the memory."""
    with path.with_suffix(".weights").open("wb") as file:
        graph = _Graph(file)
        _Llama(graph, shape, weights, positions).build()
    onnx.save(graph.model(), path)


class _Graph:
    """Values are referred to by their names."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._graph = onnx.GraphProto(name="titles")

    def input(self, name: str, kind: int, *sizes: int | str) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, kind, sizes))
        return name

    def output(self, name: str) -> str:
        self._graph.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, None))
        return name

    def constant(self, value: Any) -> str:
        name = f"constant{len(self._graph.initializer)}"
        tensor = numpy_helper.from_array(np.asarray(value), name)
        if len(tensor.raw_data) > _PAGE:
            offset = self._file.seek(-self._file.tell() % _PAGE, 1)
            length = self._file.write(tensor.raw_data)
            onnx.external_data_helper.set_external_data(
                tensor, Path(self._file.name).name, offset, length
            )
            tensor.ClearField("raw_data")
        self._graph.initializer.append(tensor)
        return name

    def node(self, operator: str, *inputs: str, to: tuple[str, ...] = (), **options: Any) -> str:
        outputs = to or (f"{operator}{len(self._graph.node)}",)
        domain = _RUNTIME if operator in _RUNTIME_OPERATORS else ""
        self._graph.node.append(
            helper.make_node(operator, inputs, outputs, domain=domain, **options)
        )
        return outputs[0]

    def model(self) -> onnx.ModelProto:
        versions = [helper.make_opsetid("", 23), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(self._graph, opset_imports=versions, ir_version=11)


@dataclass(frozen=True, slots=True)
class _Rounded:
    """Activations as bytes, and the size of each token's largest."""

    values: str
    largest: str


class _Llama:
    def __init__(self, graph: _Graph, shape: Shape, weights: Weights, positions: int) -> None:
        self._graph, self._shape, self._weights = graph, shape, weights
        self._level = graph.constant(np.float32(1 / LEVELS))
        self._zero = graph.constant(np.uint8(128))
        speeds = shape.rope_base ** -(np.arange(0, shape.head_width, 2) / shape.head_width)
        angles = np.outer(np.arange(positions), speeds)
        self._attention_inputs = (
            graph.input("last_slot", TensorProto.INT32, 1),
            graph.input("slots", TensorProto.INT32),
            *(graph.constant(wave(angles).astype(np.float32)) for wave in (np.cos, np.sin)),
            graph.input("positions", TensorProto.INT64, 1, "tokens"),
            graph.input("bias", TensorProto.FLOAT, 1, 1, "tokens", "slots"),
        )

    def build(self) -> None:
        graph, shape = self._graph, self._shape
        state = graph.input("embeddings", TensorProto.FLOAT, 1, "tokens", shape.width)
        wanted = graph.input("wanted", TensorProto.INT64, "wanted")
        for layer in range(shape.layers):
            stem = f"model.layers.{layer}."
            attended = self._attention(self._norm(state, stem + "input_layernorm"), layer)
            if layer == shape.layers - 1:  # the other tokens are needed only as keys and values
                state, attended = (
                    graph.node("Gather", each, wanted, axis=1) for each in (state, attended)
                )
            mixed = self._round(attended, shape.heads * shape.head_width)
            state = graph.node("Add", state, self._product(mixed, stem + ATTENTION_OUT))
            state = graph.node("Add", state, self._feed_forward(state, stem))
        state = graph.node("Identity", self._norm(state, "model.norm"), to=(graph.output("state"),))
        logits = self._product(self._round(state, shape.width), shape.output)
        graph.node("Identity", logits, to=(graph.output("logits"),))

    def _attention(self, state: str, layer: int) -> str:
        graph, shape = self._graph, self._shape
        modules = (f"model.layers.{layer}.{name}" for name in QUERY_KEY_VALUE)
        names = (f"keys{layer}", f"values{layer}")
        sizes = (1, shape.key_heads, "capacity", shape.head_width)
        return graph.node(
            "GroupQueryAttention",
            self._product(self._round(state, shape.width), *modules),
            *("", ""),  # the keys and values come joined to the queries
            *(graph.input(name, TensorProto.FLOAT, *sizes) for name in names),
            *self._attention_inputs,
            to=(f"attended{layer}", *(graph.output(f"new_{name}") for name in names)),
            num_heads=shape.heads,
            kv_num_heads=shape.key_heads,
            do_rotary=1,
        )

    def _feed_forward(self, state: str, stem: str) -> str:
        graph = self._graph
        normal = self._round(
            self._norm(state, stem + "post_attention_layernorm"), self._shape.width
        )
        gate = graph.node("QuickGelu", self._product(normal, stem + GATE), alpha=1.0)  # SiLU
        inner = graph.node("Mul", gate, self._product(normal, stem + UP))
        return self._product(self._round(inner, self._shape.inner_width), stem + DOWN)

    def _norm(self, state: str, module: str) -> str:
        weight = self._graph.constant(self._weights.merged(module))
        return self._graph.node("RMSNormalization", state, weight, epsilon=self._shape.epsilon)

    def _round(self, state: str, channels: int) -> _Rounded:
        """Each token has a scale of its own, so its result does not depend on its companions."""
        node, constant, turn = self._graph.node, self._graph.constant, rotation(channels)
        blocks = node("MatMul", node("Reshape", state, constant([-1, len(turn)])), constant(turn))
        turned = node("Reshape", blocks, constant([1, -1, channels]))
        largest = node("ReduceMax", node("Abs", turned), constant([-1]))
        largest = node("Add", largest, constant(np.float32(1e-20)))  # never a division by zero
        values = node("QuantizeLinear", node("Div", turned, largest), self._level, self._zero)
        return _Rounded(values, largest)

    def _product(self, state: _Rounded, *modules: str) -> str:
        node, constant = self._graph.node, self._graph.constant
        rows, scales = rounded(np.concatenate([self._weights.merged(each) for each in modules]))
        inputs = (state.values, constant(rows.T), self._level, constant(scales), self._zero)
        return node("Mul", node("MatMulIntegerToFloat", *inputs), state.largest)
