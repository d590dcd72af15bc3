"""The training loop: `nlp.update` by a plain spaCy config. Unlike `spacy train`, it resumes."""

import random
import time
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy
import safetensors.torch
import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.training import Example
from thinc.api import Optimizer
from tqdm import tqdm

from ..models.shims import TorchShim
from ..pipeline.head import HeadPipe
from ..safe_write import safe_write

CHECKPOINT_SECONDS = 180.0
_WARMUP_SHARE = 0.05
_REPORTS = 40


def make_batches(
    examples: Sequence[Example], batcher: Any, *, epochs: int, seed: int
) -> list[list[Example]]:
    chance = random.Random(seed)
    passes = (chance.sample(examples, len(examples)) for _ in range(epochs))
    return [batch for shuffled in passes for batch in batcher(shuffled)]


def train(
    nlp: Language,
    batches: Sequence[list[Example]],
    optimizer: Optimizer,
    *,
    frozen: Collection[str] = (),
    annotating: Collection[str] = (),
    seed: int = 0,
    checkpoint: Path | None = None,
) -> None:
    """Take a step for each batch, and keep the last, so that no data chooses a checkpoint.

    The optimizer's rate is the peak of a linear warm-up and decay.
    """
    # cuDNN's attention gives NaN gradients on padded batches (torch 2.11, H100).
    torch.backends.cuda.enable_cudnn_sdp(False)
    # Attention weights that are nearly zero would slow a CPU by a sixth.
    torch.set_flush_denormal(True)
    pipes = [
        pipe
        for name, pipe in nlp.pipeline
        if isinstance(pipe, TrainablePipe) and name not in frozen
    ]
    heads = [pipe for pipe in pipes if isinstance(pipe, HeadPipe)]
    for head in heads:
        head.known_gold = {} if frozen else None
    shims: list[Any] = [shim for pipe in pipes for shim in pipe.model.shims]
    done = _restore(checkpoint, shims) if checkpoint and checkpoint.exists() else 0
    peak, total, saved_at = optimizer.learn_rate, len(batches), time.monotonic()
    losses: Any = Counter()
    for step in tqdm(range(done, total), "Training", initial=done, total=total, mininterval=5):
        # Seeding every step makes a resumed run equal to an unbroken one.
        numpy.random.seed((seed, step))
        torch.manual_seed(seed * 1_000_003 + step)
        factor = min((step + 1) / (_WARMUP_SHARE * total), (1 - step / total) / (1 - _WARMUP_SHARE))
        optimizer.learn_rate = peak * min(factor, 1.0)
        # With an optimizer, spaCy would step the encoder before its heads had sent their gradients.
        losses.update(nlp.update(batches[step], sgd=False, exclude=frozen, annotates=annotating))  # type: ignore[arg-type]
        for pipe in pipes:
            pipe.finish_update(optimizer)
        if total > _REPORTS and (step + 1) % (total // _REPORTS) == 0:
            tqdm.write("  ".join(f"{name} {loss:.2f}" for name, loss in losses.items()))
            losses.clear()
        if checkpoint and time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
            _save(checkpoint, shims, step + 1)
            saved_at = time.monotonic()
    torch.set_flush_denormal(False)
    for head in heads:
        head.known_gold = None


def _save(path: Path, shims: Sequence[TorchShim], done: int) -> None:
    tensors = {"done": torch.tensor(done)}
    for s, shim in enumerate(shims):
        for p, parameter in enumerate(shim.trained):
            state = {"weight": parameter.detach(), **shim.adam.state.get(parameter, {})}
            tensors |= {f"{s}.{p}.{name}": value.contiguous() for name, value in state.items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    with safe_write(path) as file:
        file.write(safetensors.torch.save(tensors))


def _restore(path: Path, shims: Sequence[TorchShim]) -> int:
    tensors = safetensors.torch.load_file(path)
    done = int(tensors.pop("done"))
    parameters = [shim.trained for shim in shims]
    for key, value in tensors.items():
        s, p, name = key.split(".")
        parameter = parameters[int(s)][int(p)]
        if name == "weight":
            parameter.data.copy_(value)
        else:
            shims[int(s)].adam.state[parameter][name] = value.to(parameter.device, copy=True)
    return done
