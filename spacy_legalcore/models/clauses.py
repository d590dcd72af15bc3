"""Labelling sentences, and stretches of words in them. Any number of labels can apply at once."""

from collections.abc import Sequence
from itertools import accumulate

import numpy
import torch
from numpy.typing import NDArray
from torch.nn.functional import embedding_bag, gelu, pad

from .terms import TermScorer, find_terms
from .words import TRAIT_SIZES, Ints, Words, shifted

# Nearly every label is absent nearly everywhere.
_PRIOR = -6.0
_MAX_HEADING_WORDS = 12
_SIZES = (3, 6, 12, 25, 50, 100, 200)
# The traits after these depend on the rest of the text, which a short passage lacks.
_LOCAL_TRAITS = 4
_NEARBY_WIDTH = 64


class _Nearby(torch.nn.Module):
    """Adds what the words on each side say. Each layer looks twice as far."""

    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.narrow = torch.nn.Linear(width, _NEARBY_WIDTH)
        self.layers = torch.nn.ModuleList(
            torch.nn.Linear(3 * _NEARBY_WIDTH, _NEARBY_WIDTH) for _ in range(depth)
        )

    def forward(self, words: torch.Tensor) -> torch.Tensor:
        near = self.narrow(words)
        for i, layer in enumerate(self.layers):
            padded = pad(near, (0, 0, 2**i, 2**i))
            seen = torch.cat([padded[: len(near)], near, padded[-len(near) :]], dim=1)
            near = near + gelu(layer(seen))
        return torch.cat([words, near], dim=1)


class ClauseTagger(torch.nn.Module):
    """Gives logits as one column: each sentence's labels, then each word's.

    A word has two for each label: that it lies in such a span, and that it begins one.
    With `n_terms`, a second column judges the sentences by their terms alone.
    """

    def __init__(
        self,
        width: int,
        n_labels: tuple[int, int],
        *,
        hidden_width: int,
        dropout: float,
        n_terms: int = 0,
        nearby_depth: int = 0,
    ) -> None:
        super().__init__()
        self.dropout = torch.nn.Dropout(dropout)
        self.project = torch.nn.Linear(width, hidden_width)
        self.traits = torch.nn.EmbeddingBag(sum(TRAIT_SIZES), hidden_width, mode="sum")
        self.sizes = torch.nn.Embedding(len(_SIZES) + 1, hidden_width)
        for table in (self.traits, self.sizes):
            torch.nn.init.normal_(table.weight, std=0.05)
        self.summary = torch.nn.Linear(4 * hidden_width, hidden_width)
        self.of_sentence = torch.nn.Linear(2 * hidden_width, max(n_labels[0], 1))
        self.from_sentence = torch.nn.Linear(hidden_width, hidden_width)
        self.nearby = _Nearby(hidden_width, nearby_depth) if nearby_depth else None
        word_width = hidden_width + _NEARBY_WIDTH * bool(nearby_depth)
        self.of_word = torch.nn.Linear(word_width, max(2 * n_labels[1], 1))
        for output in (self.of_sentence, self.of_word):
            torch.nn.init.constant_(output.bias, _PRIOR)
        self.n_labels = n_labels
        self.terms = TermScorer(n_terms, n_labels[0]) if n_terms and n_labels[0] else None

    @staticmethod
    def featurize(words: Words) -> tuple[NDArray, ...]:
        starts = numpy.flatnonzero(words.opens_sentence)
        first, last = numpy.moveaxis(words.headings[starts], 2, 0)[..., None]
        slots = first + numpy.arange(_MAX_HEADING_WORDS)
        is_present = (slots < last).reshape(len(starts), slots.shape[1] * slots.shape[2])
        shares = is_present / numpy.maximum(is_present.sum(axis=1, keepdims=True), 1)
        return (
            words.traits,
            starts,
            numpy.digitize(numpy.diff(starts, append=len(words)), _SIZES),
            numpy.cumsum(words.opens_sentence) - 1,
            slots.reshape(is_present.shape) * is_present,
            shares.astype(numpy.float32),
        )

    def inputs(self, words: Words) -> tuple[NDArray, ...]:
        """The arrays that `forward` takes after the vectors."""
        *_, headings, shares = features = self.featurize(words)
        return (*features, find_terms(words, headings, shares > 0)) if self.terms else features

    def forward(
        self,
        vectors: torch.Tensor,
        traits: torch.Tensor,
        starts: torch.Tensor,
        sizes: torch.Tensor,
        sentence_of: torch.Tensor,
        headings: torch.Tensor,
        shares: torch.Tensor,
        terms: torch.Tensor | None = None,
    ) -> torch.Tensor:
        if not len(vectors):
            return vectors.new_zeros((0, 1))
        traits = traits[:, :_LOCAL_TRAITS] if self.nearby else traits
        projected = self.project(self.dropout(vectors)) + self.traits(traits)
        hidden = gelu(projected)
        every = torch.arange(len(hidden), device=hidden.device)
        mean, most = (embedding_bag(every, hidden, starts, mode=mode) for mode in ("mean", "max"))
        heading = embedding_bag(headings, hidden, per_sample_weights=shares, mode="sum")
        seen = torch.cat([mean, most, heading, pad(mean, (0, 0, 1, -1))], dim=1)
        summary = gelu(self.summary(self.dropout(seen)) + self.sizes(sizes))
        logits = [self.of_sentence(torch.cat([summary, mean], dim=1))[:, : self.n_labels[0]]]
        if self.n_labels[1]:
            around = self.from_sentence(summary).index_select(0, sentence_of)
            words = gelu(projected + around)
            logits.append(self.of_word(self.nearby(words) if self.nearby else words))
        columns = [logits]
        if self.terms:
            columns.append([self.terms(terms, len(starts)), *logits[1:]])
        return torch.stack([torch.cat([own.ravel() for own in parts]) for parts in columns], dim=1)

    def together(self, docs: Sequence[Sequence[torch.Tensor]]) -> list[torch.Tensor]:
        """`forward` for passages as one text. It is quicker, and each has neighbours, as in use."""
        if not (self.training and self.nearby) or self.terms:
            return [self(*own) for own in docs]
        vectors, traits, starts, sizes, sentence_of, headings, shares = zip(*docs, strict=True)

        def moved(places: Sequence[torch.Tensor], among: Sequence[torch.Tensor]) -> list:
            firsts = accumulate([0, *map(len, among)])
            return [own + first for own, first in zip(places, firsts, strict=False)]

        inputs = [vectors, traits, moved(starts, vectors), sizes, moved(sentence_of, starts)]
        column = self(*(torch.cat([*own]) for own in (*inputs, moved(headings, vectors), shares)))
        lengths = [self.n_labels[0] * len(own) for own in starts]
        parts = column.split(lengths + [2 * self.n_labels[1] * len(own) for own in vectors])
        return [torch.cat(own) for own in zip(parts, parts[len(docs) :], strict=False)]


def split_labels(column: NDArray, words: Words, n_labels: tuple[int, int]) -> tuple[NDArray, ...]:
    """Views of the sentences' values, and of the words' for lying inside and for beginning."""
    n_sentences = int(words.opens_sentence.sum())
    sentences, rest = numpy.split(column.ravel(), [n_sentences * n_labels[0]])
    inside, begins = rest.reshape(len(words), 2, n_labels[1]).transpose(1, 0, 2)
    return sentences.reshape(n_sentences, n_labels[0]), inside, begins


def covered_sentences(words: Words, start: int, end: int) -> Ints:
    """The sentences that a range of words fills by half, or that hold half of it."""
    number = numpy.cumsum(words.opens_sentence) - 1
    touched, shared = numpy.unique(number[start:end], return_counts=True)
    return touched[2 * shared >= numpy.minimum(numpy.bincount(number)[touched], end - start)]


def decode_spans(
    inside: NDArray, begins: NDArray, threshold: float
) -> list[tuple[int, int, float]]:
    """One label's word ranges, each with the mean probability of its words."""
    # A span's edges are judged at even odds, so that a threshold drops spans and cuts none.
    chosen = inside >= min(threshold, 0.5)
    continues = chosen & shifted(chosen, -1) & (begins < inside / 2)
    starts = numpy.flatnonzero(chosen & ~continues).tolist()
    ends = (numpy.flatnonzero(chosen & ~shifted(continues, 1)) + 1).tolist()
    spans = ((a, b, float(inside[a:b].mean())) for a, b in zip(starts, ends, strict=True))
    return [span for span in spans if span[2] >= threshold]
