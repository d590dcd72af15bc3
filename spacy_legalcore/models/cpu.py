"""The fast path: a BERT-style encoder in 8 bits on ONNX Runtime."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy
import onnxruntime
import torch
from numpy.typing import NDArray

from .onnx_graph import EncoderGraph
from .words import Ints


class Int8Encoder:
    """Runs each window alone, on one thread.

    There is no padding, and activations are scaled by the window's own range, so a result depends
    on neither the batch nor the number of threads. The session has no thread pool to lose in a
    fork.
    """

    def __init__(self, config: dict[str, Any], tensors: dict[str, torch.Tensor]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False
        # The graph is fused already, and the runtime's own add-and-normalise fusion is slower.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(
            EncoderGraph(config, tensors).model, options, providers=["CPUExecutionProvider"]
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
