"""The fast path: a BERT-style encoder in 8 bits on ONNX Runtime.

The graph is built from the loaded weights, so that the package holds them only once.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy
import onnxruntime
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from .weights import EMBEDDING_LEVELS, MATRIX_LEVELS, quantize
from .words import Ints

_RUNTIME = "com.microsoft"


def has_fast_path(config: Any) -> bool:
    return (
        config.model_type in ("bert", "roberta", "xlm-roberta")
        and config.hidden_act == "gelu"
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
    )


class Int8Encoder:
    """Runs each window alone, on one thread.

    There is no padding, and activations are scaled by the window's own range, so a result depends
    on neither the batch nor the number of threads. The session has no thread pool to lose in a
    fork.
    """

    def __init__(self, transformer: Any) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False
        # The graph is fused already, and the runtime's own add-and-normalise fusion is slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(
            _Graph(transformer).to_bytes(), options, providers=["CPUExecutionProvider"]
        )

    def __call__(
        self, windows: Sequence[Ints], firsts: Sequence[Ints], outputs: Sequence[NDArray]
    ) -> None:
        """Encode the windows, writing the vectors of the pieces at `firsts` into `outputs`."""

        def encode(ids: Ints, first: Ints, output: NDArray) -> None:
            inputs = {"ids": ids[None], "positions": numpy.arange(len(ids)), "first": first}
            output[:] = self._session.run(None, inputs)[0][0]

        with ThreadPoolExecutor(torch.get_num_threads()) as pool:
            list(pool.map(encode, windows, firsts, outputs))


class _Graph:
    def __init__(self, transformer: Any) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.config = transformer.config
        hidden = self.embed(transformer.embeddings)
        *layers, last = transformer.encoder.layer
        for layer in layers:
            hidden = self.layer(layer, hidden, lambda rows: rows)
        # After the last attention, only each word's first piece is needed.
        self.output = self.layer(
            last, hidden, lambda rows: self.node("Gather", rows, "first", axis=1)
        )

    def constant(self, value: torch.Tensor) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(value.detach().contiguous().numpy(), name))
        return name

    def node(self, op: str, *inputs: str | torch.Tensor, **attributes: Any) -> str:
        name = f"node{len(self.nodes)}"
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        self.nodes.append(helper.make_node(op, names, [name], **attributes))
        return name

    def embed(self, embeddings: Any) -> str:
        table, scale = quantize(embeddings.word_embeddings.weight, EMBEDDING_LEVELS)
        words = self.node("Cast", self.node("Gather", table, "ids"), to=TensorProto.FLOAT)
        words = self.node("Mul", words, self.node("Gather", scale[:, None], "ids"))
        # RoBERTa counts positions from after its padding index.
        skipped = 0 if self.config.model_type == "bert" else embeddings.padding_idx + 1
        places = embeddings.position_embeddings.weight[skipped:]
        places = places + embeddings.token_type_embeddings.weight[0]
        total = self.node("Add", words, self.node("Gather", places, "positions"))
        norm = embeddings.LayerNorm
        return self.node("LayerNormalization", total, norm.weight, norm.bias, epsilon=norm.eps)

    def linear(self, layer: torch.nn.Linear, rows: str) -> str:
        matrix, scale = quantize(layer.weight, MATRIX_LEVELS)
        return self.node(
            "DynamicQuantizeMatMul", rows, matrix.T, scale, "", layer.bias, domain=_RUNTIME
        )

    def add_and_norm(self, block: Any, rows: str, residual: str) -> str:
        norm = block.LayerNorm
        total = self.node("Add", self.linear(block.dense, rows), residual)
        return self.node("LayerNormalization", total, norm.weight, norm.bias, epsilon=norm.eps)

    def layer(self, layer: Any, hidden: str, select: Callable[[str], str]) -> str:
        heads = layer.attention.self
        kept = select(hidden)
        context = self.node(
            "MultiHeadAttention",
            self.linear(heads.query, kept),
            self.linear(heads.key, hidden),
            self.linear(heads.value, hidden),
            num_heads=self.config.num_attention_heads,
            domain=_RUNTIME,
        )
        hidden = self.add_and_norm(layer.attention.output, context, kept)
        inner = self.node("Gelu", self.linear(layer.intermediate.dense, hidden), domain=_RUNTIME)
        return self.add_and_norm(layer.output, inner, hidden)

    def to_bytes(self) -> bytes:
        shapes: dict[str, list] = {"ids": [1, "n"], "positions": ["n"], "first": ["words"]}
        graph = helper.make_graph(
            self.nodes,
            "encoder",
            [helper.make_tensor_value_info(n, TensorProto.INT64, s) for n, s in shapes.items()],
            [helper.make_tensor_value_info(self.output, TensorProto.FLOAT, None)],
            self.constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()
