"""From a `DutyReader`'s probabilities to duties, as ranges of words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..annotations.duties import MODALITIES, TOPICS
from .duties import N_LISTS, split_readings
from .duty_views import ABSENT, N_SLOTS, TRIGGER_SLOT, Views
from .tagger import BEGIN, INSIDE, OUTSIDE

Range = tuple[int, int]

_MAX_PARTY_WORDS = 12
# A party that is less likely than this is more often wrong than right, so none is given.
_LEAST_PARTY = numpy.log(0.3)


class Reading(NamedTuple):
    modality: str
    topic: str
    trigger: Range
    action: Range
    party: Range | None
    conditions: list[Range]
    times: list[Range]
    amounts: list[Range]
    certainties: tuple[float, ...]  # of the modality, the party and the action


def decode_readings(log_probabilities: NDArray, views: Views) -> Iterator[Reading]:
    modalities, topics, pointers, tags = split_readings(log_probabilities)
    # Nothing may span the jump from a lead-in, nor an end of the document.
    is_present = views.relations != ABSENT
    runs = numpy.cumsum(numpy.diff(views.words, prepend=0) != 1, axis=1)
    in_own_run = runs == runs[:, TRIGGER_SLOT, None]
    action = numpy.where(in_own_run[:, None], pointers[:, :2], -numpy.inf)
    firsts = action[:, 0, : TRIGGER_SLOT + 1].argmax(axis=1)
    lasts = action[:, 1, TRIGGER_SLOT:].argmax(axis=1) + TRIGGER_SLOT
    parties = _best_parties(pointers[:, 2], pointers[:, 3], runs)
    lists = _decode_lists(tags, is_present, runs)
    for i, words in enumerate(views.words.tolist()):
        first, last = parties[i]
        conditions, times, amounts = (
            [(words[start], words[end] + 1) for start, end in own] for own in lists[i]
        )
        log_certainties = (
            modalities[i].max(),
            pointers[i, 2, first] + pointers[i, 3, last],
            pointers[i, 0, firsts[i]] + pointers[i, 1, lasts[i]],
        )
        yield Reading(
            MODALITIES[modalities[i].argmax()],
            TOPICS[topics[i].argmax()],
            (words[TRIGGER_SLOT], words[TRIGGER_SLOT] + 1),
            (words[firsts[i]], words[lasts[i]] + 1),
            None if first <= TRIGGER_SLOT <= last else (words[first], words[last] + 1),
            conditions,
            times,
            amounts,
            tuple(numpy.exp(log_certainties).tolist()),
        )


def _best_parties(firsts: NDArray, lasts: NDArray, runs: NDArray) -> list[list[int]]:
    def following(values: NDArray) -> NDArray:
        padded = numpy.pad(values, ((0, 0), (0, _MAX_PARTY_WORDS - 1)), constant_values=-1e9)
        return sliding_window_view(padded, _MAX_PARTY_WORDS, axis=1)

    scores = firsts[:, :, None] + following(lasts)
    scores[following(runs) != runs[:, :, None]] = -numpy.inf
    scores = scores.reshape(len(runs), -1)
    first, length = numpy.divmod(scores.argmax(axis=1), _MAX_PARTY_WORDS)
    is_sure = scores.max(axis=1, keepdims=True) >= _LEAST_PARTY
    return numpy.where(is_sure, numpy.stack([first, first + length], axis=1), TRIGGER_SLOT).tolist()


def _decode_lists(tags: NDArray, is_present: NDArray, runs: NDArray) -> list[list[list[Range]]]:
    """The likeliest tags in which every span has a beginning, as first and last slots."""
    scores = tags.transpose(2, 3, 0, 1).copy()
    scores[:, BEGIN:] -= 1e4 * ~is_present.T[:, None, :, None]
    scores[:, INSIDE] -= 1e4 * (numpy.diff(runs, prepend=-1) > 0).T[:, :, None]
    for slot in range(1, N_SLOTS):
        in_span = numpy.maximum(scores[slot - 1, BEGIN], scores[slot - 1, INSIDE])
        scores[slot, :INSIDE] += numpy.maximum(scores[slot - 1, OUTSIDE], in_span)
        scores[slot, INSIDE] += in_span
    path, continuing = scores.argmax(axis=1), scores[:, BEGIN:].argmax(axis=1) + BEGIN
    for slot in range(N_SLOTS - 2, -1, -1):
        numpy.copyto(path[slot], continuing[slot], where=path[slot + 1] == INSIDE)
    path = path.transpose(1, 2, 0)
    goes_on = numpy.pad(path[:, :, 1:] == INSIDE, ((0, 0), (0, 0), (0, 1)))
    starts, ends = numpy.argwhere(path == BEGIN), numpy.nonzero((path != OUTSIDE) & ~goes_on)[2]
    lists: list[list[list[Range]]] = [[[] for _ in range(N_LISTS)] for _ in runs]
    for (duty, kind, start), end in zip(starts.tolist(), ends.tolist(), strict=True):
        lists[duty][kind].append((start, end))
    return lists
