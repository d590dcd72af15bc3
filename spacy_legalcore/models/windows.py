"""Cutting a document into windows that fit the encoder."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy
from tokenizers import Tokenizer

from .words import Ints, Words

# A longer token is an address or a rule, and its start says as much as the whole.
MAX_WORD_PIECES = 8
_CLAUSE_ENDS = {";": 2, ":": 2, ",": 1}
_SENTENCE, _TOP_SECTION = 3, 7
# A window is at least this full, so that a good cut is not bought with a lack of context.
_MIN_FILL = 0.55
_CACHE_SIZE = 50_000


@dataclass
class Pieces:
    """The wordpieces of a document. Word i owns `ids[bounds[i]:bounds[i + 1]]`, never none."""

    ids: Ints
    bounds: Ints


class PieceSplitter:
    """Splits words into wordpieces one by one, so that neither spacing nor neighbours matter."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        probe = tokenizer.encode("a")
        first = probe.special_tokens_mask.index(0)
        self.prefix = probe.ids[:first]
        self.suffix = probe.ids[first + probe.special_tokens_mask.count(0) :]
        self._cache: dict[str, list[int]] = {}

    def _split_word(self, form: str) -> list[int]:
        # Cased vocabularies shatter words in capitals; the heads are told the case anyway.
        text = form.lower() if len(form) > 1 and form.isupper() else form
        spaced = text if text[:1] in ",.;:)]'" else f" {text}"
        ids = self.tokenizer.encode(spaced, add_special_tokens=False).ids
        return ids[:MAX_WORD_PIECES] or self._split_word("*")

    def __call__(self, words: Words) -> Pieces:
        cache = self._cache = self._cache if len(self._cache) < _CACHE_SIZE else {}
        for form in words.forms:
            if form not in cache:
                cache[form] = self._split_word(form)
        by_form = [cache[form] for form in words.forms]
        sizes = numpy.array([*map(len, by_form)], dtype=numpy.int64)
        flat = numpy.fromiter(chain.from_iterable(by_form), dtype=numpy.int64)
        lengths = sizes[words.form_ids]
        bounds = numpy.concatenate([[0], numpy.cumsum(lengths)])
        shifts = (numpy.cumsum(sizes) - sizes)[words.form_ids] - bounds[:-1]
        return Pieces(flat[numpy.arange(bounds[-1]) + numpy.repeat(shifts, lengths)], bounds)


def rate_cuts(words: Words) -> Ints:
    """How good a place to cut lies before each word: sections, then sentences, then clauses."""
    after = numpy.array([_CLAUSE_ENDS.get(form, 0) for form in words.forms], dtype=numpy.int64)
    ratings = numpy.roll(after[words.form_ids], 1)
    ratings[words.opens_sentence] = _SENTENCE
    # An item of an inline list continues its sentence, and needs that sentence's lead-in.
    opens = words.opens_section & words.opens_sentence
    ratings[opens] = numpy.maximum(_TOP_SECTION - words.outer_depth[opens], _SENTENCE + 1)
    return ratings


def cut_windows(
    bounds: Ints,
    ratings: Ints,
    size: int,
    *,
    first_size: int | None = None,
    reserved: Callable[[int], int] | None = None,
) -> list[tuple[int, int]]:
    """Divide all the words into consecutive ranges of at most `size` pieces.

    Each window ends at the last of the best-rated cuts that leave it reasonably full.
    first_size (Optional[int]): A smaller limit for the first window, to vary cuts in training.
    reserved (Optional[Callable]): Given a window's first word, how many pieces to leave free.
    """
    n_words = len(bounds) - 1
    cuts = [0]
    limit = max(first_size or size, MAX_WORD_PIECES)
    while (start := cuts[-1]) < n_words:
        limit -= reserved(start) if reserved else 0
        end = int(bounds.searchsorted(bounds[start] + limit, side="right")) - 1
        if end < n_words:
            least = min(int(bounds.searchsorted(bounds[start] + int(_MIN_FILL * limit))), end)
            end -= int(ratings[least : end + 1][::-1].argmax())
        cuts.append(end)
        limit = size
    return list(pairwise(cuts))


def cut_parts(words: Words, max_words: int) -> list[tuple[int, int]]:
    """Divide all the words into ranges of at most that many, between sections where possible."""
    return cut_windows(numpy.arange(len(words) + 1), rate_cuts(words), max_words)
