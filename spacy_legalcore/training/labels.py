"""A teacher's probabilities for a list of documents, and their file."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from ..models.words import Ints

# Nearly all probabilities round to zero, which keeps the files small.
_STEPS = 2000


class Labels(NamedTuple):
    """For one document. T5 only tags, so its labels have no mentions to link."""

    tags: NDArray  # outside, begin and inside, for each word
    mentions: Ints
    antecedents: NDArray  # "none", then each candidate, for each mention


def tags_only(tags: NDArray) -> Labels:
    return Labels(tags, numpy.zeros((0, 2), dtype=numpy.int64), numpy.ones((0, 1)))


def _pack(probabilities: Sequence[NDArray]) -> NDArray:
    return (numpy.concatenate(probabilities)[:, 1:] * _STEPS).round().astype(numpy.uint16)


def _unpack(packed: NDArray) -> NDArray:
    rest = packed.astype(numpy.float32) / _STEPS
    return numpy.hstack([(1 - rest.sum(axis=1, keepdims=True)).clip(min=0), rest])


def write_labels(path: Path, labels: Sequence[Labels]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial.npz")
    edges = numpy.concatenate([item.mentions.ravel() for item in labels])
    numpy.savez_compressed(
        partial,
        sizes=numpy.array([(len(item.tags), len(item.mentions)) for item in labels]),
        tags=_pack([item.tags for item in labels]),
        mentions=numpy.diff(edges, prepend=0),
        antecedents=_pack([item.antecedents for item in labels]),
    )
    partial.replace(path)


def read_labels(path: Path) -> list[Labels]:
    with numpy.load(path, allow_pickle=False) as stored:
        word_ends, mention_ends = stored["sizes"].cumsum(axis=0)[:-1].T
        parts = (
            numpy.split(_unpack(stored["tags"]), word_ends),
            numpy.split(stored["mentions"].cumsum().reshape(-1, 2), mention_ends),
            numpy.split(_unpack(stored["antecedents"]), mention_ends),
        )
    return [Labels(*arrays) for arrays in zip(*parts, strict=True)]
