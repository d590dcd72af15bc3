"""Labelled duties as the probabilities that a `DutyReader` should give."""

from typing import NamedTuple

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc, Span

from ..annotations.conventions import UNREAD
from ..annotations.duties import MODALITIES, TOPICS, Duty, get_duties
from .duties import READING_SIZE, split_readings
from .duty_views import ABSENT, N_SLOTS, TRIGGER_SLOT, Views, find_views, needed_slots
from .tagger import BEGIN, INSIDE, OUTSIDE
from .words import Ints, Words


class DutyTargets(NamedTuple):
    """A distribution of zeros is unknown, and costs nothing."""

    found: NDArray  # no trigger or trigger, for each word
    views: Views
    reaches: Ints
    readings: NDArray


def align_duties(reference: Doc, words: Words) -> tuple[DutyTargets, int]:
    """Align by character. Also counts the parts that lie too far from their trigger to be read."""
    by_trigger = {_word_range(words, duty.trigger)[0]: duty for duty in get_duties(reference)}
    by_trigger.pop(len(words), None)
    triggers = numpy.array([*by_trigger], dtype=numpy.int64)
    found = numpy.eye(2, dtype=numpy.float32)[numpy.isin(numpy.arange(len(words)), triggers) * 1]
    for span in reference.spans.get(UNREAD, ()):
        found[slice(*_word_range(words, span)), 0] = 0
    readings = numpy.zeros((len(triggers), READING_SIZE), dtype=numpy.float16)
    views = find_views(words, triggers)
    reaches, slots = needed_slots(words, views), numpy.arange(N_SLOTS)
    relations = views.relations * ((slots >= reaches[:, :1]) & (slots < reaches[:, 1:]))
    lost = 0
    for i, duty in enumerate(by_trigger.values()):
        lost += _fill(readings[i : i + 1], duty, words, Views(views.words[i], relations[i]))
    return DutyTargets(found, views, reaches, readings), lost


def _word_range(words: Words, span: Span) -> tuple[int, int]:
    return words.from_characters(span.start_char, span.end_char)


def _fill(reading: NDArray, duty: Duty, words: Words, view: Views) -> int:
    modality, topic, pointers, tags = (part[0] for part in split_readings(reading))
    is_present = view.relations != ABSENT

    def slots_of(span: Span) -> Ints:
        start, end = _word_range(words, span)
        return numpy.flatnonzero(is_present & (view.words >= start) & (view.words < end))

    modality[MODALITIES.index(duty.modality)] = topic[TOPICS.index(duty.topic)] = 1
    party = numpy.array([TRIGGER_SLOT]) if duty.party is None else slots_of(duty.party)
    lost = 0
    for pair, slots in ((pointers[:2], slots_of(duty.action)), (pointers[2:], party)):
        if len(slots):
            pair[[0, 1], slots[[0, -1]]] = 1
        lost += not len(slots)
    for own, spans in zip(tags, (duty.conditions, duty.times, duty.amounts), strict=True):
        chosen = numpy.full(len(is_present), OUTSIDE)
        for slots in map(slots_of, spans):
            chosen[slots], chosen[slots[:1]] = INSIDE, BEGIN
            lost += not len(slots)
        own[is_present, chosen[is_present]] = 1
    return lost
