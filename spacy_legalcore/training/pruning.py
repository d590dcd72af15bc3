"""Removing the attention heads and neurons whose work the others can take over.

Each block's output layer is refitted by least squares to give what the whole encoder gave there, so
it also makes up for the blocks before it. What it cannot make up for, distillation must.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy
import torch

from ..errors import LegalCoreError
from ..models.encoder import WindowEncoder, has_fast_path
from ..models.weights import replace_linear
from ..models.words import Words

# Some 65,000 wordpieces, or forty for each weight of an output.
_WINDOWS = 500
# Vector instructions take this many columns at once.
_ALIGNMENT = 16
# Holds the fit near the trained weights, whose range suits 8 bits.
_RIDGE = 0.01


class _Block(NamedTuple):
    """A layer's attention, or its feed-forward network."""

    activate: Callable[[torch.Tensor], torch.Tensor]
    sources: list[torch.nn.Linear]  # with rows for each unit
    output: Any  # `dense`, then the residual and a norm
    unit_size: int


@torch.no_grad()
def prune(encoder: WindowEncoder, texts: Sequence[Words], tolerance: float) -> None:
    """tolerance: The error that a block may add, as a share of the variance of its output."""
    if not has_fast_path(encoder.config):
        raise LegalCoreError("Pruning needs a BERT or RoBERTa encoder.")
    transformer = encoder.eval().transformer
    windows = [window for words in texts for window in encoder.cut(*encoder.prepare(words))]
    chosen = numpy.random.default_rng(0).permutation(len(windows))[:_WINDOWS]
    ids = (torch.from_numpy(windows[i].ids)[None].to(encoder.device) for i in chosen)
    whole = pruned = [transformer.embeddings(own) for own in ids]
    for block in _blocks(transformer):
        sums = [block.output.dense(block.activate(rows)) + rows for rows in whole]
        wanted = torch.cat(sums, dim=1)[0]
        allowed = tolerance * float(wanted.var(dim=0).sum())
        wanted -= torch.cat(pruned, dim=1)[0]
        _refit(block, torch.cat([*map(block.activate, pruned)], dim=1)[0], wanted, allowed)
        whole = [*map(block.output.LayerNorm, sums)]
        pruned = [block.output(block.activate(rows), rows) for rows in pruned]


def _blocks(transformer: Any) -> Iterator[_Block]:
    for layer in transformer.encoder.layer:
        attention = layer.attention.self

        def attend(rows: torch.Tensor, attention: Any = attention) -> torch.Tensor:
            return attention(rows)[0]

        sources = [attention.query, attention.key, attention.value]
        yield _Block(attend, sources, layer.attention.output, attention.attention_head_size)
        yield _Block(layer.intermediate, [layer.intermediate.dense], layer.output, 1)


def _refit(block: _Block, inputs: torch.Tensor, wanted: torch.Tensor, allowed: float) -> None:
    dense, mean = block.output.dense, inputs.mean(dim=0)
    inputs -= mean
    covariance, cross = ((own.T @ inputs / len(inputs)).double() for own in (inputs, wanted))
    ridge = _RIDGE * covariance.diag().mean()
    covariance.diagonal().add_(ridge)
    inverse = torch.linalg.inv(covariance)
    weight = (cross + ridge * dense.weight) @ inverse
    kept = _eliminate(weight, inverse, block.unit_size, allowed)
    weight = weight[:, kept].float()
    replace_linear(dense, weight, wanted.mean(dim=0) - weight @ mean[kept])
    for source in block.sources:
        replace_linear(source, source.weight[kept], source.bias[kept])


def _eliminate(
    weight: torch.Tensor, inverse: torch.Tensor, size: int, allowed: float
) -> torch.Tensor:
    """Remove the cheapest unit, and share out its weights, until the allowed error is spent.

    RETURNS (torch.Tensor): The columns of `weight` that are kept.
    """
    units = torch.arange(len(inverse), device=weight.device).reshape(-1, size)
    while units.numel() > max(size, _ALIGNMENT):
        own = torch.linalg.inv(inverse[units[:, :, None], units[:, None]])
        columns = weight.T[units]
        costs = (columns @ columns.mT * own).sum(dim=(1, 2))
        cheapest = int(costs.argmin())
        allowed -= float(costs[cheapest])
        if allowed < 0 and units.numel() % _ALIGNMENT == 0:
            break
        shares = own[cheapest] @ inverse[units[cheapest]]
        for matrix in (weight, inverse):
            matrix.addmm_(matrix[:, units[cheapest]], shares, alpha=-1)
        units = torch.cat([units[:cheapest], units[cheapest + 1 :]])
    return units.ravel()
