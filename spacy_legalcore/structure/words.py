"""A text's words as the components read them, whatever its typing and the Doc's tokens."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..letters import PlainLetters
from ..tokenizer import TOKEN
from .capitals import VERB_IN_CAPITALS
from .flat import shared_flat_text
from .sentences import follows_named_letter


class PlainWords(NamedTuple):
    """Each word in plain letters and its usual case, and its characters in the source."""

    texts: list[str]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]


@lru_cache(maxsize=1)
def find_words(source: str) -> PlainWords:
    """The components ask in turn, and share the result: do not change it."""
    plain = PlainLetters(source)
    text = plain.text
    if VERB_IN_CAPITALS.search(text):
        flat, letters = shared_flat_text(text), list(text)
        for offset, letter in zip(flat.offsets.tolist(), flat.text, strict=True):
            if letter.islower():
                letters[offset] = letter
        text = "".join(letters)
    bounds = [word.span() for word in TOKEN.finditer(text)]
    bounds = [part for word in bounds for part in _apart_from_stop(text, *word)]
    starts, ends = np.array(bounds, dtype=np.int64).reshape(-1, 2).T
    texts = [text[start:end] for start, end in bounds]
    return PlainWords(texts, plain.offsets[starts], plain.offsets[ends - 1] + 1)


def _apart_from_stop(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The tokenizer takes any "A." for an initial, which would hide the end of a sentence."""
    if end - start == 2 and text[end - 1] == "." and follows_named_letter(text, end - 1):
        return [(start, end - 1), (end - 1, end)]
    return [(start, end)]
