"""The fast path: the encoder in 8 bits, and the duty head's GRU, on ONNX Runtime."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from typing import Any

import numpy
import onnxruntime
import torch
from numpy.typing import NDArray

from .onnx_files import Graph
from .onnx_graph import encoder_graph, gru_graph
from .words import Ints


class _Session:
    """It runs on its caller's thread, so it has no thread pool to lose in a fork."""

    def __init__(self, graph: Graph) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False
        # The graph is fused already, and the runtime's own add-and-normalise fusion is slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        # The runtime may read these in place for as long as it lives.
        self._weights = [*map(onnxruntime.OrtValue.ortvalue_from_numpy, graph.weights.values())]
        options.add_external_initializers([*graph.weights], self._weights)
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(
            graph.to_bytes(), options, providers=["CPUExecutionProvider"]
        )

    def __call__(self, **inputs: NDArray) -> NDArray:
        return self._session.run(None, inputs)[0]


class Int8Encoder:
    """Runs each window alone, on one thread.

    There is no padding, and activations are scaled by the window's own range, so a result depends
    on neither the batch nor the number of threads.
    """

    def __init__(
        self, config: dict[str, Any], tensors: dict[str, torch.Tensor], longest: int
    ) -> None:
        self._session = _Session(encoder_graph(config, tensors, longest))
        self._width = config["hidden_size"]

    def begin(
        self, windows: Sequence[Ints], firsts: Sequence[Ints], pool: Executor
    ) -> Callable[[], torch.Tensor]:
        """RETURNS (Callable): Waits for the vectors of the pieces at `firsts`."""
        ends = numpy.cumsum([0, *map(len, firsts)])
        vectors = numpy.empty((ends[-1], self._width), dtype=numpy.float32)

        def encode(ids: Ints, first: Ints, output: NDArray) -> None:
            output[:] = self._session(ids=ids[None], first=first)[0]

        results = pool.map(encode, windows, firsts, numpy.split(vectors, ends[1:-1]))

        def finish() -> torch.Tensor:
            list(results)
            return torch.from_numpy(vectors)

        return finish


def fast_gru(gru: torch.nn.GRU) -> Callable[[torch.Tensor], torch.Tensor]:
    """The states of a bidirectional, batch-first GRU with today's weights, several times sooner."""
    session = _Session(gru_graph(gru))

    def run(inputs: torch.Tensor) -> torch.Tensor:
        states = session(steps=inputs.transpose(0, 1).contiguous().numpy())
        return torch.from_numpy(states).permute(2, 0, 1, 3).flatten(2)

    return run
