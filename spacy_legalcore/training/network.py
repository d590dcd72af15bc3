"""A pipeline's encoder and heads as one torch network, which trains many times faster on a GPU
than through `spacy train` because features are made once, and it can learn from probabilities."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy
import torch
from numpy.typing import NDArray
from spacy.language import Language

from ..models.architectures import get_module
from ..models.duties import READING_WEIGHTS, TRIGGER_WEIGHT
from ..models.duty_views import Views, find_views
from ..models.gold import WORDS_PER_LOSS
from ..models.pairs import link_loss
from ..models.tagger import decode_mentions, tag_loss
from ..models.words import Words
from .labels import Labels
from .lessons import Lesson, LessonMaker, batch_by_words
from .loop import fast_precision, optimize
from .recipe import Recipe
from .rounding import simulate_rounding

# A student will meet doubtful mentions and triggers too, so its teacher reads those as well.
_DOUBTFUL = 0.25
_DOCS_PER_LABELLING = 8


def heads_of(nlp: Language) -> list[Any]:
    """The trained components that listen to the encoder."""
    names = ("event_tagger", "event_coref", "event_duties")
    return [pipe for name, pipe in nlp.components if name in names and hasattr(pipe, "model")]


class Network:
    def __init__(self, nlp: Language) -> None:
        self.lessons = LessonMaker(nlp)
        self.encoder = self.lessons.encoder
        self.heads = [get_module(pipe.model) for pipe in heads_of(nlp)]
        self.tagger, self.scorer, self.reader = (*self.heads, None)[:3]

    def train(
        self, lessons: Sequence[Lesson], recipe: Recipe, title: str, checkpoint: Path | None = None
    ) -> None:
        def get_loss(batch: list[Lesson], done: float) -> torch.Tensor:
            rounded = done >= 1 - recipe.rounded_share
            with simulate_rounding(self.encoder.transformer) if rounded else nullcontext():
                return self._loss(batch, recipe)

        self.encoder.transformer.get_input_embeddings().requires_grad_(recipe.train_embeddings)
        rates = [(self.encoder, recipe.encoder_rate)]
        rates += [(head, recipe.head_rate) for head in self.heads]
        batches = batch_by_words(
            [*filter(len, lessons)], epochs=recipe.epochs, size=recipe.batch_size, seed=recipe.seed
        )
        optimize(rates, batches, get_loss, title=title, seed=recipe.seed, checkpoint=checkpoint)

    def label(self, documents: Sequence[Words]) -> Iterator[Labels]:
        """The probabilities of every head, in the full convention."""
        for module in (self.encoder, *self.heads):
            module.eval()
        for start in range(0, len(documents), _DOCS_PER_LABELLING):
            with torch.no_grad(), fast_precision(self.encoder.device):
                labels = self._label_batch(documents[start : start + _DOCS_PER_LABELLING])
            yield from labels

    def _tensor(self, arrays: Iterable[NDArray]) -> torch.Tensor:
        return torch.from_numpy(_stack([*arrays])).to(self.encoder.device, non_blocking=True)

    def _encode(self, lessons: Sequence[Lesson]) -> tuple[torch.Tensor, torch.Tensor, list[int]]:
        """The lessons as one document: its vectors and traits, and where each lesson starts."""
        cuts = (self.encoder.cut(lesson.pieces, lesson.ratings) for lesson in lessons)
        vectors = self.encoder([window for windows in cuts for window in windows])
        traits = self._tensor(lesson.traits for lesson in lessons).int()
        return vectors, traits, [*accumulate(map(len, lessons[:-1]), initial=0)]

    def _tag(
        self, vectors: torch.Tensor, traits: torch.Tensor, lessons: Sequence[Lesson]
    ) -> torch.Tensor:
        flags = (numpy.full((len(lesson), 1), lesson.verbs_only) for lesson in lessons)
        return self.tagger(vectors, traits, self._tensor(flags))

    def _link(self, vectors: torch.Tensor, features: Iterable[tuple[int, tuple]]) -> torch.Tensor:
        moved, n_mentions = [], 0
        for start, (mentions, traits, pairs, *rest) in features:
            moved.append((mentions + start, traits, pairs + (n_mentions, n_mentions, 0), *rest))
            n_mentions += len(mentions)
        return self.scorer(vectors, *map(self._tensor, zip(*moved, strict=True)))

    def _read(
        self, vectors: torch.Tensor, described: torch.Tensor, views: Iterable[tuple[int, Views]]
    ) -> torch.Tensor:
        moved = [(own.words + start, own.relations) for start, own in views]
        return self.reader.read(vectors, described, *map(self._tensor, zip(*moved, strict=True)))

    def _loss(self, lessons: Sequence[Lesson], recipe: Recipe) -> torch.Tensor:
        vectors, traits, starts = self._encode(lessons)
        placed = list(zip(starts, lessons, strict=True))
        tags = (
            numpy.zeros((len(own), 3), "f") if own.tags is None else own.tags for own in lessons
        )
        loss = tag_loss(self._tag(vectors, traits, lessons), self._tensor(tags))
        if linked := [(start, own.links) for start, own in placed if own.links]:
            scores = self._link(vectors, ((start, links.features) for start, links in linked))
            sizes = [len(links.antecedents) for _, links in linked]
            for rows, (_, links) in zip(scores.split(sizes), linked, strict=True):
                targets = self._tensor([links.antecedents])
                loss = loss + recipe.link_weight * link_loss(rows[:, : targets.shape[1]], targets)
        if self.reader and (read := [(start, *own.duties) for start, own in placed if own.duties]):
            found, described = self.reader.find(vectors, traits)
            found = torch.cat([found[start : start + len(own.found)] for start, own, _ in read])
            readings = self._read(vectors, described, ((start, views) for start, _, views in read))
            finding = (found * self._tensor(own.found for _, own, _ in read)).sum()
            reading = (readings * self._tensor(own.readings for _, own, _ in read)).sum(dim=0)
            weighted = TRIGGER_WEIGHT * finding + (reading * self._tensor([READING_WEIGHTS])).sum()
            loss = loss - recipe.duty_weight * weighted
        return loss / max(recipe.batch_size, WORDS_PER_LOSS)

    def _label_batch(self, documents: Sequence[Words]) -> list[Labels]:
        def by_document(scores: torch.Tensor, parts: Sequence) -> list[NDArray]:
            return [rows.numpy() for rows in scores.cpu().split([*map(len, parts)])]

        lessons = [*map(self.lessons.blank, documents)]
        vectors, traits, starts = self._encode(lessons)
        tags = by_document(self._tag(vectors, traits, lessons).softmax(dim=1), documents)
        mentions = [decode_mentions(own, _DOUBTFUL)[0] for own in tags]
        features = map(self.lessons.link_features, documents, mentions)
        scores = self._link(vectors, zip(starts, features, strict=True))
        columns = [tags, mentions, by_document(scores.softmax(dim=1), mentions)]
        if self.reader:
            scores, described = self.reader.find(vectors, traits)
            found = by_document(scores.exp(), documents)
            triggers = [numpy.flatnonzero(own[:, 1] >= _DOUBTFUL) for own in found]
            views = zip(starts, map(find_views, documents, triggers), strict=True)
            readings = self._read(vectors, described, views).exp()
            columns += [found, triggers, by_document(readings, triggers)]
        return [*map(Labels, *columns)]


def _stack(arrays: Sequence[NDArray]) -> NDArray:
    """One below the other. Narrower rows are filled with zeros."""
    if len({array.shape[1:] for array in arrays}) == 1:
        return numpy.concatenate(arrays)
    width = max(array.shape[1] for array in arrays)
    return numpy.vstack([numpy.pad(own, ((0, 0), (0, width - own.shape[1]))) for own in arrays])
