"""ONNX graphs, built from the loaded weights so that the package holds those only once."""

from typing import Any

import torch

from ..errors import FormatError
from .onnx_writer import RUNTIME, TYPES, GraphWriter
from .weights import SCALE


def gru_graph(gru: torch.nn.GRU) -> bytes:
    def both_ways(name: str) -> torch.Tensor:
        pair = torch.stack([getattr(gru, f"{name}_l0{way}").detach() for way in ("", "_reverse")])
        reset, update, new = pair.chunk(3, dim=1)
        return torch.cat([update, reset, new], dim=1)

    graph = GraphWriter()
    states = graph.node(
        "GRU",
        "steps",
        both_ways("weight_ih"),
        both_ways("weight_hh"),
        torch.cat([both_ways("bias_ih"), both_ways("bias_hh")], dim=1),
        direction="bidirectional",
        hidden_size=gru.hidden_size,
        linear_before_reset=1,
    )
    return graph.to_bytes(["steps"], torch.float32, states)


class EncoderGraph(GraphWriter):
    """A BERT-style encoder in 8 bits, from its stored tensors."""

    def __init__(self, config: dict[str, Any], tensors: dict[str, torch.Tensor]) -> None:
        super().__init__()
        self.config = config
        self.tensors = tensors
        hidden = self.embed()
        count = config["num_hidden_layers"]
        for i in range(count):
            # After the last attention, only each word's first piece is needed.
            kept = self.node("Gather", hidden, "first", axis=1) if i == count - 1 else hidden
            hidden = self.layer(f"encoder.layer.{i}", hidden, kept)
        self.model = self.to_bytes(("ids", "positions", "first"), torch.int64, hidden)

    def tensor(self, name: str) -> torch.Tensor:
        if name not in self.tensors:
            raise FormatError(f"The saved model lacks the weights {name}.")
        return self.tensors[name]

    def matrix(self, name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return self.tensor(f"{name}.weight"), self.tensor(f"{name}.weight{SCALE}")

    def embed(self) -> str:
        table, scale = self.matrix("embeddings.word_embeddings")
        words = self.node("Cast", self.node("Gather", table, "ids"), to=TYPES[torch.float32])
        words = self.node("Mul", words, self.node("Gather", scale[:, None], "ids"))
        places, types = (
            table * scale[:, None]
            for name in ("position", "token_type")
            for table, scale in [self.matrix(f"embeddings.{name}_embeddings")]
        )
        # RoBERTa counts positions from after its padding index.
        skipped = 0 if self.config["model_type"] == "bert" else self.config["pad_token_id"] + 1
        own_places = self.node("Gather", places[skipped:] + types[0], "positions")
        return self.norm("embeddings", self.node("Add", words, own_places))

    def norm(self, name: str, rows: str) -> str:
        weight, bias = (self.tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        epsilon = self.config["layer_norm_eps"]
        return self.node("LayerNormalization", rows, weight, bias, epsilon=epsilon)

    def linear(self, name: str, rows: str) -> str:
        (matrix, scale), bias = self.matrix(name), self.tensor(f"{name}.bias")
        return self.node("DynamicQuantizeMatMul", rows, matrix.T, scale, "", bias, domain=RUNTIME)

    def add_and_norm(self, name: str, rows: str, residual: str) -> str:
        return self.norm(name, self.node("Add", self.linear(f"{name}.dense", rows), residual))

    def layer(self, name: str, hidden: str, kept: str) -> str:
        # A pruned layer has fewer heads than the config says.
        head_size = self.config["hidden_size"] // self.config["num_attention_heads"]
        context = self.node(
            "MultiHeadAttention",
            self.linear(f"{name}.attention.self.query", kept),
            self.linear(f"{name}.attention.self.key", hidden),
            self.linear(f"{name}.attention.self.value", hidden),
            num_heads=len(self.tensor(f"{name}.attention.self.query.bias")) // head_size,
            domain=RUNTIME,
        )
        hidden = self.add_and_norm(f"{name}.attention.output", context, kept)
        inner = self.linear(f"{name}.intermediate.dense", hidden)
        return self.add_and_norm(f"{name}.output", self.node("Gelu", inner, domain=RUNTIME), hidden)
