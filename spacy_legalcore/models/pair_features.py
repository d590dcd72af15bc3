"""What two mentions have in common, and what lies between them."""

import numpy
from numpy.typing import NDArray

from .citations import cited_ranges, lies_in
from .lexicon import CONTENT, N_DETERMINERS, N_ENDINGS, SEPARATOR
from .words import Ints, Words, one_table

_DISTANCES = (3, 6, 12, 20, 32, 60, 120, 300, 800)
_COUNTS = (1, 2, 3, 5, 9)
_MATCHED_WORDS = 4
# Content words around a mention, as (from, to) relative to it.
_CONTEXTS = ((-5, 0), (1, 7), (-16, 17))
_BITS = 256
_DETERMINER_DISTANCES = (20, 60, 200)
FEATURE_SIZES = (
    *(40, 3, 16, 10, 10, 12, 12, 6, 12, 6, 2, 6, 6, 6, 6),
    *(32, 16, 16, 8 * N_DETERMINERS, 1 + N_ENDINGS**2),
)
REFERENCE_SIZES = (32, 12, 16)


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


def _companions(words: Words, mentions: Ints, earlier: Ints, later: Ints, alike: NDArray) -> list:
    """Whether the nearest content words agree: "provide the Services", "Services provided"."""
    starts, ends = mentions.T
    content = numpy.flatnonzero(words.column("role") == CONTENT)
    padded = numpy.concatenate([[0], content, [len(words) - 1]])
    before = padded[numpy.searchsorted(content, starts)]
    after = padded[numpy.searchsorted(content, ends) + 1]
    left, right = words.column("stem")[[before, after]]
    same_left, same_right = left[earlier] == left[later], right[earlier] == right[later]
    swapped = 2 * (left[earlier] == right[later]) + (right[earlier] == left[later])
    modified, modifies = before == starts - 1, after == ends
    return [
        16 * alike + 8 * same_left + 4 * same_right + swapped,
        8 * alike + 4 * modified[earlier] + 2 * modified[later] + same_left,
        8 * alike + 4 * modifies[earlier] + 2 * modifies[later] + same_right,
    ]


def pair_features(words: Words, mentions: Ints, earlier: Ints, later: Ints) -> Ints:
    """Categories for each pair. None depends on which other words are mentions."""
    starts, heads = mentions[:, 0], mentions[:, 1] - 1
    a, b = heads[earlier], heads[later]
    lower, root, stem, case, ending = map(words.column, ("lower", "root", "stem", "case", "ending"))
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
        *_companions(words, mentions, earlier, later, alike),
        8 * words.determiner[b] + 2 * numpy.digitize(b - a, _DETERMINER_DISTANCES) + alike,
        alike * (1 + N_ENDINGS * ending[a] + ending[b]),
    ]
    return one_table(columns, FEATURE_SIZES)


def reference_features(words: Words, mentions: Ints, earlier: Ints, later: Ints) -> Ints:
    """Categories for what cites what, for defined terms, and for the order of the candidates."""
    heads = mentions[:, 1] - 1
    a, b = heads[earlier], heads[later]
    cited = cited_ranges(words, heads)
    cites = cited[:, 1] > 0
    alike = words.column("stem")[a] == words.column("stem")[b]
    backwards = numpy.where(lies_in(a, cited[later]), 2, cites[later])
    forwards = numpy.where(lies_in(b, cited[earlier]), 2, cites[earlier])
    same_section = cites[later] & (cited[earlier] == cited[later]).all(axis=1)
    term = words.term
    terms = (term[a] != 0) + 2 * (term[b] != 0) + ((term[a] == term[b]) & (term[a] != 0))
    columns = [
        2 * numpy.where(same_section, 9 + backwards, 3 * backwards + forwards) + alike,
        2 * terms + alike,
        2 * numpy.digitize(later - earlier, (2, 3, 4, 6, 9, 14, 30)) + alike,
    ]
    return one_table(columns, REFERENCE_SIZES) + sum(FEATURE_SIZES)
