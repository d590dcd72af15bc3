"""Training systems fold by fold. Every finished step is kept, so a stopped run goes on from there.

`OUTPUT/SYSTEM/fold-K/` holds a model that saw neither fold K nor the development fold after it, and
`OUTPUT/SYSTEM/all/` one that saw everything. Their predictions are in `OUTPUT/SYSTEM/`, where
`scoring.folders` reads them.
"""

import json
import shutil
from collections.abc import Callable
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, cast

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from ..annotations.conventions import is_studied, is_verbs_only
from ..errors import FormatError, LegalCoreError
from ..models.words import Words
from ..safe_write import safe_write
from ..scoring import folders
from .calibration import apply_settings, calibrate
from .contracts import DEV, Excerpt, list_contracts, read_excerpts
from .export import export_pipeline
from .labelled import CLAUSES, DUTIES, LINKS, read_labelled, training_passages
from .labelling import label_documents
from .labels import Labels, mix_labels, read_labels, write_labels
from .learning import train_network
from .lessons import Lesson, LessonMaker
from .network import Network, heads_of
from .passage_scores import score_passages
from .predictions import write_predictions, write_tags
from .pruning import prune
from .recipe import Recipe
from .start import copy_weights, load_start, tag_with
from .system import System
from .teacher import T5Teacher

Model = Language | T5Teacher

PASSAGE_SCORES = "passages.json"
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
        self.corpus = corpus
        self.folds = folders.read_folds(corpus)
        self.systems = systems
        self.output = output
        self.contracts = contracts

    def system(self, name: str) -> System:
        return System.read(self.systems, name)

    def development_fold(self, fold: int) -> int:
        return min((other for other in self.folds if other > fold), default=min(self.folds))

    def unseen_folds(self, fold: int | None) -> set[int]:
        if fold is not None and fold not in self.folds:
            raise LegalCoreError(f"The corpus has no fold {fold}.")
        return set() if fold is None else {fold, self.development_fold(fold)}

    def training_docs(self, fold: int | None) -> list[Doc]:
        unseen = self.unseen_folds(fold)
        return [doc for other, docs in self.folds.items() if other not in unseen for doc in docs]

    @cached_property
    def _all_excerpts(self) -> list[Excerpt]:
        if self.contracts is None:
            raise LegalCoreError("This system needs a folder of unlabelled contracts.")
        return read_excerpts(list_contracts(self.contracts), self.folds)

    def excerpts(self, fold: int | None) -> list[Words]:
        unseen = self.unseen_folds(fold)
        excerpts = [words for words, origin in self._all_excerpts if origin.may_teach(unseen)]
        if not excerpts:
            raise FormatError("Every contract here is held out, so none can teach.", self.contracts)
        return excerpts

    def folder(self, system: System, fold: int | None) -> Path:
        """Refuses one that was filled from other documents, which might include the fold's."""
        folder = self.output / system.name / ("all" if fold is None else f"fold-{fold}")
        documents = sorted(
            sha256(doc.text.encode()).hexdigest() for doc in self.training_docs(fold)
        )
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
        docs, recipe = self.training_docs(fold), system.recipe
        title = f"{system.name}, " + ("all folds" if fold is None else f"without fold {fold}")
        if system.t5:
            teacher = T5Teacher(system.t5)
            teacher.train(docs, recipe, title, checkpoint)
            return teacher
        if system.start and fold not in (None, system.start_fold):
            raise LegalCoreError(
                f"{system.name} starts from weights that saw fold {fold}. "
                f"Only fold {system.start_fold} can be held out."
            )
        start = load_start(system.start) if system.start else None
        annotated = self._annotated(fold)
        if start and fold is None:
            nlp, recipe, taught = (
                cast(Language, self.model(system, system.start_fold)),
                system.top_up,
                [],
            )
            seen = {doc.text for kind, doc in self._annotated(system.start_fold) if kind != CLAUSES}
            annotated = [(kind, doc) for kind, doc in annotated if doc.text not in seen]
        else:
            taught = self._teachers_labels(system, fold)
            nlp = self._first_weights(system, fold, start)
        network = Network(nlp)
        lessons = _make_lessons(network.lessons, annotated, recipe, start)
        if taught:
            lessons += map(network.lessons.from_labels, self.excerpts(fold), taught)
        train_network(network, lessons, recipe, title, checkpoint)
        for head in heads_of(nlp):
            head.remember(docs)
        return nlp

    def _first_weights(self, system: System, fold: int | None, start: Language | None) -> Any:
        nlp: Any = system.build()
        if system.pruning:
            teacher = self.model(self.system(system.teachers[0]), fold)
            copy_weights(teacher, nlp, ["event_encoder", *(head.name for head in heads_of(nlp))])
            prune(Network(nlp).encoder, self.excerpts(fold), system.pruning)
        elif start:
            copy_weights(start, nlp, ("event_encoder", "event_tagger"))
        return nlp

    def _annotated(self, fold: int | None) -> list[tuple[str | None, Doc]]:
        """The gold documents, and the model-labelled passages with their kind."""
        unseen = self.unseen_folds(fold)
        return [(None, doc) for doc in self.training_docs(fold)] + [
            (kind, doc)
            for kind in (LINKS, DUTIES, CLAUSES)
            for doc in training_passages(self.corpus, kind, unseen)
        ]

    def _teachers_labels(self, system: System, fold: int | None) -> list[Labels]:
        by_teacher = [self.labels(self.system(name), fold) for name in system.teachers]
        return [mix_labels(own, system.weights) for own in zip(*by_teacher, strict=True)]

    def labels(self, system: System, fold: int | None) -> list[Labels]:
        """A teacher's labels of the excerpts, which it is trained and run for if need be."""
        path, excerpts = self.folder(system, fold) / "excerpts.npz", self.excerpts(fold)
        if not path.exists():
            if system.t5:
                teacher = cast(T5Teacher, self.model(system, fold))
                write_labels(path, map(Labels, teacher.tag(excerpts)))
            else:
                unfinished = label_documents(Network(self._as_scored(system, fold)), excerpts)
                write_labels(path, tqdm(unfinished, f"{system.name} is labelling", len(excerpts)))
        labels = read_labels(path)
        if [len(own.tags) for own in labels] != [len(words) for words in excerpts]:
            raise FormatError("These labels are for other contracts. Delete them.", path)
        return labels

    def link_settings(self, system: System, fold: int) -> dict[str, Any]:
        """The calibration and threshold, fitted on the development fold and passages."""
        path = self.folder(system, fold) / "calibration.json"
        if not path.exists():
            docs = [d for d in self.folds[self.development_fold(fold)] if not is_studied(d)]
            docs += read_labelled(self.corpus, LINKS, DEV)
            with safe_write(path) as file:
                file.write(json.dumps(calibrate(self._as_scored(system, fold), docs)).encode())
        return json.loads(path.read_bytes())

    def _as_scored(self, system: System, fold: int | None) -> Language:
        model = self.model(system, fold)
        if isinstance(model, T5Teacher):
            raise LegalCoreError(f"{system.name} only tags. It is no pipeline.")
        return export_pipeline(model) if system.quantize else model

    def pipeline(self, system: System, fold: int | None) -> Language:
        """Ready for use. With nothing held out, it has the link settings of the first fold's."""
        settings = self.link_settings(system, min(self.folds) if fold is None else fold)
        nlp = self._as_scored(system, fold)
        apply_settings(nlp, settings)
        return nlp

    def cross_validate(self, system: System, fold: int) -> None:
        """Write the system's predictions for the fold, training whatever they need."""
        self.folder(system, fold)
        folder, gold = self.output / system.name, self.folds[fold]
        if folders.predictions_path(folder, fold, folders.END_TO_END).exists():
            return
        if system.t5:
            model: Any = self.model(system, fold)
            forced = self.output / f"{system.name}-forced"
            folders.write_notes(forced, told_convention=True, description=_FORCED)
            write_tags([*map(model.tag_forced, gold)], gold, forced, fold)
            conventions = [*map(is_verbs_only, gold)]
            write_tags(model.tag([*map(Words, gold)], conventions), gold, folder, fold)
        else:
            nlp = self.pipeline(system, fold)
            with safe_write(self.folder(system, fold) / PASSAGE_SCORES) as file:
                file.write(json.dumps(score_passages(nlp, self.corpus)).encode())
            write_predictions(nlp, gold, folder, fold)
        folders.write_notes(folder, told_convention=True, description=system.description)


def _make_lessons(
    maker: LessonMaker,
    annotated: list[tuple[str | None, Doc]],
    recipe: Recipe,
    tagger: Language | None,
) -> list[Lesson]:
    """tagger: Tags the model-labelled passages, which have no tags of their own."""
    repeats = {
        LINKS: recipe.link_repeats,
        DUTIES: recipe.duty_repeats,
        CLAUSES: recipe.clause_repeats,
    }
    lessons = []
    for kind, doc in annotated:
        if times := recipe.repeats(is_verbs_only(doc)) if kind is None else repeats[kind]:
            tags = tag_with(tagger, doc) if tagger and kind else None
            lessons += [maker.from_doc(doc, tags)] * times
    return lessons


def _claim(folder: Path, inputs: dict[str, Any]) -> None:
    record = folder / "inputs.json"
    text = json.dumps(inputs, indent=1, sort_keys=True)
    if not record.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with safe_write(record) as file:
            file.write(text.encode())
    elif record.read_text(encoding="utf-8") != text:
        raise FormatError(
            f"This was trained with other settings or documents. Move or delete {folder.parent}.",
            folder,
        )


def _save_whole(path: Path, save: Callable[[Path], None]) -> None:
    """For a folder, which `safe_write` cannot write."""
    partial = path.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    save(partial)
    partial.rename(path)
