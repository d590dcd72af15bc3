"""Documents made ready for training steps, from their annotations or from a teacher's labels."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.conventions import Convention, get_convention
from ..annotations.duties import TRIGGERS
from ..annotations.events import EVENTS, LINKS
from ..models.architectures import get_module
from ..models.duty_targets import DutyTargets, align_duties
from ..models.duty_views import Views, find_views
from ..models.gold import align_gold
from ..models.windows import Pieces
from ..models.words import Ints, Words
from .labels import Labels


class LinkTargets(NamedTuple):
    features: tuple[NDArray, ...]
    antecedents: NDArray


@dataclass
class Lesson:
    """One document's inputs, and targets for each head that it can teach."""

    pieces: Pieces
    ratings: Ints
    traits: NDArray[numpy.int16]
    verbs_only: bool = False
    tags: NDArray | None = None
    links: LinkTargets | None = None
    duties: tuple[DutyTargets, Views] | None = None

    def __len__(self) -> int:
        return len(self.ratings)


class LessonMaker:
    """Makes lessons for one pipeline, whose wordpieces and candidates they depend on."""

    def __init__(self, nlp: Language) -> None:
        encoder: Any = nlp.get_pipe("event_encoder")
        self.encoder = get_module(encoder.model)
        self.coref: Any = nlp.get_pipe("event_coref")

    def blank(self, words: Words) -> Lesson:
        pieces, ratings = self.encoder.prepare(words)
        return Lesson(pieces, ratings, words.traits.astype(numpy.int16))

    def link_features(self, words: Words, mentions: Ints) -> tuple:
        candidates = self.coref.find_candidates(words, mentions)
        return self.coref.featurize(words, mentions, candidates, Convention.FULL)

    def from_labels(self, words: Words, labels: Labels) -> Lesson:
        lesson = self.blank(words)
        lesson.tags = labels.tags
        if len(labels.mentions):
            features = self.link_features(words, labels.mentions)
            lesson.links = LinkTargets(features, labels.antecedents)
        if len(labels.found):
            targets = DutyTargets(labels.found, labels.triggers, labels.readings)
            lesson.duties = targets, find_views(words, labels.triggers)
        return lesson

    def from_doc(self, doc: Doc, otherwise: Labels | None = None) -> Lesson:
        """otherwise: Labels for whatever the Doc has no span group for."""
        words, convention = Words(doc), get_convention(doc)
        lesson = self.blank(words) if otherwise is None else self.from_labels(words, otherwise)
        lesson.verbs_only = convention == Convention.VERBS_ONLY
        if EVENTS in doc.spans:
            gold = align_gold(doc, doc, words)
            if convention != Convention.MODEL_LABELLED:
                lesson.tags = gold.tags
            if LINKS in doc.spans:
                lesson.links = LinkTargets(*self.coref.featurize_gold(words, gold, convention)[:2])
        if TRIGGERS in doc.spans:
            targets = align_duties(doc, words)[0]
            lesson.duties = targets, find_views(words, targets.triggers)
        return lesson


def batch_by_words(
    lessons: list[Lesson], *, epochs: int, size: int, seed: int
) -> list[list[Lesson]]:
    """Shuffled batches, each closed as soon as it has `size` words."""
    random = numpy.random.default_rng(seed)
    batches: list[list[Lesson]] = []
    filled = size
    for i in (i for _ in range(epochs) for i in random.permutation(len(lessons))):
        if filled >= size:
            batches.append([])
            filled = 0
        batches[-1].append(lessons[i])
        filled += len(lessons[i])
    return batches
