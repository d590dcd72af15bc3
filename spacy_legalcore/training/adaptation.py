"""Teaching a pretrained encoder the language of contracts, by predicting masked wordpieces."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy
import torch
from thinc.api import get_torch_default_device
from transformers import AutoModelForMaskedLM, AutoTokenizer

from ..models.windows import PieceSplitter
from ..models.words import Ints, Words
from .loop import optimize, shuffled_batches
from .recipe import Recipe

_PIECES = 254
_MASKED_SHARE = 0.25


def adapt_encoder(
    name: str, documents: Sequence[Words], recipe: Recipe, checkpoint: Path | None
) -> Callable[[Path], None]:
    """Train, and return a function that saves the result as a Hugging Face folder."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    model: Any = AutoModelForMaskedLM.from_pretrained(name).to(get_torch_default_device())
    splitter = PieceSplitter(tokenizer.backend_tokenizer)
    stream = numpy.concatenate([splitter(words).ids for words in documents])
    rows = numpy.resize(stream, (-(-len(stream) // _PIECES), _PIECES))
    windows = [numpy.concatenate([splitter.prefix, row, splitter.suffix]) for row in rows]

    def get_loss(batch: list[Ints], done: float) -> torch.Tensor:
        ids = numpy.stack(batch)
        draws = numpy.random.random(ids.shape)
        draws[:, : len(splitter.prefix)] = draws[:, len(splitter.prefix) + _PIECES :] = 1
        # A tenth of the chosen pieces stay visible, as they all will be afterwards.
        masked = numpy.where(draws < 0.9 * _MASKED_SHARE, tokenizer.mask_token_id, ids)
        targets = numpy.where(draws < _MASKED_SHARE, ids, -100)
        inputs, labels = (torch.from_numpy(array).to(model.device) for array in (masked, targets))
        return model(input_ids=inputs, labels=labels).loss

    optimize(
        [(model, recipe.encoder_rate)],
        shuffled_batches(windows, epochs=recipe.epochs, size=recipe.batch_size, seed=recipe.seed),
        get_loss,
        title=f"Adapting {name}",
        seed=recipe.seed,
        checkpoint=checkpoint,
    )

    def save(folder: Path) -> None:
        model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)

    return save
