"""Training under the fast path's rounding, so that a model loses nothing when it is quantised."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import torch

from ..models.weights import MATRIX_LEVELS


class _Rounded(torch.autograd.Function):
    """Rounds to multiples of a step, and lets the gradient pass as if it had not."""

    @staticmethod
    def forward(context: object, values: torch.Tensor, step: torch.Tensor) -> torch.Tensor:
        return (values / step).round_().mul_(step)

    @staticmethod
    def backward(context: object, *gradients: torch.Tensor) -> tuple[torch.Tensor, None]:
        return gradients[0], None


def _rounded_linear(layer: torch.nn.Linear, rows: torch.Tensor) -> torch.Tensor:
    low, high = torch.aminmax(rows.detach().flatten(1), dim=1)
    rows = _Rounded.apply(rows, ((high - low) / 255)[:, None, None])
    step = layer.weight.detach().abs().amax(dim=1, keepdim=True) / MATRIX_LEVELS
    return torch.nn.functional.linear(rows, _Rounded.apply(layer.weight, step), layer.bias)


@contextmanager
def simulate_rounding(transformer: torch.nn.Module) -> Iterator[None]:
    layers = [layer for layer in transformer.modules() if isinstance(layer, torch.nn.Linear)]
    for layer in layers:
        layer.forward = partial(_rounded_linear, layer)  # type: ignore[method-assign, assignment]
    try:
        yield
    finally:
        for layer in layers:
            del layer.forward
