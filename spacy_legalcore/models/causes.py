"""Reading what sets duties off: each sentence's causes and grounds, their words, their sources."""

from typing import NamedTuple

import numpy
import torch
from numpy.typing import NDArray
from torch.nn.functional import embedding_bag, gelu, pad

from ..annotations.stored_causes import EVENT_TYPES
from .cause_pairs import LABELS, PAIR_SIZES
from .clauses import ClauseTagger
from .context import find_lead_ins
from .words import Ints, Words

_PRIOR = -5.0
_N_SIZES, _CUES, _PAIR_WIDTH = 8, 48, 48


class Reading(NamedTuple):
    """Logits, and the states that the pair scorer reads.

    sentences: For each of LABELS.
    inside: That a word lies in a cause of each type.
    kinds: Over the types, for a word that names an event.
    """

    sentences: torch.Tensor
    inside: torch.Tensor
    kinds: torch.Tensor
    hidden: torch.Tensor
    summary: torch.Tensor


class CauseReader(torch.nn.Module):
    def __init__(self, width: int, *, hidden_width: int, dropout: float) -> None:
        super().__init__()
        linear, n_types = torch.nn.Linear, len(EVENT_TYPES)
        self.dropout = torch.nn.Dropout(dropout)
        self.project = linear(width, hidden_width)
        self.sizes = torch.nn.Embedding(_N_SIZES, hidden_width)
        self.of_word = linear(hidden_width, 2 * n_types)
        self.summarize = linear(3 * hidden_width + n_types, hidden_width)
        self.cues = linear(hidden_width, _CUES)
        self.in_context = linear(hidden_width + 4 * _CUES, hidden_width)
        self.of_sentence = linear(2 * hidden_width + n_types, len(LABELS))
        self.pair_traits = torch.nn.EmbeddingBag(sum(PAIR_SIZES), _PAIR_WIDTH, mode="sum")
        self.typed_traits = torch.nn.EmbeddingBag(n_types * sum(PAIR_SIZES), 1, mode="sum")
        self.types = torch.nn.Embedding(n_types, 2 * _PAIR_WIDTH)
        self.as_event = linear(2 * hidden_width, 2 * _PAIR_WIDTH)
        self.as_source = linear(hidden_width, 2 * _PAIR_WIDTH)
        self.of_pair = linear(2 * _PAIR_WIDTH, 1)
        for table in (self.sizes, self.pair_traits, self.typed_traits, self.types):
            torch.nn.init.normal_(table.weight, std=0.05)
        for output in (self.of_word, self.of_sentence, self.of_pair):
            torch.nn.init.constant_(output.bias, _PRIOR)

    @staticmethod
    def featurize(words: Words) -> tuple[NDArray, ...]:
        """As for clauses, and the sentence that leads in to each. One past the last means none."""
        _, starts, sizes, sentence_of, *headings = ClauseTagger.featurize(words)
        colons = find_lead_ins(words)[starts]
        lead_ins = numpy.where(colons < 0, len(starts), sentence_of[colons])
        return starts, sizes, lead_ins, *headings

    def read(self, vectors: torch.Tensor, *features: torch.Tensor) -> Reading:
        starts, sizes, lead_ins, headings, shares = features
        # One mask for all the words: drawing one for each would take most of the training's time.
        weight = self.project.weight * self.dropout(vectors.new_ones(vectors.shape[1]))
        hidden = gelu(torch.addmm(self.project.bias, vectors, weight.T))
        inside, kinds = self.of_word(hidden).chunk(2, dim=1)
        every = torch.arange(len(hidden), device=hidden.device)
        mean = embedding_bag(every, hidden, starts, mode="mean")
        most, peaks = (
            embedding_bag(every, own.contiguous(), starts, mode="max") for own in (hidden, inside)
        )
        heading = embedding_bag(headings, hidden, per_sample_weights=shares, mode="sum")
        seen = torch.cat([self.dropout(torch.cat([mean, most, heading], 1)), peaks.sigmoid()], 1)
        summary = gelu(self.summarize(seen) + self.sizes(sizes))
        # A condition may stand in a list's lead-in, and a right's grounds in the list's items.
        cues = pad(self.cues(summary).relu(), (0, 0, 0, 1))
        items = torch.zeros_like(cues).scatter_reduce(
            0, lead_ins[:, None].expand(-1, _CUES), cues[:-1], "amax"
        )
        around = (cues.roll(1, 0)[:-1], cues[1:], cues[lead_ins], items[:-1])
        context = gelu(self.in_context(self.dropout(torch.cat([summary, *around], dim=1))))
        both = self.dropout(torch.cat([summary, context], dim=1))
        sentences = self.of_sentence(torch.cat([both, peaks.sigmoid()], dim=1))
        # A cause's words speak for their sentence directly.
        sentences = sentences + pad((peaks - _PRIOR) / 2, (0, len(LABELS) - peaks.shape[1]))
        return Reading(sentences, inside, kinds, hidden, summary)

    def score_pairs(self, reading: Reading, *features: torch.Tensor) -> torch.Tensor:
        """That a sentence provides for an event. The features are those of `pair_inputs`."""
        sentences, types, words, starts, pairs, traits = features
        named = embedding_bag(words, reading.hidden, starts, mode="mean")
        events = self.as_event(self.dropout(torch.cat([named, reading.summary[sentences]], dim=1)))
        sources = self.as_source(self.dropout(reading.summary))
        event, event_key = (events + self.types(types)).index_select(0, pairs[:, 0]).chunk(2, dim=1)
        source, source_key = sources.index_select(0, pairs[:, 1]).chunk(2, dim=1)
        joined = torch.cat(
            [gelu(event + source + self.pair_traits(traits)), event_key * source_key], 1
        )
        by_type = self.typed_traits(traits + sum(PAIR_SIZES) * types[pairs[:, :1]])
        return (self.of_pair(self.dropout(joined)) + by_type)[:, 0]

    def forward(self, vectors: torch.Tensor, *features: torch.Tensor) -> torch.Tensor:
        """One column: the logits of sentences, of words and of pairs, then the log odds of each
        event's words having its type."""
        reading, of_pairs = self.read(vectors, *features[:5]), features[5:]
        types, words, starts = of_pairs[1:4]
        lengths = starts.diff(append=starts.new_tensor([len(words)]))
        kinds = reading.kinds[words]
        is_own = torch.nn.functional.one_hot(types.repeat_interleave(lengths), kinds.shape[1]) > 0
        odds = kinds[is_own] - kinds.masked_fill(is_own, -torch.inf).logsumexp(dim=1)
        parts = (reading.sentences, reading.inside, self.score_pairs(reading, *of_pairs), odds)
        return torch.cat([part.ravel() for part in parts])[:, None]


def pair_inputs(events: Ints, pairs: Ints, traits: Ints) -> tuple[Ints, ...]:
    """events: One row for each Event."""
    sentences, types, starts, ends = events.reshape(-1, 4).T.copy()
    offsets = numpy.cumsum(ends - starts) - (ends - starts)
    words = numpy.repeat(starts - offsets, ends - starts) + numpy.arange((ends - starts).sum())
    return sentences, types, words, offsets, pairs, traits
