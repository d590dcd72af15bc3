"""Weights as safetensors, with matrices optionally in 8 bits."""

import safetensors.torch
import torch

from ..errors import FormatError

SCALE = ":scale"
# Without VNNI, x86 adds two uint8-by-int8 products in 16 bits, which only 7-bit weights fit.
MATRIX_LEVELS = 63
EMBEDDING_LEVELS = 127


def quantize(matrix: torch.Tensor, levels: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Integers and one scale for each row. Quantising their product gives them back."""
    matrix = matrix.detach().float().cpu()
    # Scales keep 8 bits, so that multiplying by them and dividing again is exact.
    scale = (matrix.abs().amax(dim=1) / levels).clamp(min=1e-12).bfloat16().float()
    return (matrix / scale[:, None]).round_().clamp_(-levels, levels).to(torch.int8), scale


def dump_weights(
    module: torch.nn.Module, *, int8: bool = False, extra: dict[str, torch.Tensor] | None = None
) -> bytes:
    return safetensors.torch.save(stored_tensors(module, int8=int8) | (extra or {}))


def stored_tensors(module: torch.nn.Module, *, int8: bool) -> dict[str, torch.Tensor]:
    tensors = {name: value.detach().cpu().clone() for name, value in module.state_dict().items()}
    if int8:
        for name, layer in module.named_modules():
            if isinstance(layer, torch.nn.Linear | torch.nn.Embedding):
                is_linear = isinstance(layer, torch.nn.Linear)
                levels = MATRIX_LEVELS if is_linear else EMBEDDING_LEVELS
                key = f"{name}.weight"
                tensors[key], tensors[key + SCALE] = quantize(layer.weight, levels)
    return {name: value.contiguous() for name, value in tensors.items()}


def replace_linear(layer: torch.nn.Linear, weight: torch.Tensor, bias: torch.Tensor) -> None:
    """Give a layer weights of another size."""
    layer.weight, layer.bias = (
        torch.nn.Parameter(own.to(layer.weight).contiguous()) for own in (weight, bias)
    )
    layer.out_features, layer.in_features = weight.shape


def load_weights(module: torch.nn.Module, data: bytes, *, resize: bool = False) -> None:
    """resize: Let linear layers take the stored sizes, which pruning has made smaller."""
    tensors = safetensors.torch.load(data)
    for name in [name for name in tensors if name.endswith(SCALE)]:
        key = name.removesuffix(SCALE)
        tensors[key] = tensors[key] * tensors.pop(name)[:, None]
    # Buffers come and go between versions of transformers, and hold nothing learnt.
    missing = sorted(dict(module.named_parameters()).keys() - tensors.keys())
    if missing:
        raise FormatError(f"The saved model lacks the weights {', '.join(missing)}.")
    for name, layer in module.named_modules() if resize else ():
        if isinstance(layer, torch.nn.Linear) and layer.bias is not None:
            replace_linear(layer, tensors[f"{name}.weight"], tensors[f"{name}.bias"])
    module.load_state_dict(tensors, strict=False)
