"""A pipeline's encoder and heads as one torch network, which reads a batch of lessons at once."""

from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

import numpy
import torch
from numpy.typing import NDArray
from spacy.language import Language

from ..models.architectures import get_module
from ..models.duty_views import TRIGGER_SLOT, Views
from .lessons import Lesson, LessonMaker


def heads_of(nlp: Language) -> list[Any]:
    """The trained components that listen to the encoder."""
    names = ("event_tagger", "event_coref", "event_duties")
    return [pipe for name, pipe in nlp.components if name in names and hasattr(pipe, "model")]


class Network:
    def __init__(self, nlp: Language) -> None:
        self.lessons = LessonMaker(nlp)
        self.encoder = self.lessons.encoder
        self.heads = [get_module(pipe.model) for pipe in heads_of(nlp)]
        self.tagger, self.scorer = self.heads[:2]
        self.reader: Any = self.heads[2] if self.heads[2:] else None

    def tensor(self, arrays: Iterable[NDArray]) -> torch.Tensor:
        return torch.from_numpy(_stack([*arrays])).to(self.encoder.device, non_blocking=True)

    def encode(self, lessons: Sequence[Lesson]) -> tuple[torch.Tensor, torch.Tensor, list[int]]:
        """The lessons as one document: its vectors and traits, and where each lesson starts."""
        cuts = (self.encoder.cut(lesson.pieces, lesson.ratings) for lesson in lessons)
        vectors = self.encoder([window for windows in cuts for window in windows])
        traits = self.tensor(lesson.traits for lesson in lessons).int()
        return vectors, traits, [*accumulate(map(len, lessons[:-1]), initial=0)]

    def tag(
        self, vectors: torch.Tensor, traits: torch.Tensor, lessons: Sequence[Lesson]
    ) -> torch.Tensor:
        flags = (numpy.full((len(lesson), 1), lesson.verbs_only) for lesson in lessons)
        return self.tagger(vectors, traits, self.tensor(flags))

    def link(self, vectors: torch.Tensor, features: Iterable[tuple[int, tuple]]) -> torch.Tensor:
        moved, n_mentions = [], 0
        for start, (mentions, traits, pairs, *rest) in features:
            moved.append((mentions + start, traits, pairs + (n_mentions, n_mentions, 0), *rest))
            n_mentions += len(mentions)
        return self.scorer(vectors, *map(self.tensor, zip(*moved, strict=True)))

    def read(
        self, vectors: torch.Tensor, described: torch.Tensor, views: Iterable[tuple[int, Views]]
    ) -> torch.Tensor:
        moved = [(own.words + start, own.relations) for start, own in views]
        slots, relations = map(self.tensor, zip(*moved, strict=True))
        return self.reader.read(vectors[slots[:, TRIGGER_SLOT]], described, slots, relations)


def _stack(arrays: Sequence[NDArray]) -> NDArray:
    """One below the other. Narrower rows are filled with zeros."""
    if len({array.shape[1:] for array in arrays}) == 1:
        return numpy.concatenate(arrays)
    width = max(array.shape[1] for array in arrays)
    return numpy.vstack([numpy.pad(own, ((0, 0), (0, width - own.shape[1]))) for own in arrays])
