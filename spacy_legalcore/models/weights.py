"""Weights as safetensors, with matrices optionally in 8 bits."""

import safetensors.torch
import torch

from ..errors import FormatError

SCALE = ":scale"
_LEVELS = 127


def quantize(matrix: torch.Tensor, *, in_pairs: bool) -> tuple[torch.Tensor, torch.Tensor]:
    """Integers and one scale for each row. Quantising their product gives them back.

    in_pairs (bool): Fit the sum of each two neighbours into 8 bits as well. Without VNNI, x86 adds
        their products with uint8 activations in 16 bits, and would silently cut a larger one.
    """
    width = matrix.shape[1]
    pairs = torch.nn.functional.pad(matrix.detach().float().cpu(), (0, width % 2)).unflatten(
        1, (-1, 2)
    )
    sums = pairs.sum(dim=2) * in_pairs
    peak = torch.maximum(pairs.abs().amax(dim=(1, 2)), sums.abs().amax(dim=1))
    # Scales keep 8 bits, so that multiplying by them and dividing again is exact.
    scale = (peak / _LEVELS).clamp(min=1e-12).bfloat16().float()
    levels, sums = (pairs / scale[:, None, None]).round_(), (sums / scale[:, None]).round_()
    # Rounded apart, the largest pair could miss the last level by one.
    levels[..., 1] = torch.where(sums.abs() == _LEVELS, sums - levels[..., 0], levels[..., 1])
    return levels.clamp_(-_LEVELS, _LEVELS).flatten(1)[:, :width].to(torch.int8), scale


def dump_weights(
    module: torch.nn.Module, *, int8: bool = False, extra: dict[str, torch.Tensor] | None = None
) -> bytes:
    return safetensors.torch.save(stored_tensors(module, int8=int8) | (extra or {}))


def stored_tensors(module: torch.nn.Module, *, int8: bool) -> dict[str, torch.Tensor]:
    tensors = {name: value.detach().cpu().clone() for name, value in module.state_dict().items()}
    if int8:
        for name, layer in module.named_modules():
            if isinstance(layer, torch.nn.Linear | torch.nn.Embedding):
                key, is_linear = f"{name}.weight", isinstance(layer, torch.nn.Linear)
                tensors[key], tensors[key + SCALE] = quantize(layer.weight, in_pairs=is_linear)
    return {name: value.contiguous() for name, value in tensors.items()}


def load_weights(module: torch.nn.Module, data: bytes, *, resize: bool = False) -> None:
    """resize: Let linear layers take the stored sizes, which pruning has made smaller."""
    tensors = safetensors.torch.load(data)
    for name in [name for name in tensors if name.endswith(SCALE)]:
        key = name.removesuffix(SCALE)
        tensors[key] = tensors[key] * tensors.pop(name)[:, None]
    # Buffers come and go between versions of transformers, and hold nothing learnt.
    needed = dict(module.named_parameters()).keys() - getattr(module, "added_weights", ())
    missing = sorted(needed - tensors.keys())
    if missing:
        raise FormatError(f"The saved model lacks the weights {', '.join(missing)}.")
    for name, layer in module.named_modules() if resize else ():
        if isinstance(layer, torch.nn.Linear) and layer.bias is not None:
            stored = (tensors[f"{name}.{part}"].to(layer.weight) for part in ("weight", "bias"))
            layer.weight, layer.bias = (torch.nn.Parameter(own.contiguous()) for own in stored)
            layer.out_features, layer.in_features = layer.weight.shape
    module.load_state_dict(tensors, strict=False)
