"""The words from which a duty is read: those around its trigger, and its list's lead-in."""

from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray

from .context import MAX_NESTING, find_lead_ins
from .words import Ints, Words

_LEAD_IN, _BEFORE, _AFTER = 40, 112, 104
TRIGGER_SLOT = _LEAD_IN + _BEFORE
N_SLOTS = TRIGGER_SLOT + _AFTER
ABSENT = 0
N_RELATIONS = 1 + 5 * 5 * 2 * 2
# A duty is read from its sentence and this many words on either side.
_MARGIN = 12
# Slots are left out in steps this large, so that many duties share their first and last.
_STEP = 32


class Views(NamedTuple):
    """One row for each trigger, and one column for each slot."""

    words: Ints
    relations: NDArray[numpy.uint8]  # to the trigger; ABSENT past an end of the document

    def take(self, rows: Ints) -> "Views":
        return Views(self.words[rows], self.relations[rows])


def is_in_own_sentence(relations: Any) -> Any:
    return (relations > 40) & (relations <= 60)


def find_views(words: Words, triggers: Ints) -> Views:
    """Consecutive words, but the first slots jump back to a lead-in that lies beyond them."""
    slots = triggers[:, None] + numpy.arange(-TRIGGER_SLOT, _AFTER)
    lead_ins = find_lead_ins(words)
    lead_in = lead_ins[triggers]
    for _ in range(MAX_NESTING):
        is_near = lead_in >= numpy.maximum(triggers - _BEFORE, 0)
        lead_in = numpy.where(is_near, lead_ins[lead_in], lead_in)
    is_far = (lead_in >= 0) & (lead_in < triggers - _BEFORE)
    slots[is_far, :_LEAD_IN] = lead_in[is_far, None] + numpy.arange(1 - _LEAD_IN, 1)
    in_lead_in = is_far[:, None] & (numpy.arange(N_SLOTS) < _LEAD_IN)
    is_present = (slots >= 0) & (slots < len(words))
    slots = slots.clip(0, max(len(words) - 1, 0))
    sentences, sections = (
        (count[slots] - count[triggers, None]).clip(-2, 2) + 2
        for count in (words.sentence, words.section)
    )
    relations = 1 + 20 * sentences + 4 * sections + 2 * in_lead_in + words.opens_section[slots]
    return Views(slots, (relations * is_present).astype(numpy.uint8))


def needed_slots(words: Words, views: Views) -> Ints:
    """For each trigger, the range of slots with its sentence and, in a list, the lead-in's."""
    triggers = views.words[:, TRIGGER_SLOT]
    lead_ins, opening = find_lead_ins(words), triggers
    for _ in range(MAX_NESTING):
        opening = numpy.where(lead_ins[opening] >= 0, lead_ins[opening], opening)
    start = numpy.searchsorted(words.sentence, words.sentence[opening])
    end = numpy.searchsorted(words.sentence, words.sentence[triggers], side="right")
    # A colon's list goes on in further sentences.
    end = numpy.where(words.is_one_of({":"})[end - 1], len(words), end)
    before, after = (
        -((size + _MARGIN) // -_STEP) * _STEP for size in (triggers - start, end - triggers)
    )
    return (TRIGGER_SLOT + numpy.stack([-before, after], axis=1)).clip(0, N_SLOTS)
