"""A linear model of a sentence's terms: its word roots, their pairs, and those of its headings."""

from collections.abc import Iterable

import numpy
import torch
from numpy.typing import NDArray

from .lexicon import CONTENT
from .words import Ints, Words

# A term is a hash, whose last bit marks a heading's. The bits above it number the sentence.
_TERM_BITS = 40
_TERM = (1 << _TERM_BITS) - 1
_CONTENT_REACH = 3
_HEADING_SHARE = 0.5
# The plain steps that this table takes need far larger inputs than Adam's do.
_GAIN = 280.0
_PRIOR = -5.0


def find_terms(words: Words, headings: Ints, is_heading: NDArray[numpy.bool_]) -> Ints:
    """Each sentence's terms, once and in order. headings: A row of words for each sentence."""
    roots, sentence = words.column("root"), numpy.cumsum(words.opens_sentence) - 1
    every, content = numpy.arange(len(words)), numpy.flatnonzero(words.column("role") == CONTENT)

    def placed(hashes: Ints, numbers: Ints, mark: int = 0) -> Ints:
        return numbers << _TERM_BITS | (hashes << 1 | mark) & _TERM

    def pairs(among: Ints, gap: int, factor: int) -> Ints:
        first, second = among[:-gap], among[gap:]
        hashes = factor * roots[first] + roots[second]
        return placed(hashes, sentence[first])[sentence[first] == sentence[second]]

    terms = [
        placed(roots, sentence),
        placed(roots[headings[is_heading]], numpy.nonzero(is_heading)[0], mark=1),
        pairs(every, 1, factor=31),
        # Content words pair in either order: "assign this Agreement", "Agreement may be assigned".
        *(pairs(content, gap, factor=1) for gap in range(1, _CONTENT_REACH + 1)),
    ]
    return numpy.unique(numpy.concatenate(terms))


class TermScorer(torch.nn.Module):
    known: torch.Tensor
    rarity: torch.Tensor

    def __init__(self, n_terms: int, n_labels: int) -> None:
        super().__init__()
        self.register_buffer("known", torch.full((n_terms,), -1))
        self.register_buffer("rarity", torch.zeros(n_terms))
        self.table = torch.nn.EmbeddingBag(n_terms, n_labels, mode="sum", sparse=True)
        torch.nn.init.zeros_(self.table.weight)
        self.bias = torch.nn.Parameter(torch.full((n_labels,), _PRIOR))

    def choose_terms(self, docs: Iterable[tuple[Ints, NDArray[numpy.bool_]]]) -> None:
        """Keep those that the most documents have in a labelled sentence.

        docs: The terms of each, and which of its sentences have a label.
        """
        every, labelled, n_sentences = [], [], 0
        for terms, has_label in docs:
            every.append(terms & _TERM)
            labelled.append(numpy.unique(every[-1][has_label[terms >> _TERM_BITS]]))
            n_sentences += len(has_label)
        seen, counts = numpy.unique(numpy.concatenate(labelled), return_counts=True)
        kept = numpy.sort(seen[numpy.argsort(-counts, kind="stable")[: len(self.known)]])
        seen, counts = numpy.unique(numpy.concatenate(every), return_counts=True)
        rarity = numpy.log((n_sentences + 1) / counts[seen.searchsorted(kept)]) ** 2
        unused = len(self.known) - len(kept)
        self.known[unused:], self.rarity[unused:] = map(torch.from_numpy, (kept, rarity))

    def forward(self, terms: torch.Tensor, n_sentences: int) -> torch.Tensor:
        rows = torch.searchsorted(self.known, terms & _TERM).clamp(max=len(self.known) - 1)
        is_known = self.known[rows] == terms & _TERM
        terms, rows = terms[is_known], rows[is_known]
        sentence, in_heading, rarity = terms >> _TERM_BITS, terms & 1, self.rarity[rows]
        # A sentence's own terms have a length of one, and so have its headings'.
        group = 2 * sentence + in_heading
        lengths = rarity.new_zeros(2 * n_sentences).index_add_(0, group, rarity**2).sqrt()
        weights = _GAIN * _HEADING_SHARE**in_heading * rarity / lengths[group]
        starts = torch.searchsorted(sentence, torch.arange(n_sentences, device=terms.device))
        return self.table(rows, starts, weights) + self.bias
