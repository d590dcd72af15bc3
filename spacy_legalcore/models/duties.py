"""Finding the triggers of duties, and reading each duty from the words around its trigger."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

import numpy
import torch
from torch.nn.functional import gelu, pad

from ..annotations.duties import MODALITIES, TOPICS
from .duty_topics import N_ROOT_COLUMNS, TopicReader
from .duty_views import ABSENT, N_RELATIONS, N_SLOTS, TRIGGER_SLOT, is_in_own_sentence
from .ragged_gru import ragged_gru
from .tagger import OUTSIDE
from .words import TRAIT_SIZES

# The action's first and last word, then the party's. At the trigger, those two mean "no party".
N_POINTERS = 4
# Conditions, times and amounts, each tagged outside, begin and inside.
N_LISTS = 3
_N_PARTS = N_POINTERS + 3 * N_LISTS
# A reading is one row of all these distributions, in this order.
_SHAPES = ((len(MODALITIES),), (len(TOPICS),), (N_POINTERS, N_SLOTS), (N_LISTS, N_SLOTS, 3))
_SIZES = [int(numpy.prod(shape)) for shape in _SHAPES]
READING_SIZE = sum(_SIZES)
# An inverted duty is the worst error, then a wrong party. One wrong condition is many wrong tags.
READING_WEIGHTS = numpy.repeat(
    numpy.array([2, 0.7, 0.5, 1, 0.15, 0.25, 0.4], dtype=numpy.float32),
    [*_SIZES[:2], *[_SIZES[2] // 2] * 2, *[_SIZES[3] // N_LISTS] * N_LISTS],
)
TRIGGER_WEIGHT = 1.5
_IMPOSSIBLE = -1e4


def split_readings(readings: Any) -> Sequence[Any]:
    """Views of the modalities, topics, pointers and tags."""
    ends = numpy.cumsum(_SIZES).tolist()
    return [
        readings[:, end - size : end].reshape(len(readings), *shape)
        for end, size, shape in zip(ends, _SIZES, _SHAPES, strict=True)
    ]


class DutyReader(torch.nn.Module):
    """Every output is a log-probability, so gold labels and a teacher's odds share one loss."""

    # A head that 0.2.0 saved lacks these, and reads as it did with them at zero.
    added_weights = ("topics.roots", "topics.vectors")

    def __init__(self, width: int, *, hidden_width: int, dropout: float) -> None:
        super().__init__()
        self.dropout = torch.nn.Dropout(dropout)
        self.project = torch.nn.Linear(width, 3 * hidden_width)
        self.traits = torch.nn.EmbeddingBag(sum(TRAIT_SIZES), 3 * hidden_width, mode="sum")
        # What a word says by itself, whatever the trigger. This learns far sooner than the GRU.
        self.own_parts = torch.nn.Linear(width, _N_PARTS + len(TOPICS), bias=False)
        torch.nn.init.zeros_(self.own_parts.weight)
        self.is_trigger = torch.nn.Linear(hidden_width, 2)
        self.as_trigger = torch.nn.Linear(width, 4 * hidden_width)
        self.relations = torch.nn.Embedding(N_RELATIONS, hidden_width)
        self.slots = torch.nn.Parameter(torch.empty(N_SLOTS, hidden_width))
        for table in (self.traits.weight, self.relations.weight, self.slots):
            torch.nn.init.normal_(table, std=0.05)
        with torch.no_grad():
            self.slots[TRIGGER_SLOT].normal_()
            self.is_trigger.bias[1] = -4.0
        self.reader = torch.nn.GRU(hidden_width, hidden_width, batch_first=True, bidirectional=True)
        self.parts = torch.nn.Linear(2 * hidden_width, _N_PARTS)
        with torch.no_grad():
            self.parts.bias[N_POINTERS::3] = 2.0
        self.attention = torch.nn.Linear(2 * hidden_width, 1)
        self.summary = torch.nn.Linear(4 * hidden_width, 2 * hidden_width)
        self.classes = torch.nn.Linear(2 * hidden_width, len(MODALITIES) + len(TOPICS))
        self.topics = TopicReader(width)

    def find(self, vectors: torch.Tensor, traits: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """Whether each word is no trigger or one, and the words as `read` takes them.

        traits: From `with_roots`.
        """
        traits, roots = traits.split([len(TRAIT_SIZES), N_ROOT_COLUMNS], dim=1)
        vectors = self.dropout(vectors)
        hidden = self.project(vectors) + self.traits(traits)
        width = self.is_trigger.in_features
        found = self.is_trigger(gelu(hidden[:, :width])).float().log_softmax(dim=1)
        own = self.own_parts(vectors), self.topics.describe(vectors, roots)
        return found, torch.cat([hidden[:, width:], *own], dim=1)

    def read(
        self,
        triggers: torch.Tensor,
        described: torch.Tensor,
        slots: torch.Tensor,
        relations: torch.Tensor,
        reaches: torch.Tensor,
        gru: Callable[[torch.Tensor], torch.Tensor] | None = None,
    ) -> torch.Tensor:
        """One reading for each row of the `Views`.

        triggers: Their vectors.
        reaches: For each, the range of slots to read. No part lies in the others.
        gru: Stands in for `self.reader`, if all have the same reach.
        """
        if not len(slots):
            return triggers.new_zeros((0, READING_SIZE))
        start, end = int(reaches.min()), int(reaches.max())
        at = torch.arange(start, end, device=slots.device)
        is_unread = (at < reaches[:, :1]) | (at >= reaches[:, 1:])
        slots, relations = (
            slots[:, start:end],
            relations[:, start:end].masked_fill(is_unread, ABSENT),
        )
        own, asks = self.as_trigger(self.dropout(triggers)).float().chunk(2, dim=1)
        shift, query = asks[:, None].chunk(2, dim=2)
        sizes = [*[self.is_trigger.in_features] * 2, _N_PARTS, len(TOPICS), 3 * len(TOPICS)]
        taken = described.index_select(0, slots.ravel()).unflatten(0, slots.shape)
        plain, key, own_parts, topics, by_word = taken.split(sizes, dim=2)
        is_absent = (relations == ABSENT)[:, :, None]
        inputs = (plain + key * query + shift).masked_fill(is_absent, 0)
        inputs = inputs + self.relations(relations.int()) + self.slots[start:end]
        # Half precision loses the state over a long clause.
        with torch.autocast(inputs.device.type, enabled=False):
            states = (
                gru(inputs) if gru else ragged_gru(self.reader, inputs.float(), reaches - start)
            )
            parts = self.parts(states) + own_parts / 2
        weights = self.attention(states).float().masked_fill(is_absent, _IMPOSSIBLE).softmax(dim=1)
        pooled = torch.bmm(weights.transpose(1, 2), states)[:, 0]
        summary = self.summary(torch.cat([states[:, TRIGGER_SLOT - start], pooled], dim=1))
        modality, topic = self.classes(gelu(summary + own)).float().split(_SIZES[:2], dim=1)
        in_sentence = is_in_own_sentence(relations)[:, :, None]
        topic = topic + ((weights + in_sentence / in_sentence.sum(1, True)) * topics).sum(dim=1)
        # The states lie between -1 and 1, and one slot must stand out from hundreds.
        pointers = (3 * parts[:, :, :N_POINTERS]).masked_fill(is_absent, _IMPOSSIBLE)
        pointers = pointers.transpose(1, 2).log_softmax(dim=2)
        first, last = pointers[:, :2].detach().exp().unbind(dim=1)
        in_action = first.cumsum(dim=1) * (1 - last.cumsum(dim=1) + last)
        stretches = torch.stack([in_action, in_sentence[:, :, 0], ~is_absent[:, :, 0]], dim=1)
        topic = topic + self.topics.pool(by_word, TRIGGER_SLOT - start, stretches)
        # A softmax over three is many times faster with the slots last.
        tags = 2 * parts[:, :, N_POINTERS:].transpose(1, 2).unflatten(1, (N_LISTS, 3))
        unread = (start, N_SLOTS - end)
        tags = pad(tags.log_softmax(dim=2), unread, value=_IMPOSSIBLE)
        tags[:, :, OUTSIDE, :start] = tags[:, :, OUTSIDE, end:] = 0
        scores = (
            modality.log_softmax(dim=1),
            topic.log_softmax(dim=1),
            pad(pointers, unread, value=_IMPOSSIBLE),
            tags.transpose(2, 3),
        )
        return torch.cat([part.flatten(1) for part in scores], dim=1)

    def forward(
        self,
        vectors: torch.Tensor,
        traits: torch.Tensor,
        slots: torch.Tensor,
        relations: torch.Tensor,
        reaches: torch.Tensor,
    ) -> torch.Tensor:
        """Both steps for known triggers, as the one column that a Thinc model passes on."""
        found, described = self.find(vectors, traits)
        readings = self.read(vectors[slots[:, TRIGGER_SLOT]], described, slots, relations, reaches)
        return torch.cat([found.ravel(), readings.ravel()])[:, None]

    def together(self, docs: Sequence[Sequence[torch.Tensor]]) -> list[torch.Tensor]:
        """`forward` for several documents. A GRU is far quicker on one large batch."""
        vectors, traits, slots, *views = zip(*docs, strict=True)
        sizes = [*map(len, vectors)]
        moved = [own + start for own, start in zip(slots, accumulate([0, *sizes]), strict=False)]
        column = self(*(torch.cat([*own]) for own in (vectors, traits, moved, *views)))
        parts = column.split([2 * n for n in sizes] + [READING_SIZE * len(own) for own in slots])
        return [torch.cat(own) for own in zip(parts, parts[len(docs) :], strict=False)]
