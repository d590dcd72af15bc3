"""What a reference's causes and rights teach a `CauseReader`."""

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..annotations.stored_causes import CAUSES, EVENT_TYPES, GROUNDS, RIGHTS
from ..annotations.table import Mark
from .cause_pairs import LABELS, Candidates, Event
from .causes import CauseReader, pair_inputs
from .clauses import covered_sentences
from .words import Ints, Words

# A sentence is one decision, where a span is many. Rights are few, and termination rests on them.
_CAUSE_WEIGHT, _RIGHT_WEIGHT, _WORD_WEIGHT, _PAIR_WEIGHT, _KIND_WEIGHT = 3.0, 4.0, 0.4, 2.0, 2.0


def align_causes(reference: Doc, words: Words, citations: Ints) -> tuple[tuple, NDArray, int]:
    """The model's input, its targets beside their weights, and how many causes hold no word."""

    def sentences(marks: list[Mark]) -> set[int]:
        ranges = (words.from_characters(*mark[:2]) for mark in marks)
        return {i for own in ranges for i in covered_sentences(words, *own).tolist()}

    labels = numpy.zeros((words.opens_sentence.sum(), len(LABELS)), dtype=bool)
    inside = numpy.zeros((len(words), len(EVENT_TYPES)), dtype=bool)
    for head, *_ in RIGHTS.read(reference):
        labels[[*sentences([head])], len(EVENT_TYPES) + GROUNDS.index(head.label)] = True
    sources: dict[Event, set[int]] = {}
    lost = 0
    for head, (effects, provided), _ in CAUSES.read(reference):
        kind, (start, end) = EVENT_TYPES.index(head.label), words.from_characters(*head[:2])
        lost += start == end
        for sentence in sentences([*effects]) if start < end else ():
            labels[sentence, kind] = inside[start:end, kind] = True
            sources.setdefault(Event(sentence, kind, start, end), set()).update(
                sentences([*provided])
            )
    events = [*sources]
    pairs, traits = Candidates(words, labels, citations)(events)
    is_source = numpy.array([other in sources[events[i]] for i, other in pairs.tolist()])
    lengths = numpy.array([event.end - event.start for event in events], dtype=numpy.int64)
    # A reference may say nothing of rights. A label that is present counts twice.
    by_label = [_CAUSE_WEIGHT] * len(EVENT_TYPES)
    by_label += [_RIGHT_WEIGHT * (RIGHTS.key in reference.spans)] * (len(GROUNDS) + 1)
    labels = numpy.column_stack([labels, labels[:, len(EVENT_TYPES) :].any(axis=1)])
    parts: list[tuple] = [
        (labels, (1 + labels) * by_label),
        (inside, _WORD_WEIGHT),
        (is_source, _PAIR_WEIGHT),
        (numpy.ones(lengths.sum()), _KIND_WEIGHT / lengths.repeat(lengths)),
    ]
    targets = numpy.concatenate(
        [numpy.stack(numpy.broadcast_arrays(*part), -1, dtype="f").reshape(-1, 2) for part in parts]
    )
    inputs = pair_inputs(numpy.array(events, dtype=numpy.int64), pairs, traits)
    return (*CauseReader.featurize(words), *inputs), targets, lost
