"""A teacher's probabilities for a list of documents, and their file."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from ..models.duties import READING_SIZE
from ..models.words import Ints
from ..safe_write import safe_write

# Nearly all probabilities round to 0 or 1, which keeps the files small.
_STEPS = 255


class Labels(NamedTuple):
    """For one document. What a teacher does not teach has no rows."""

    tags: NDArray  # outside, begin and inside, for each word
    mentions: Ints = numpy.zeros((0, 2), dtype=numpy.int64)
    antecedents: NDArray = numpy.zeros((0, 1))  # "none", then each candidate, for each mention
    found: NDArray = numpy.zeros((0, 2))  # no trigger or trigger, for each word
    triggers: Ints = numpy.zeros(0, dtype=numpy.int64)
    readings: NDArray = numpy.zeros((0, READING_SIZE))


_POSITIONS = ("mentions", "triggers")
_AS_PROBABILITY = (numpy.arange(_STEPS + 1) / _STEPS).astype(numpy.float16)


def write_labels(path: Path, labels: Iterable[Labels]) -> None:
    packed = [
        [
            array if name in _POSITIONS else (array * _STEPS + 0.5).astype(numpy.uint8)
            for name, array in own._asdict().items()
        ]
        for own in labels
    ]
    arrays = {"sizes": numpy.array([[*map(len, own)] for own in packed])}
    arrays |= zip(Labels._fields, map(numpy.concatenate, zip(*packed, strict=True)), strict=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    with safe_write(path) as file:
        numpy.savez_compressed(file, allow_pickle=False, **arrays)


def read_labels(path: Path) -> list[Labels]:
    with numpy.load(path, allow_pickle=False) as stored:
        ends = stored["sizes"].cumsum(axis=0)[:-1].T
        columns = [
            numpy.split(stored[name] if name in _POSITIONS else _AS_PROBABILITY[stored[name]], own)
            for name, own in zip(Labels._fields, ends, strict=True)
        ]
    return [Labels(*arrays) for arrays in zip(*columns, strict=True)]


def mix_labels(by_teacher: Sequence[Labels], weights: Sequence[float]) -> Labels:
    """Tags are the teachers' weighted mean. Links and duties come from the first."""
    tags = numpy.average([own.tags for own in by_teacher], axis=0, weights=weights)
    return by_teacher[0]._replace(tags=tags.astype(numpy.float16))
