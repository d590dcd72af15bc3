"""A graph's layout as an ONNX file. Its weights stay outside, and are handed to the runtime.

Importing the onnx library takes a second, so en_legalcore holds the files for its pipelines.
Each is named by the hash of its layout, and so can never be stale.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray

_SHIPPED = Path(__file__).parents[2] / "en_legalcore" / "graphs"
# The files that this process has needed, by name.
needed: dict[str, bytes] = {}

_RUNTIME = "com.microsoft"
_RUNTIME_OPS = {"DynamicQuantizeMatMul", "FastGelu", "FusedMatMul", "Gelu", "MultiHeadAttention"}


class Graph:
    """inputs (dict): The name and dtype of each. The last node gives the output, in float32."""

    def __init__(self, inputs: dict[str, str]) -> None:
        self.inputs = inputs
        self.nodes: list[tuple[str, list[str], str, dict[str, Any]]] = []
        self.integers: dict[str, list[int]] = {}
        self.weights: dict[str, NDArray] = {}

    def node(self, op: str, *inputs: Any, **attributes: Any) -> str:
        """inputs: Names, lists of integers, or weights. RETURNS (str): The name of its output."""
        output = f"node{len(self.nodes)}"
        names = [own if isinstance(own, str) else f"{output}.{i}" for i, own in enumerate(inputs)]
        for name, value in zip(names, inputs, strict=True):
            if isinstance(value, list):
                self.integers[name] = value
            elif not isinstance(value, str):
                self.weights[name] = numpy.ascontiguousarray(value)
        self.nodes.append((op, names, output, attributes))
        return output

    def to_bytes(self) -> bytes:
        shapes = {name: (own.dtype.name, own.shape) for name, own in self.weights.items()}
        layout = json.dumps([self.inputs, self.nodes, self.integers, shapes])
        path = _SHIPPED / f"{hashlib.sha256(layout.encode()).hexdigest()[:16]}.onnx"
        if path.name not in needed:
            needed[path.name] = path.read_bytes() if path.exists() else self._write()
        return needed[path.name]

    def _write(self) -> bytes:
        from onnx import TensorProto, helper

        def typed(name: str, dtype: str) -> Any:
            kind = helper.np_dtype_to_tensor_dtype(numpy.dtype(dtype))
            return helper.make_tensor_value_info(name, kind, None)

        nodes = [
            helper.make_node(op, names, [output], domain=_RUNTIME * (op in _RUNTIME_OPS), **own)
            for op, names, output, own in self.nodes
        ]
        constants = [
            helper.make_tensor(name, TensorProto.INT64, [len(values)], values)
            for name, values in self.integers.items()
        ]
        constants += [
            TensorProto(
                name=name,
                data_type=helper.np_dtype_to_tensor_dtype(own.dtype),
                dims=own.shape,
                data_location=TensorProto.EXTERNAL,
                external_data=[{"key": "location", "value": "weights"}],
            )
            for name, own in self.weights.items()
        ]
        inputs = [typed(*pair) for pair in self.inputs.items()]
        output = typed(self.nodes[-1][2], "float32")
        graph = helper.make_graph(nodes, "graph", inputs, [output], constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, ir_version=8, opset_imports=opsets).SerializeToString()
