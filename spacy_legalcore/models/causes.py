"""Reading what sets duties off: each sentence's causes and grounds, their words, their sources."""

from typing import NamedTuple

import numpy
import torch
from numpy.typing import NDArray
from torch.nn.functional import embedding_bag, gelu, pad

from ..annotations.stored_causes import EVENT_TYPES, GROUNDS
from .cause_pairs import LABELS, PAIR_SIZES
from .clauses import ClauseTagger
from .context import find_lead_ins
from .words import Ints, Words, shifted

_PRIOR = -3.0
# A hashed word is seldom seen, so each step must move it further than the other weights.
_BUCKETS, _WORDING_SCALE = 2**14, 8.0
_GROUND_TYPES = [*map(EVENT_TYPES.index, GROUNDS[1:])]
_N_SIZES, _CUES, _PAIR_WIDTH = 8, 48, 48


class Reading(NamedTuple):
    """Logits, and the states that the pair scorer reads.

    sentences: For each of LABELS, and last for giving any right to terminate.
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
        self.of_word = linear(hidden_width, 1 + n_types)
        self.wording = torch.nn.Parameter(torch.zeros(_BUCKETS, 1 + n_types))
        self.summarize = linear(3 * hidden_width + n_types, hidden_width)
        self.cues = linear(hidden_width, _CUES)
        self.in_context = linear(hidden_width + 4 * _CUES, hidden_width)
        self.of_sentence = linear(2 * hidden_width + 3 * n_types, len(LABELS) + 1)
        self.traits = linear(sum(PAIR_SIZES), _PAIR_WIDTH + n_types)
        self.types = torch.nn.Embedding(n_types, 2 * _PAIR_WIDTH)
        self.as_event = linear(2 * hidden_width, 2 * _PAIR_WIDTH)
        self.as_source = linear(hidden_width, 2 * _PAIR_WIDTH)
        self.of_pair = linear(2 * _PAIR_WIDTH, 1)
        for table in (self.sizes, self.types):
            torch.nn.init.normal_(table.weight, std=0.05)
        for output in (self.of_word, self.of_sentence, self.of_pair):
            torch.nn.init.constant_(output.bias, _PRIOR)

    @staticmethod
    def featurize(words: Words) -> tuple[NDArray, ...]:
        """As for clauses, with each sentence's lead-in (one past the last means none), and the
        hashes of each word alone and with the next."""
        _, starts, sizes, sentence_of, *headings = ClauseTagger.featurize(words)
        colons = find_lead_ins(words)[starts]
        lead_ins = numpy.where(colons < 0, len(starts), sentence_of[colons])
        roots = words.column("root")
        hashes = numpy.stack([roots, roots // 7 + shifted(roots, 1) // 3]) % _BUCKETS
        return starts, sizes, lead_ins, hashes, *headings

    def read(self, vectors: torch.Tensor, *features: torch.Tensor) -> Reading:
        starts, sizes, lead_ins, hashes, headings, shares = features
        # One mask for all the words: drawing one for each would take most of the training's time.
        weight = self.project.weight * self.dropout(vectors.new_ones(vectors.shape[1]))
        hidden = gelu(torch.addmm(self.project.bias, vectors, weight.T))
        wording = sum(self.wording.index_select(0, own) for own in hashes)
        kept = self.dropout(vectors.new_full((len(vectors), 1), _WORDING_SCALE))
        of_word = self.of_word(hidden) + kept * wording
        # All types share what marks a cause, so that a rare one has only its words to learn.
        kinds = of_word[:, 1:].log_softmax(dim=1)
        inside = of_word[:, :1] + kinds
        every = torch.arange(len(hidden), device=hidden.device)
        mean = embedding_bag(every, hidden, starts, mode="mean")
        most, peaks = (
            embedding_bag(every, own.contiguous(), starts, mode="max") for own in (hidden, inside)
        )
        rows, slots = shares.nonzero().T
        titles = hidden.index_select(0, headings[rows, slots]) * shares[rows, slots, None]
        heading, named = torch.zeros_like(mean).index_add(0, rows, titles), peaks.sigmoid()
        seen = torch.cat([self.dropout(torch.cat([mean, most, heading], dim=1)), named], dim=1)
        summary = gelu(self.summarize(seen) + self.sizes(sizes))
        # A condition may stand in a list's lead-in, and a right's grounds in the list's items.
        cues = pad(torch.cat([self.cues(summary).relu(), named], dim=1), (0, 0, 0, 1))
        lists = lead_ins[:, None].expand_as(cues[:-1])
        items = torch.zeros_like(cues).scatter_reduce(0, lists, cues[:-1], "amax")[:-1]
        around = torch.stack([cues.roll(1, 0)[:-1], cues[1:], cues[lead_ins], items], dim=1)
        context = self.dropout(torch.cat([summary, around[..., :_CUES].flatten(1)], dim=1))
        both = self.dropout(torch.cat([summary, gelu(self.in_context(context))], dim=1))
        logits = self.of_sentence(torch.cat([both, named, around[:, 2:, _CUES:].flatten(1)], dim=1))
        # A cause's words speak directly for their sentence's type, and for the ground of that name.
        grounds = pad(3 * named.maximum(items[:, _CUES:])[:, _GROUND_TYPES], (1, 0))
        direct = torch.cat([(peaks - _PRIOR) / 2, grounds + logits[:, -1:] + 2], dim=1)
        sentences = logits + pad(direct, (0, 1))
        return Reading(sentences, inside, kinds, hidden, summary)

    def score_pairs(self, reading: Reading, *features: torch.Tensor) -> torch.Tensor:
        """That a sentence provides for an event. The features are those of `pair_inputs`."""
        sentences, types, words, starts, pairs, traits = features
        named = embedding_bag(words, reading.hidden, starts, mode="mean")
        events = self.as_event(self.dropout(torch.cat([named, reading.summary[sentences]], dim=1)))
        sources = self.as_source(self.dropout(reading.summary))
        event, event_key = (events + self.types(types)).index_select(0, pairs[:, 0]).chunk(2, dim=1)
        source, source_key = sources.index_select(0, pairs[:, 1]).chunk(2, dim=1)
        present = event.new_zeros(len(traits), sum(PAIR_SIZES)).scatter_(1, traits, 1.0)
        shared, by_type = self.traits(present).tensor_split([_PAIR_WIDTH], dim=1)
        joined = self.dropout(torch.cat([gelu(event + source + shared), event_key * source_key], 1))
        return (self.of_pair(joined) + by_type.gather(1, types[pairs[:, :1]]))[:, 0]

    def forward(self, vectors: torch.Tensor, *features: torch.Tensor) -> torch.Tensor:
        """One column: the logits of sentences, of words and of pairs, then the log odds of each
        event's words having its type."""
        reading, of_pairs = self.read(vectors, *features[:6]), features[6:]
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
