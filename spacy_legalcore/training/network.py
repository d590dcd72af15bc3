"""A pipeline's encoder and heads as one torch network, which trains many times faster on a GPU
than through `spacy train` because features are made once, and it can learn from probabilities."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy
import torch
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc
from tqdm import tqdm

from ..models.architectures import get_module
from ..models.gold import WORDS_PER_LOSS, align_gold, is_verbs_only
from ..models.pairs import PairScorer, link_loss
from ..models.tagger import WordTagger, decode_mentions, tag_loss
from ..models.windows import Pieces, cut_parts
from ..models.words import Ints, Words
from .labels import Labels
from .loop import fast_precision, optimize, shuffled_batches
from .recipe import Recipe
from .rounding import simulate_rounding

_LABELLED_MENTION = 0.3
_DOCS_PER_LABELLING = 8


class LinkLesson(NamedTuple):
    features: tuple[NDArray, ...]
    targets: NDArray


@dataclass
class Lesson:
    """One document, ready for a training step."""

    pieces: Pieces
    ratings: Ints
    tag_features: tuple[NDArray, ...]
    tags: NDArray
    # Each teacher links its own mentions. A step draws one teacher, by these odds.
    links: list[LinkLesson] = field(default_factory=list)
    link_odds: NDArray | None = None
    # From a frozen encoder, which need only read the document once.
    vectors: torch.Tensor | None = None


def likely_mentions(tags: NDArray) -> Ints:
    """A student will meet doubtful mentions too, so its teachers link those as well."""
    return decode_mentions(tags, _LABELLED_MENTION)[0]


def _stack(arrays: Sequence[NDArray]) -> NDArray:
    width = max(array.shape[1] for array in arrays)
    stacked = numpy.zeros((sum(map(len, arrays)), width), dtype=arrays[0].dtype)
    ends = numpy.cumsum([len(array) for array in arrays])
    for array, end in zip(arrays, ends, strict=True):
        stacked[end - len(array) : end, : array.shape[1]] = array
    return stacked


class Network:
    def __init__(self, nlp: Language) -> None:
        pipes: Any = [nlp.get_pipe(f"event_{part}") for part in ("encoder", "tagger", "coref")]
        self.encoder, self.tagger, self.scorer = (get_module(pipe.model) for pipe in pipes)
        self.coref = pipes[2]

    def copy_weights(self, source: "Network") -> None:
        for part in ("encoder", "tagger", "scorer"):
            getattr(self, part).load_state_dict(getattr(source, part).state_dict())

    def gold_lessons(self, docs: Sequence[Doc], recipe: Recipe) -> list[Lesson]:
        lessons = []
        for doc in docs:
            words = Words(doc)
            gold = align_gold(doc, doc, words)
            told = recipe.tell_convention and is_verbs_only(doc)
            parts = [(words, gold)]
            if recipe.max_words:
                cuts = cut_parts(words, recipe.max_words)
                parts = [(words.excerpt(*cut), gold.excerpt(*cut)) for cut in cuts]
            for part, known in parts:
                lesson = self.tag_lesson(part, known.tags, told)
                features, targets, _ = self.coref.featurize_gold(part, known, told)
                unknown = numpy.zeros_like(targets, dtype=numpy.float32)
                lesson.links.append(LinkLesson(features, targets if recipe.gold_links else unknown))
                lessons += [lesson] * recipe.repeats(is_verbs_only(doc))
        return lessons

    def tag_lesson(self, words: Words, tags: NDArray, verbs_only: bool = False) -> Lesson:
        pieces, ratings = self.encoder.prepare(words)
        return Lesson(pieces, ratings, WordTagger.featurize(words, verbs_only), tags)

    def link_features(self, words: Words, mentions: Ints, verbs_only: bool = False) -> tuple:
        candidates = self.coref.find_candidates(words, mentions)
        return PairScorer.featurize(words, mentions, candidates, verbs_only)

    def _tensor(self, arrays: Sequence[NDArray]) -> torch.Tensor:
        return torch.from_numpy(_stack(arrays)).to(self.encoder.device, non_blocking=True)

    def _encode(self, lessons: Sequence[Lesson]) -> torch.Tensor:
        if cached := [lesson.vectors for lesson in lessons if lesson.vectors is not None]:
            return torch.cat(cached)
        cuts = (self.encoder.cut(lesson.pieces, lesson.ratings) for lesson in lessons)
        return self.encoder([window for windows in cuts for window in windows])

    def _cache_vectors(self, lessons: Sequence[Lesson]) -> None:
        self.encoder.eval()
        distinct = {id(lesson): lesson for lesson in lessons}
        for lesson in tqdm(distinct.values(), "Encoding", mininterval=2):
            with torch.no_grad(), fast_precision(self.encoder.device):
                lesson.vectors = self._encode([lesson])

    def _encode_and_tag(self, lessons: Sequence[Lesson]) -> tuple[torch.Tensor, torch.Tensor]:
        vectors = self._encode(lessons)
        columns = zip(*(lesson.tag_features for lesson in lessons), strict=True)
        return vectors, self.tagger(vectors, *map(self._tensor, columns))

    def _score_links(
        self, vectors: torch.Tensor, lessons: Sequence[Lesson], features: Sequence[tuple]
    ) -> torch.Tensor:
        """Score all the documents' pairs at once, as if they were one document."""
        moved, n_words, n_mentions = [], 0, 0
        for lesson, (mentions, traits, pairs, *rest) in zip(lessons, features, strict=True):
            moved.append((mentions + n_words, traits, pairs + (n_mentions, n_mentions, 0), *rest))
            n_words += len(lesson.ratings)
            n_mentions += len(mentions)
        return self.scorer(vectors, *map(self._tensor, zip(*moved, strict=True)))

    def _loss(self, lessons: Sequence[Lesson], link_weight: float) -> torch.Tensor:
        vectors, tag_scores = self._encode_and_tag(lessons)
        loss = tag_loss(tag_scores, self._tensor([lesson.tags for lesson in lessons]))
        drawn = [
            lesson.links[numpy.random.choice(len(lesson.links), p=lesson.link_odds)]
            for lesson in lessons
        ]
        scores = self._score_links(vectors, lessons, [link.features for link in drawn])
        sizes = [len(link.targets) for link in drawn]
        for rows, link in zip(scores.split(sizes), drawn, strict=True):
            targets = self._tensor([link.targets])
            loss = loss + link_weight * link_loss(rows[:, : targets.shape[1]], targets)
        return loss / (WORDS_PER_LOSS * len(lessons))

    def train(
        self, lessons: Sequence[Lesson], recipe: Recipe, title: str, checkpoint: Path | None = None
    ) -> None:
        def get_loss(batch: list[Lesson], done: float) -> torch.Tensor:
            rounded = done >= 1 - recipe.rounded_share
            with simulate_rounding(self.encoder.transformer) if rounded else nullcontext():
                return self._loss(batch, recipe.link_weight)

        lessons = [lesson for lesson in lessons if len(lesson.ratings)]
        rates = [(head, recipe.head_rate) for head in (self.tagger, self.scorer)]
        if recipe.encoder_rate:
            self.encoder.transformer.get_input_embeddings().requires_grad_(recipe.train_embeddings)
            rates.insert(0, (self.encoder, recipe.encoder_rate))
        else:
            self._cache_vectors(lessons)
        batches = shuffled_batches(
            lessons, epochs=recipe.epochs, size=recipe.batch_size, seed=recipe.seed
        )
        optimize(rates, batches, get_loss, title=title, seed=recipe.seed, checkpoint=checkpoint)

    def label(
        self, documents: Sequence[Words], mentions: Sequence[Ints] | None = None
    ) -> Iterator[Labels]:
        """Full-convention probabilities, with links between the given mentions or its own."""
        for module in (self.encoder, self.tagger, self.scorer):
            module.eval()
        for start in range(0, len(documents), _DOCS_PER_LABELLING):
            batch = slice(start, start + _DOCS_PER_LABELLING)
            with torch.no_grad(), fast_precision(self.encoder.device):
                labels = self._label_batch(documents[batch], mentions and mentions[batch])
            yield from labels

    def _label_batch(
        self, documents: Sequence[Words], mentions: Sequence[Ints] | None
    ) -> list[Labels]:
        def by_document(scores: torch.Tensor, sizes: list[int]) -> list[NDArray]:
            return [rows.numpy() for rows in scores.softmax(dim=1).cpu().split(sizes)]

        lessons = [self.tag_lesson(words, numpy.empty((0, 3))) for words in documents]
        vectors, tag_scores = self._encode_and_tag(lessons)
        tags = by_document(tag_scores, [len(words) for words in documents])
        mentions = mentions or list(map(likely_mentions, tags))
        features = list(map(self.link_features, documents, mentions))
        scores = self._score_links(vectors, lessons, features)
        return list(map(Labels, tags, mentions, by_document(scores, list(map(len, mentions)))))
