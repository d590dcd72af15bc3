"""Running one training config. A finished stage is kept, and a stopped one goes on."""

import hashlib
import random
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.util import registry, resolve_dot_names
from thinc.api import Config

from spacy_legalcore.errors import FormatError
from spacy_legalcore.models.architectures import get_module
from spacy_legalcore.safe_write import safe_write
from spacy_legalcore.training import reader  # noqa: F401  (registers the corpus reader)
from spacy_legalcore.training.loop import train, trained_pipes

from . import teacher  # noqa: F401  (registers t5_tagger)
from .checkpoint import Checkpoint

MODEL = "model"


@registry.callbacks("spacy-legalcore.freeze_layers.v1")
def create_freeze_layers(layers: int) -> Callable[[Language], Language]:
    """For `[initialize.after_init]`: change how many of a sourced encoder's layers stay fixed."""

    def freeze_layers(nlp: Language) -> Language:
        get_module(nlp.get_pipe("event_encoder").model).freeze(layers)  # type: ignore[attr-defined]
        return nlp

    return freeze_layers


def run_stage(config: Config, output: Path) -> Path:
    """RETURNS (Path): The trained pipeline."""
    _claim(output / "config.cfg", config.interpolate().to_str())
    if (output / MODEL).exists():
        return output / MODEL
    nlp = init_nlp(config)
    # Sourced heads were disabled while a new encoder looked for its listeners.
    nlp._link_components()
    filled = nlp.config.interpolate()
    settings: Any = registry.resolve(filled["training"], schema=ConfigSchemaTraining)
    examples = [*resolve_dot_names(filled, [settings["train_corpus"]])[0](nlp)]
    texts = "".join(example.reference.text for example in examples)
    _claim(output / "corpus.sha256", hashlib.sha256(texts.encode()).hexdigest())
    batches = make_batches(
        examples, settings["batcher"], epochs=settings["max_epochs"], seed=settings["seed"]
    )
    checkpoint = Checkpoint(
        output / "checkpoint", trained_pipes(nlp, settings["frozen_components"])
    )
    train(
        nlp,
        batches[: settings["max_steps"] or None],
        settings["optimizer"],
        frozen=settings["frozen_components"],
        annotating=settings["annotating_components"],
        seed=settings["seed"],
        done=checkpoint.restore(),
        after_step=checkpoint.save_if_due,
    )
    save_whole(nlp, output / MODEL)
    checkpoint.path.unlink(missing_ok=True)
    return output / MODEL


def make_batches(
    examples: Sequence[Example], batcher: Any, *, epochs: int, seed: int
) -> list[list[Example]]:
    chance = random.Random(seed)
    passes = (chance.sample(examples, len(examples)) for _ in range(epochs))
    return [batch for shuffled in passes for batch in batcher(shuffled)]


def save_whole(nlp: Language, path: Path) -> None:
    partial = path.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    nlp.to_disk(partial)
    shutil.rmtree(path, ignore_errors=True)
    partial.rename(path)


def _claim(record: Path, text: str) -> None:
    if not record.exists():
        record.parent.mkdir(parents=True, exist_ok=True)
        with safe_write(record) as file:
            file.write(text.encode())
    elif record.read_bytes() != text.encode():
        raise FormatError(
            "This was trained with other settings or documents. Move or delete it.", record.parent
        )
