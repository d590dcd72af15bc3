"""What two mentions have in common, and what lies between them."""

import numpy
from numpy.typing import NDArray

from .lexicon import CONTENT, SEPARATOR
from .words import Ints, Words, one_table

_DISTANCES = (3, 6, 12, 20, 32, 60, 120, 300, 800)
_COUNTS = (1, 2, 3, 5, 9)
_MATCHED_WORDS = 4
# Content words around a mention, as (from, to) relative to it.
_CONTEXTS = ((-5, 0), (1, 7), (-16, 17))
_BITS = 256
FEATURE_SIZES = (40, 3, 16, 10, 10, 12, 12, 6, 12, 6, 2, 6, 6, 6, 6)


def _context_bits(words: Words, heads: Ints, reach: tuple[int, int]) -> NDArray[numpy.uint64]:
    """The roots of the content words around each mention, hashed into a bit set."""
    slots = numpy.where(words.column("role") == CONTENT, words.column("root") % _BITS, _BITS)
    around = heads[:, None] + numpy.array([step for step in range(*reach) if step])
    present = (around >= 0) & (around < len(words))
    bits = numpy.zeros((len(heads), _BITS + 1), dtype=bool)
    numpy.put_along_axis(bits, numpy.where(present, slots.take(around, mode="clip"), _BITS), 1, 1)
    return numpy.packbits(bits[:, :_BITS], axis=1).view(numpy.uint64)


def _matching_run(lower: Ints, a: Ints, b: Ints, step: int) -> Ints:
    """For how many words the text reads the same, going on from a and from b."""
    run = numpy.zeros_like(a)
    for length in range(_MATCHED_WORDS):
        shift = step * (length + 1)
        same = lower.take(a + shift, mode="clip") == lower.take(b + shift, mode="clip")
        run += same & (run == length)
    return run


def pair_features(words: Words, mentions: Ints, earlier: Ints, later: Ints) -> Ints:
    """Categories for each pair. None depends on which other words are mentions."""
    starts, heads = mentions[:, 0], mentions[:, 1] - 1
    a, b = heads[earlier], heads[later]
    lower, root, stem, case = map(words.column, ("lower", "root", "stem", "case"))
    same_root = root[a] == root[b]
    match = (stem[a] == stem[b]) * 1 + same_root + (lower[a] == lower[b])
    alike = match > 0
    long = heads > starts
    same_start = lower[starts[earlier]] == lower[starts[later]]
    separators = numpy.cumsum(words.column("role") == SEPARATOR)
    rank = words.root_rank
    first_of_root = numpy.zeros(len(words), dtype=bool)
    first_of_root[numpy.unique(root, return_index=True)[1]] = True

    def count(values: Ints) -> Ints:
        return numpy.digitize(values[b] - values[a], _COUNTS)

    left, right, wide = (_context_bits(words, heads, reach) for reach in _CONTEXTS)

    def shared(one: NDArray, other: NDArray) -> Ints:
        return numpy.bitwise_count(one[earlier] & other[later]).sum(axis=1, dtype=numpy.int64)

    columns = [
        4 * numpy.digitize(b - a, _DISTANCES) + match,
        (long[earlier] | long[later]) * (1 + same_start),
        4 * case[a] + case[b],
        2 * _matching_run(lower, a, b, -1) + alike,
        2 * _matching_run(lower, a, b, 1) + alike,
        2 * count(words.sentence) + alike,
        2 * count(words.section) + alike,
        count(words.top_section),
        2 * count(separators) + alike,
        count(rank) * same_root,
        first_of_root[a] & same_root,
        numpy.minimum(shared(left, left), 5),
        numpy.minimum(shared(right, right), 5),
        numpy.minimum(shared(wide, left | right), 5),
        numpy.digitize(shared(wide, wide), (2, 3, 5, 7, 10)),
    ]
    return one_table(columns, FEATURE_SIZES)
