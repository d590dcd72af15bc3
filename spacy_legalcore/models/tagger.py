"""Tagging words as outside a mention, its beginning or its inside."""

import numpy
import torch
from numpy.typing import NDArray

from .words import TRAIT_SIZES, Ints, Words, shifted

OUTSIDE, BEGIN, INSIDE = range(3)
_WORD_WIDTH = 8


class WordTagger(torch.nn.Module):
    def __init__(self, width: int, *, hidden_width: int, dropout: float, n_words: int = 0) -> None:
        super().__init__()
        self.dropout = torch.nn.Dropout(dropout)
        self.project = torch.nn.Linear(width, hidden_width)
        self.traits = torch.nn.EmbeddingBag(sum(TRAIT_SIZES), hidden_width, mode="sum")
        torch.nn.init.normal_(self.traits.weight, std=0.05)
        # Annotators are consistent about a word in ways that its meaning does not explain.
        self.words = torch.nn.EmbeddingBag(n_words, _WORD_WIDTH, mode="sum") if n_words else None
        if self.words is not None:
            torch.nn.init.zeros_(self.words.weight)
            self.from_words = torch.nn.Linear(_WORD_WIDTH, hidden_width, bias=False)
        self.output = torch.nn.Linear(hidden_width, 3)
        # What the verbs-only annotators did differently, kept out of the scores that users get.
        self.verbs_only = torch.nn.Linear(hidden_width, 3)

    @staticmethod
    def featurize(words: Words, verbs_only: bool) -> tuple[NDArray, ...]:
        hashes = numpy.stack([words.column("lower"), words.column("root") >> 1], axis=1)
        return words.traits, hashes, numpy.full((len(words), 1), verbs_only)

    def forward(
        self,
        vectors: torch.Tensor,
        traits: torch.Tensor,
        hashes: torch.Tensor,
        verbs_only: torch.Tensor,
    ) -> torch.Tensor:
        hidden = self.project(self.dropout(vectors)) + self.traits(traits)
        if self.words is not None:
            hidden = hidden + self.from_words(self.words(hashes % self.words.num_embeddings))
        hidden = torch.nn.functional.gelu(hidden)
        return (self.output(hidden) + verbs_only * self.verbs_only(hidden)).float()


def tag_targets(n_words: int, mentions: Ints) -> NDArray[numpy.float32]:
    """One-hot tags for mentions given as word ranges."""
    tags = numpy.full(n_words, OUTSIDE)
    for start, end in mentions.tolist():
        tags[start] = BEGIN
        tags[start + 1 : end] = INSIDE
    return numpy.eye(3, dtype=numpy.float32)[tags]


def tag_loss(scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    """Summed cross-entropy. A word whose target is all zeros is unknown, and costs nothing."""
    return -(targets * scores.log_softmax(dim=1)).sum()


def decode_mentions(probabilities: NDArray, threshold: float) -> tuple[Ints, NDArray]:
    """Word ranges, and for each the probability that its least certain word is in a mention."""
    inside = 1 - probabilities[:, OUTSIDE]
    chosen = inside >= threshold
    continues = chosen & shifted(chosen, -1) & (probabilities[:, INSIDE] > probabilities[:, BEGIN])
    starts = numpy.flatnonzero(chosen & ~continues)
    ends = numpy.flatnonzero(chosen & ~shifted(continues, 1)) + 1
    scores = numpy.minimum.reduceat(numpy.where(chosen, inside, 1), starts) if len(starts) else ends
    return numpy.stack([starts, ends], axis=1), scores


def agree_on_terms(probabilities: NDArray, words: Words) -> NDArray:
    """Give every use of a capitalised term the mean of their probabilities."""
    uses = numpy.flatnonzero(words.term)
    _, terms, counts = numpy.unique(words.term[uses], return_inverse=True, return_counts=True)
    totals = numpy.zeros((len(counts), 3))
    numpy.add.at(totals, terms, probabilities[uses])
    agreed = probabilities.copy()
    agreed[uses] = (totals / counts[:, None])[terms]
    return agreed
