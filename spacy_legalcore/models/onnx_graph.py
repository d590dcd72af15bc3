"""The ONNX graphs of the encoders and of a GRU, over the weights that torch uses too."""

from typing import Any

import torch
from torch.nn.functional import layer_norm, linear

from ..errors import FormatError
from .deberta import is_deberta_v3, position_rows
from .onnx_files import Graph
from .weights import SCALE, quantize

# ONNX's number for float32.
_FLOAT = 1


def gru_graph(gru: torch.nn.GRU) -> Graph:
    def both_ways(name: str) -> torch.Tensor:
        pair = torch.stack([getattr(gru, f"{name}_l0{way}").detach() for way in ("", "_reverse")])
        reset, update, new = pair.chunk(3, dim=1)
        return torch.cat([update, reset, new], dim=1)

    graph = Graph({"steps": "float32"})
    graph.node(
        "GRU",
        "steps",
        both_ways("weight_ih"),
        both_ways("weight_hh"),
        torch.cat([both_ways("bias_ih"), both_ways("bias_hh")], dim=1),
        direction="bidirectional",
        hidden_size=gru.hidden_size,
        linear_before_reset=1,
    )
    return graph


def encoder_graph(config: dict[str, Any], tensors: dict[str, torch.Tensor], longest: int) -> Graph:
    """From the `ids` of one window, of at most `longest` pieces, to the vectors at `first`."""
    graph = (_Deberta if is_deberta_v3(config) else _Bert)(config, tensors, longest)
    hidden, count = graph.norm("embeddings", graph.embed()), config["num_hidden_layers"]
    for i in range(count):
        name = f"encoder.layer.{i}"
        # After the last attention, only each word's first piece is needed.
        kept = graph.node("Gather", hidden, "first", axis=1) if i == count - 1 else hidden
        context = graph.attend(f"{name}.attention.self", hidden, kept)
        context = graph.linear(f"{name}.attention.output.dense", context)
        hidden = graph.norm(f"{name}.attention.output", graph.node("Add", context, kept))
        hidden = graph.node("Add", graph.feed_forward(name, hidden), hidden)
        hidden = graph.norm(f"{name}.output", hidden)
    return graph


class _Bert(Graph):
    def __init__(
        self, config: dict[str, Any], tensors: dict[str, torch.Tensor], longest: int
    ) -> None:
        super().__init__({"ids": "int64", "first": "int64"})
        self.config, self.tensors, self.longest = config, tensors, longest
        self.head_size = config["hidden_size"] // config["num_attention_heads"]
        self.length = self.node("Shape", "ids", start=1)

    def tensor(self, name: str) -> torch.Tensor:
        if name not in self.tensors:
            raise FormatError(f"The saved model lacks the weights {name}.")
        return self.tensors[name]

    def matrix(self, name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return self.tensor(f"{name}.weight"), self.tensor(f"{name}.weight{SCALE}")

    def floats(self, name: str) -> torch.Tensor:
        matrix, scale = self.matrix(name)
        return matrix * scale[:, None]

    def embed_pieces(self) -> str:
        table, scale = self.matrix("embeddings.word_embeddings")
        pieces = self.node("Cast", self.node("Gather", table, "ids"), to=_FLOAT)
        return self.node("Mul", pieces, self.node("Gather", scale[:, None], "ids"))

    def embed(self) -> str:
        # RoBERTa counts positions from after its padding index.
        skipped = 0 if self.config["model_type"] == "bert" else self.config["pad_token_id"] + 1
        places = self.floats("embeddings.position_embeddings")[skipped : skipped + self.longest]
        places += self.floats("embeddings.token_type_embeddings")[0]
        return self.node("Add", self.embed_pieces(), self.node("Slice", places, [0], self.length))

    def norm(self, name: str, rows: str) -> str:
        weight, bias = (self.tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        epsilon = self.config["layer_norm_eps"]
        return self.node("LayerNormalization", rows, weight, bias, epsilon=epsilon)

    def linear(self, name: str, rows: str) -> str:
        (matrix, scale), bias = self.matrix(name), self.tensor(f"{name}.bias")
        return self.node("DynamicQuantizeMatMul", rows, matrix.T, scale, "", bias)

    def attend(self, name: str, hidden: str, kept: str) -> str:
        return self.node(
            "MultiHeadAttention",
            self.linear(f"{name}.query", kept),
            self.linear(f"{name}.key", hidden),
            self.linear(f"{name}.value", hidden),
            # A pruned layer has fewer heads than the config says.
            num_heads=len(self.tensor(f"{name}.query.bias")) // self.head_size,
        )

    def feed_forward(self, name: str, hidden: str) -> str:
        inner = self.node("Gelu", self.linear(f"{name}.intermediate.dense", hidden))
        return self.linear(f"{name}.output.dense", inner)


class _Deberta(_Bert):
    """As `deberta.encode_packed`, with the relative positions projected once and for all."""

    def __init__(
        self, config: dict[str, Any], tensors: dict[str, torch.Tensor], longest: int
    ) -> None:
        super().__init__(config, tensors, longest)
        rows = position_rows(longest, config["position_buckets"], config["max_position_embeddings"])
        self.places = layer_norm(
            self.floats("encoder.rel_embeddings")[rows],
            [config["hidden_size"]],
            self.tensor("encoder.LayerNorm.weight"),
            self.tensor("encoder.LayerNorm.bias"),
            config["layer_norm_eps"],
        )
        self.heads, self.damping = config["num_attention_heads"], (3 * self.head_size) ** -0.5
        self.nearest = self.node("Sub", [longest], self.length)
        self.farthest = self.node("Add", [longest + 1], self.length)
        self.in_stretches = self.node("Concat", [1, self.heads, -1], self.length, axis=0)

    def embed(self) -> str:
        return self.embed_pieces()

    def by_head(self, name: str, rows: str) -> str:
        split = self.node("Reshape", self.linear(name, rows), [1, -1, self.heads, self.head_size])
        return self.node("Transpose", split, perm=[0, 2, 1, 3])

    def by_distance(self, by_head: str, name: str, places: torch.Tensor) -> str:
        """Each piece's score for its distance from each other piece."""
        projected = linear(places, self.floats(name), self.tensor(f"{name}.bias")) * self.damping
        tables = (
            own.reshape(1, len(places), self.heads, -1).permute(0, 2, 3, 1)
            for own in quantize(projected.reshape(-1, self.head_size), in_pairs=True)
        )
        near = (self.node("Slice", own, self.nearest, self.farthest, [3]) for own in tables)
        scores = self.node("DynamicQuantizeMatMul", by_head, *near)
        # Read n rows of 2n + 1 distances as rows of n: every other one is a piece's own stretch.
        stretches = self.node("Reshape", scores, self.in_stretches)
        return self.node("Slice", stretches, [1], [2 * self.longest], [2], [2])

    def attend(self, name: str, hidden: str, kept: str) -> str:
        query, key, value = (f"{name}.{part}_proj" for part in ("query", "key", "value"))
        queries, keys, values = (self.by_head(own, hidden) for own in (query, key, value))
        scores = self.node("FusedMatMul", queries, keys, transB=1, alpha=self.damping)
        scores = self.node("Add", scores, self.by_distance(queries, key, self.places))
        from_keys = self.by_distance(keys, query, self.places.flip(0))
        scores = self.node("Add", scores, self.node("Transpose", from_keys, perm=[0, 1, 3, 2]))
        heads = self.node("MatMul", self.node("Softmax", scores), values)
        context = self.node("Reshape", self.node("Transpose", heads, perm=[0, 2, 1, 3]), [1, 0, -1])
        return context if kept == hidden else self.node("Gather", context, "first", axis=1)

    def product_by_row(self, name: str, rows: str, sizes: str) -> str:
        """A few pieces have values ten times the rest's, and must not set the steps for all."""
        peaks = self.node("Max", self.node("ReduceMax", sizes, axes=[-1]), torch.ones(1))
        rows = self.node("Mul", rows, self.node("Reciprocal", peaks))
        matrix, scale = self.matrix(name)
        return self.node("Mul", self.node("DynamicQuantizeMatMul", rows, matrix.T, scale), peaks)

    def feed_forward(self, name: str, hidden: str) -> str:
        up, down = f"{name}.intermediate.dense", f"{name}.output.dense"
        inner = self.product_by_row(up, hidden, self.node("Abs", hidden))
        inner = self.node("FastGelu", inner, self.tensor(f"{up}.bias"))
        return self.node(
            "Add", self.product_by_row(down, inner, inner), self.tensor(f"{down}.bias")
        )
