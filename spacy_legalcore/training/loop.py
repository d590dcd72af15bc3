"""The optimisation loop of every teacher and student. A stopped run resumes from its checkpoint."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy
import safetensors.torch
import torch
from tqdm import tqdm

from ..safe_write import safe_write

Batch = TypeVar("Batch")

CHECKPOINT_SECONDS = 300.0
_WARMUP_SHARE = 0.08


def fast_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it; emulating it is slower than float32."""
    if device.type == "cuda":
        enabled = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        enabled = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled)


def shuffled_batches(
    items: Sequence[Batch], *, epochs: int, size: int, seed: int
) -> list[list[Batch]]:
    random = numpy.random.default_rng(seed)
    order = [items[i] for _ in range(epochs) for i in random.permutation(len(items))]
    return [order[start : start + size] for start in range(0, len(order), size)]


def optimize(
    rates: Sequence[tuple[torch.nn.Module, float]],
    batches: Sequence[Batch],
    get_loss: Callable[[Batch, float], torch.Tensor],
    *,
    title: str,
    seed: int,
    checkpoint: Path | None = None,
) -> None:
    """Take one AdamW step for each batch, with a linear warm-up and decay.

    rates: The modules to train, each with its peak learning rate.
    get_loss: Given a batch and the share of the run that is done.
    """
    # cuDNN's attention gives NaN gradients on padded batches (torch 2.11, H100).
    torch.backends.cuda.enable_cudnn_sdp(False)
    modules = torch.nn.ModuleList(module for module, _ in rates).train()
    groups = [[p for p in module.parameters() if p.requires_grad] for module in modules]
    optimizer = torch.optim.AdamW([{"params": group} for group in groups], eps=1e-6, fused=True)
    parameters = [parameter for group in groups for parameter in group]
    done = _restore(checkpoint, parameters, optimizer) if checkpoint and checkpoint.exists() else 0
    saved_at = time.monotonic()
    total = len(batches)
    progress = tqdm(range(done, total), title, initial=done, total=total, mininterval=2)
    for step in progress:
        # Seeding every step makes a resumed run equal to an unbroken one.
        numpy.random.seed((seed, step))
        torch.manual_seed(seed * 1_000_003 + step)
        factor = min((step + 1) / (_WARMUP_SHARE * total), (1 - step / total) / (1 - _WARMUP_SHARE))
        for group, (_, rate) in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * min(factor, 1.0)
        with fast_precision(parameters[0].device):
            loss = get_loss(batches[step], step / total)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if step % 20 == 0:
            progress.set_postfix(loss=f"{loss.item():.4f}", refresh=False)
        if checkpoint and time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
            _save(checkpoint, parameters, optimizer, step + 1)
            saved_at = time.monotonic()
    modules.eval()


def _save(path: Path, parameters: list, optimizer: torch.optim.Optimizer, done: int) -> None:
    tensors = {"done": torch.tensor(done)}
    for i, parameter in enumerate(parameters):
        state = {"weight": parameter.detach(), **optimizer.state.get(parameter, {})}
        tensors.update({f"{i}.{name}": value.contiguous() for name, value in state.items()})
    path.parent.mkdir(parents=True, exist_ok=True)
    with safe_write(path) as file:
        file.write(safetensors.torch.save(tensors))


def _restore(path: Path, parameters: list, optimizer: torch.optim.Optimizer) -> int:
    tensors = safetensors.torch.load_file(path)
    done = int(tensors.pop("done"))
    for key, value in tensors.items():
        position, name = key.split(".")
        parameter = parameters[int(position)]
        if name == "weight":
            parameter.data.copy_(value)
        else:
            optimizer.state[parameter][name] = value.to(parameter.device, copy=True)
    return done
