"""The training loop: `nlp.update` on a schedule, from any step."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy
import torch
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.training import Example
from thinc.api import Optimizer
from tqdm import tqdm

from ..pipeline.head import HeadPipe

_WARMUP_SHARE = 0.05
_REPORTS = 40


def trained_pipes(nlp: Language, frozen: Collection[str]) -> list[TrainablePipe]:
    pipes = (pipe for name, pipe in nlp.pipeline if name not in frozen)
    return [pipe for pipe in pipes if isinstance(pipe, TrainablePipe)]


def train(
    nlp: Language,
    batches: Sequence[list[Example]],
    optimizer: Optimizer,
    *,
    frozen: Collection[str] = (),
    annotating: Collection[str] = (),
    seed: int = 0,
    done: int = 0,
    after_step: Callable[[int], None] = lambda done: None,
) -> None:
    """Take a step for each batch, and keep the last, so that no data chooses a checkpoint.

    The optimizer's rate is the peak of a linear warm-up and decay.

    done (int): How many steps an earlier run has taken.
    """
    # cuDNN's attention gives NaN gradients on padded batches (torch 2.11, H100).
    torch.backends.cuda.enable_cudnn_sdp(False)
    # Attention weights that are nearly zero would slow a CPU by a sixth.
    torch.set_flush_denormal(True)
    pipes = trained_pipes(nlp, frozen)
    heads = [pipe for pipe in pipes if isinstance(pipe, HeadPipe)]
    for head in heads:
        head.known_gold = {} if frozen else None
    peak, total = optimizer.learn_rate, len(batches)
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
        after_step(step + 1)
    torch.set_flush_denormal(False)
    for head in heads:
        head.known_gold = None
