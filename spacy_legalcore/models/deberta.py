"""DeBERTa-v3's forward pass over packed windows, on the weights of its Hugging Face module.

That module pads every window and gathers from all 512 relative positions, which makes training on
a CPU three times slower.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch.nn.functional import gelu


def is_deberta_v3(config: dict[str, Any]) -> bool:
    return (
        config.get("model_type") == "deberta-v2"
        and config["hidden_act"] == "gelu"
        and config.get("share_att_key", False)
        and config.get("norm_rel_ebd") == "layer_norm"
        and sorted(config.get("pos_att_type") or ()) == ["c2p", "p2c"]
        and not any(config.get(key) for key in ("position_biased_input", "conv_kernel_size"))
    )


def position_rows(longest: int, buckets: int, max_positions: int) -> torch.Tensor:
    """The relative embedding of each distance from query to key, from -longest to longest."""
    distances, half = torch.arange(-longest, longest + 1), buckets // 2
    size = distances.abs()
    growth = (size.clamp(min=half) / half).log() / torch.tensor((max_positions - 1) / half).log()
    bucket = torch.where(size <= half, size, (growth * (half - 1)).ceil().long() + half)
    return (buckets - distances.sign() * bucket).clamp(0, 2 * buckets - 1)


def _by_distance(scores: torch.Tensor) -> torch.Tensor:
    """From (heads, n, 2n + 1) scores for each distance to (heads, n, n) for each other piece."""
    n = scores.shape[1]
    return scores.flatten(1)[:, n:].unflatten(1, (n, 2 * n))[:, :, :n]


def encode_packed(model: Any, ids: torch.Tensor, lengths: Sequence[int]) -> torch.Tensor:
    """One vector for each piece of the windows, which stand end to end in `ids`."""
    config, longest = model.config, max(lengths)
    rows = position_rows(longest, config.position_buckets, config.max_position_embeddings)
    places = model.encoder.LayerNorm(model.encoder.rel_embeddings.weight[rows.to(ids.device)])
    hidden = model.embeddings.LayerNorm(model.embeddings.word_embeddings(ids))
    scale = (3 * config.hidden_size // config.num_attention_heads) ** -0.5

    def by_head(vectors: torch.Tensor) -> torch.Tensor:
        return vectors.unflatten(1, (config.num_attention_heads, -1)).transpose(0, 1)

    for layer in model.encoder.layer:
        own = layer.attention.self
        place_keys = by_head(own.key_proj(places)).transpose(1, 2)
        place_queries = by_head(own.query_proj(places.flip(0)) * scale).transpose(1, 2)
        projected = (own.query_proj(hidden) * scale, own.key_proj(hidden), own.value_proj(hidden))
        contexts = []
        for window in zip(*(vectors.split(lengths) for vectors in projected), strict=True):
            near = slice(longest - len(window[0]), longest + len(window[0]) + 1)
            queries, keys, values = map(by_head, window)
            from_keys = _by_distance(keys @ place_queries[:, :, near]).transpose(1, 2)
            bias = _by_distance(queries @ place_keys[:, :, near]) + from_keys
            weights = torch.baddbmm(bias, queries, keys.transpose(1, 2)).softmax(dim=2)
            contexts.append((weights @ values).transpose(0, 1).flatten(1))
        output = layer.attention.output
        hidden = output.LayerNorm(output.dense(torch.cat(contexts)) + hidden)
        inner = gelu(layer.intermediate.dense(hidden))
        hidden = layer.output.LayerNorm(layer.output.dense(inner) + hidden)
    return hidden
