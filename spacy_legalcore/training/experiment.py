"""Training systems fold by fold. Every finished step is kept, so a stopped run goes on from there.

`OUTPUT/SYSTEM/fold-K/` holds a model that never saw fold K, and `OUTPUT/SYSTEM/all/` one that saw
every fold. Their predictions are in `OUTPUT/SYSTEM/`, where `evaluation.folders` reads them.
"""

import hashlib
import json
import shutil
from collections.abc import Callable
from functools import cached_property
from math import ceil
from pathlib import Path
from typing import Any

import numpy
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from ..annotations import EventIndex
from ..errors import FormatError, LegalCoreError
from ..evaluation import folders
from ..models.gold import is_verbs_only
from ..models.words import Ints, Words
from .distil import distilled_lessons, weigh_teachers
from .excerpts import read_excerpts
from .export import export_pipeline
from .labels import Labels, read_labels, tags_only, write_labels
from .network import Lesson, Network, likely_mentions
from .predictions import write_predictions, write_tags
from .system import System
from .teacher import T5Teacher

Model = Language | T5Teacher

_FORCED = "Not a prediction: the decoder is fed the gold output, as in the paper"


class Experiment:
    """Wherever a method takes a fold, that is the one held out; None holds out nothing."""

    def __init__(
        self,
        corpus: Path,
        systems: Path,
        output: Path,
        contracts: Path | None = None,
    ) -> None:
        self.folds = folders.read_folds(corpus)
        self.systems = systems
        self.output = output
        self.contracts = contracts

    def system(self, name: str) -> System:
        return System.read(self.systems, name)

    def training_docs(self, fold: int | None, development: bool = False) -> list[Doc]:
        if fold is not None and fold not in self.folds:
            raise LegalCoreError(f"The corpus has no fold {fold}.")
        unseen = {fold, self.development_fold(fold) if development and fold is not None else None}
        return [doc for other, docs in self.folds.items() if other not in unseen for doc in docs]

    def development_fold(self, fold: int) -> int:
        return min((other for other in self.folds if other > fold), default=min(self.folds))

    @cached_property
    def excerpts(self) -> list[Words]:
        if self.contracts is None:
            raise LegalCoreError("This system needs a folder of unlabelled contracts.")
        return read_excerpts(self.contracts, self.training_docs(None))

    def folder(self, system: System, fold: int | None) -> Path:
        """Refuses one that was filled from other documents, which might include the fold's."""
        folder = self.output / system.name / ("all" if fold is None else f"fold-{fold}")
        documents = sorted(map(_fingerprint, self.training_docs(fold, system.development)))
        _claim(folder, {"config": system.config, "documents": documents})
        return folder

    def model(self, system: System, fold: int | None) -> Model:
        """Load it, or train it first."""
        folder = self.folder(system, fold)
        path = folder / "model"
        if path.exists():
            return T5Teacher(str(path)) if system.t5 else spacy.load(path)
        model = self.train(system, fold, folder / "checkpoint")
        _save_whole(path, model.to_disk)
        (folder / "checkpoint").unlink(missing_ok=True)
        return model

    def train(self, system: System, fold: int | None, checkpoint: Path | None) -> Model:
        docs, recipe = self.training_docs(fold, system.development), system.recipe
        title = f"{system.name}, " + ("all folds" if fold is None else f"without fold {fold}")
        if system.t5:
            teacher = T5Teacher(system.t5)
            teacher.train(docs, recipe, title, checkpoint)
            return teacher
        nlp = system.build()
        network = Network(nlp)
        if system.start_from:
            start = self.model(self.system(system.start_from), fold)
            if not isinstance(start, Language):
                raise LegalCoreError(f"{system.name} cannot start from a T5 teacher.")
            network.copy_weights(Network(start))
        lessons = network.gold_lessons(docs, recipe) + self._distilled(network, system, fold)
        network.train(lessons, recipe, title, checkpoint)
        return nlp

    def _distilled(self, student: Network, system: System, fold: int | None) -> list[Lesson]:
        if not system.teachers:
            return []
        teachers = [self.system(name) for name in system.teachers]
        weights = self.teacher_weights(system, fold)
        # With nothing held out, the teachers of all the folds teach together.
        sources = list(self.folds) if fold is None else [fold]
        limit = system.max_excerpts
        labels = [self.excerpt_labels(teacher, k, limit) for k in sources for teacher in teachers]
        excerpts = _spread(self.excerpts, limit)
        return distilled_lessons(student, excerpts, labels, numpy.tile(weights, len(sources)))

    def teacher_weights(self, system: System, fold: int | None) -> numpy.ndarray:
        """As given, or fitted on the development fold. With nothing held out, the folds' mean."""
        if system.weights is not None:
            if len(system.weights) != len(system.teachers) or min(system.weights) <= 0:
                raise LegalCoreError(f"{system.name} needs one positive weight for each teacher.")
            return numpy.array(system.weights)
        if len(system.teachers) == 1:
            return numpy.ones(1)
        if fold is None:
            return numpy.mean([self.teacher_weights(system, k) for k in self.folds], axis=0)
        docs = [doc for doc in self.folds[self.development_fold(fold)] if not is_verbs_only(doc)]
        documents = [Words(doc) for doc in docs]
        teachers = map(self.system, system.teachers)
        labels = [
            self._labels(teacher.for_development(), fold, "development", documents, linked=False)
            for teacher in teachers
        ]
        weights = weigh_teachers(docs, labels)
        tqdm.write(f"Weights: {dict(zip(system.teachers, weights.round(3).tolist(), strict=True))}")
        return weights

    def excerpt_labels(
        self, system: System, fold: int, limit: int | None = None
    ) -> list[Labels | None]:
        excerpts = _spread(self.excerpts, limit)
        step = ceil(len(excerpts) / (system.max_labelled or len(excerpts)))
        name = f"excerpts-{limit}" if limit else "excerpts"
        labels: list[Labels | None] = [None] * len(excerpts)
        labels[::step] = self._labels(system, fold, name, excerpts[::step])
        return labels

    def _labels(
        self, system: System, fold: int, name: str, documents: list[Words], linked: bool = True
    ) -> list[Labels]:
        path = self.folder(system, fold) / f"{name}.npz"
        if not path.exists():
            mentions = None
            if linked and system.mentions_from:
                tagged = self._labels(self.system(system.mentions_from), fold, name, documents)
                mentions = [likely_mentions(own.tags) for own in tagged]
            write_labels(path, _label(system, self.model(system, fold), documents, mentions))
        labels = read_labels(path)
        if [len(own.tags) for own in labels] != [len(words) for words in documents]:
            raise FormatError("These labels are for other contracts. Delete them.", path)
        return labels

    def cross_validate(self, system: System, fold: int) -> None:
        """Write the system's predictions for the fold, training whatever they need."""
        self.folder(system, fold)
        folder, gold = self.output / system.name, self.folds[fold]
        if folders.predictions_path(folder, fold, folders.END_TO_END).exists():
            return
        model, told = self.model(system, fold), system.recipe.tell_convention
        if isinstance(model, T5Teacher):
            forced = [model.tag_forced(doc, system.recipe) for doc in gold]
            write_tags(forced, gold, self._variant(system, "forced", _FORCED), fold)
            conventions = [told and is_verbs_only(doc) for doc in gold]
            write_tags(model.tag([*map(Words, gold)], conventions), gold, folder, fold)
        else:
            if system.quantize:
                unrounded = self._variant(system, "float", f"{system.name} before quantising")
                write_predictions(model, gold, unrounded, fold, tell_convention=told)
                model = export_pipeline(model)
            write_predictions(model, gold, folder, fold, tell_convention=told)
        folders.write_notes(folder, told_convention=told, description=system.description)

    def _variant(self, system: System, suffix: str, description: str) -> Path:
        folder = self.output / f"{system.name}-{suffix}"
        told = system.recipe.tell_convention
        folders.write_notes(folder, told_convention=told, description=description)
        return folder


def _label(
    system: System, model: Model, documents: list[Words], mentions: list[Ints] | None
) -> list[Labels]:
    if isinstance(model, T5Teacher):
        return [tags_only(tags) for tags in model.tag(documents)]
    # Not on the fast path: rounding costs RoBERTa about a point of F1.
    unfinished = Network(model).label(documents, mentions)
    labels = tqdm(unfinished, f"{system.name} is labelling", len(documents))
    return [own if system.recipe.link_weight else tags_only(own.tags) for own in labels]


def _spread(excerpts: list[Words], limit: int | None) -> list[Words]:
    count = min(limit or len(excerpts), len(excerpts))
    return [excerpts[i * len(excerpts) // count] for i in range(count)]


def _fingerprint(doc: Doc) -> str:
    index = EventIndex(doc)
    content = [doc.text, [row[:2] for row in index.rows], index.clusters]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]


def _claim(folder: Path, inputs: dict[str, Any]) -> None:
    record = folder / "inputs.json"
    text = json.dumps(inputs, indent=1, sort_keys=True)
    if not record.exists():
        folder.mkdir(parents=True, exist_ok=True)
        record.write_text(text, encoding="utf-8")
    elif record.read_text(encoding="utf-8") != text:
        raise FormatError(
            f"This was trained with other settings or documents. Move or delete {folder.parent}.",
            folder,
        )


def _save_whole(path: Path, save: Callable[[Path], None]) -> None:
    partial = path.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    save(partial)
    partial.rename(path)
