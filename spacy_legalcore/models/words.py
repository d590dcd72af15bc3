"""A Doc's words as arrays. The models see only these, so neither typing nor tokens matter."""

from bisect import bisect_left
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy
from numpy.typing import NDArray
from spacy.attrs import IDX, ORTH, SENT_START
from spacy.tokens import Doc

from ..annotations.sections import SECTION_TITLES, SECTIONS
from ..annotations.sentences import SENTENCES, sentence_flags
from ..annotations.span_rows import Row, cached_text, group_states, read_rows
from ..structure.words import find_words
from .lexicon import (
    CONTENT,
    LOWER,
    N_DETERMINERS,
    QUOTE,
    SYMBOL,
    TITLE,
    Entry,
    look_up,
    normalize,
)

Ints = NDArray[numpy.int64]

# How far repetition is looked for, in words. The training documents are no longer than twice
# this, so a whole contract gives the same traits as they do.
_REACH = 1200
_GAPS = (4, 12, 30, 80, 250, _REACH)
_COUNTS = (2, 3, 5, 9, 17, 33)
_HEADINGS = 3
_CITING = {"section", "article", "clause", "paragraph", "subsection", "§"}
# Enough for "5.2(b)(iv)".
_LABEL_WORDS = 7
TRAIT_SIZES = (8, 4, 4, 2, 3, 7, 7, 7, N_DETERMINERS, N_DETERMINERS + 1, 3)


def shifted(values: NDArray, by: int, fill: int = 0) -> NDArray:
    """For each position, the value `by` places later."""
    padding = numpy.full(abs(by), fill, dtype=values.dtype)
    if by > 0:
        return numpy.concatenate([values, padding])[by:]
    return numpy.concatenate([padding, values])[: len(values)]


def one_table(columns: list[NDArray], sizes: tuple[int, ...]) -> Ints:
    """Categorical columns as rows of one embedding table."""
    return numpy.stack(columns, axis=1).astype(numpy.int64) + numpy.cumsum((0, *sizes[:-1]))


class Words:
    """Every array has one value for each word, and positions count words, not tokens."""

    def __init__(self, doc: Doc) -> None:
        texts, starts, ends = find_words(cached_text(doc))
        numbers = {text: i for i, text in enumerate(dict.fromkeys(texts))}
        self.forms = [*map(normalize, numbers)]
        form_ids = numpy.array([*map(numbers.__getitem__, texts)], dtype=numpy.int64)
        visible = numpy.array([*map(bool, self.forms)], dtype=bool)[form_ids]
        self.form_ids, self._offsets = form_ids[visible], starts[visible]
        offsets = doc.to_array(IDX).astype(numpy.int64)
        # The first and the last token of each word.
        self.tokens = offsets.searchsorted(self._offsets, side="right") - 1
        self.last_tokens = offsets.searchsorted(ends[visible]) - 1
        # Vectors are kept by token. A token's further words have theirs after the last token's.
        is_further = self.tokens == shifted(self.tokens, -1, fill=-1)
        self.n_rows = len(doc) + int(is_further.sum())
        self._rows = numpy.where(is_further, len(doc) - 1 + is_further.cumsum(), self.tokens)
        self.sentence = numpy.cumsum(sentence_flags(doc))[self.tokens]
        rows = read_rows(doc, SECTIONS)
        self._sections = sections = self._locate(rows)
        opened, closed = (numpy.bincount(edge, minlength=len(self) + 1) for edge in sections)
        # For a word that opens sections, how many others it is nested in.
        self.outer_depth = numpy.cumsum(opened - closed)[:-1] - opened[:-1]
        self.opens_section = opened[:-1] > 0
        self._titles = self._locate(read_rows(doc, SECTION_TITLES))
        self._labels = [doc.vocab.strings[row.label] for row in rows]

    def __len__(self) -> int:
        return len(self.tokens)

    def _locate(self, rows: list[Row]) -> Ints:
        edges = numpy.array([row[:2] for row in rows], dtype=numpy.int64)
        return numpy.searchsorted(self._offsets, edges.reshape(-1, 2).T)

    def from_tokens(self, bounds: Ints) -> Ints:
        """Token ranges as word ranges."""
        first = self.last_tokens.searchsorted(bounds[..., 0])
        return numpy.stack([first, self.tokens.searchsorted(bounds[..., 1])], axis=-1)

    def rows(self, n_rows: int) -> Ints:
        """Each word's row among vectors. Where they are one a token, its words share it."""
        return self._rows if n_rows == self.n_rows else self.tokens

    def from_characters(self, start: int, end: int) -> tuple[int, int]:
        """The words that start in a range of characters."""
        first, last = numpy.searchsorted(self._offsets, (start, end)).tolist()
        return first, last

    def to_tokens(self, bounds: Ints) -> Ints:
        """Word ranges as token ranges."""
        return numpy.stack(
            [self.tokens[bounds[:, 0]], self.last_tokens[bounds[:, 1] - 1] + 1], axis=1
        )

    @cached_property
    def _entries(self) -> Ints:
        table = numpy.array([look_up(form) for form in self.forms], dtype=numpy.int64)
        return table.reshape(-1, len(Entry._fields)).T[:, self.form_ids]

    def column(self, field: str) -> Ints:
        """One field of `lexicon.Entry`."""
        return self._entries[Entry._fields.index(field)]

    @cached_property
    def opens_sentence(self) -> NDArray[numpy.bool_]:
        return self.sentence != shifted(self.sentence, -1, fill=-1)

    @cached_property
    def section(self) -> Ints:
        return numpy.cumsum(self.opens_section)

    @cached_property
    def top_section(self) -> Ints:
        return numpy.cumsum(self.opens_section & (self.outer_depth == 0))

    @cached_property
    def headings(self) -> Ints:
        """For each word, the word ranges of its sections' titles, innermost first; else (0, 0)."""
        headings = numpy.zeros((len(self), _HEADINGS, 2), dtype=numpy.int64)
        starts, ends = self._sections[:, numpy.lexsort((-self._sections[1], self._sections[0]))]
        for first, last in sorted(self._titles.T.tolist()):
            own = numpy.searchsorted(starts, first, side="right") - 1
            if own >= 0:
                section = headings[starts[own] : ends[own]]
                section[:, 1:] = section[:, :-1]
                section[:, 0] = first, last
        return headings

    def is_one_of(self, forms: set[str]) -> NDArray[numpy.bool_]:
        return numpy.isin(self.column("lower"), [look_up(form).lower for form in forms])

    @cached_property
    def cites(self) -> Ints:
        """For the "Section" of "Section 5.2", the word range of that section; else (0, 0)."""
        by_label: dict[str, list[list[int]]] = {}
        for label, edges in zip(self._labels, self._sections.T.tolist(), strict=True):
            # An exhibit's own sections are cited without its name.
            by_label.setdefault(label.rpartition(" ")[2], []).append(edges)
        cites = numpy.zeros((len(self), 2), dtype=numpy.int64)
        citing = self.is_one_of(_CITING | {f"{word}s" for word in _CITING}) & ~self.opens_section
        for at in numpy.flatnonzero(citing).tolist():
            label = ""
            for form in self.form_ids[at + 1 : at + 1 + _LABEL_WORDS].tolist():
                label += self.forms[form]
                if found := by_label.get(label):
                    cites[at] = found[max(bisect_left(found, [at]) - 1, 0)]
        return cites

    @cached_property
    def term(self) -> Ints:
        """The same number wherever a word stands in the same capitalised term; else 0."""
        is_term = (self.column("case") == TITLE) & (self.column("role") == CONTENT)
        is_term &= ~self.opens_sentence & (self.traits[:, 3] == sum(TRAIT_SIZES[:3]))
        own = self.column("lower") * is_term
        return (own + 31 * shifted(own, -1) + 961 * shifted(own, 1)) * is_term

    @cached_property
    def _by_root(self) -> tuple[Ints, Ints, Ints]:
        """Roots numbered from 0; keys on which they lie far apart; and those keys' order."""
        roots = numpy.unique(self.column("root"), return_inverse=True)[1]
        keys = roots * (len(self) + 2 * _REACH) + numpy.arange(len(self))
        return roots, keys, numpy.argsort(keys)

    @cached_property
    def root_rank(self) -> Ints:
        """Rises by one from a word to the next with the same root."""
        rank = numpy.empty(len(self), dtype=numpy.int64)
        rank[self._by_root[2]] = numpy.arange(len(self))
        return rank

    @cached_property
    def determiner(self) -> Ints:
        """The kind of the nearest determiner among the three words before."""
        own = self.column("determiner")
        determiner = numpy.zeros_like(own)
        for back in (3, 2, 1):
            determiner = numpy.where(shifted(own, -back) > 0, shifted(own, -back), determiner)
        return determiner

    @cached_property
    def traits(self) -> Ints:
        """What an uncased encoder cannot see from inside its window: case, terms, repetition."""
        case, role, lower = self.column("case"), self.column("role"), self.column("lower")
        roots, keys, order = self._by_root
        rank, ordered = self.root_rank, keys[order]
        steps = numpy.diff(ordered, prepend=-_REACH, append=ordered[-1:].sum() + _REACH)
        is_content = role == CONTENT
        gap_before, gap_after = (
            numpy.where(is_content, gaps[rank], _REACH) for gaps in (steps[:-1], steps[1:])
        )
        repeats = numpy.searchsorted(ordered, ordered + _REACH)
        repeats -= numpy.searchsorted(ordered, ordered - _REACH)
        determiner = self.determiner
        following = shifted(order, 1)[rank]
        is_near = gap_after < _GAPS[-2]
        capitalized = (case != LOWER) & (case != SYMBOL)
        defines = capitalized & (shifted(role, 1) == QUOTE)
        is_defined = numpy.bincount(roots, defines, minlength=1)[roots] > 0
        begun, ended = (numpy.bincount(edge, minlength=len(self) + 1) for edge in self._titles)
        columns = [
            case + 4 * self.opens_sentence,
            shifted(case, -1, SYMBOL),
            shifted(case, 1, SYMBOL),
            numpy.cumsum(begun - ended)[:-1] > 0,
            (is_defined & capitalized) * 1 + defines,
            numpy.digitize(gap_before, _GAPS),
            numpy.digitize(gap_after, _GAPS),
            numpy.digitize(repeats[rank] * is_content, _COUNTS),
            determiner,
            is_near * (1 + determiner[following]),
            is_near * (1 + (lower[following] != lower)),
        ]
        return one_table(columns, TRAIT_SIZES)


_shared: WeakKeyDictionary[Doc, tuple[tuple, list, Words]] = WeakKeyDictionary()


def shared_words(doc: Doc) -> Words:
    """The same Words for each component in turn, unless the tokens or the sections have changed."""
    groups = [doc.spans.get(key) for key in (SECTIONS, SECTION_TITLES, SENTENCES)]
    state = doc.to_array([ORTH, IDX, SENT_START]).tobytes(), group_states(groups)
    if doc not in _shared or _shared[doc][0] != state:
        _shared[doc] = state, groups, Words(doc)
    return _shared[doc][2]


def forget_words(doc: Doc) -> None:
    _shared.pop(doc, None)
