"""A text's words as the components read them, whatever its typing and the Doc's tokens."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..letters import PlainLetters
from ..tokenizer import TOKEN
from .capitals import VERB_IN_CAPITALS
from .flat import FlatText


class PlainWords(NamedTuple):
    """Each word in plain letters and its usual case, and its characters in the source."""

    texts: list[str]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]


def find_words(source: str) -> PlainWords:
    plain = PlainLetters(source)
    text = plain.text
    if VERB_IN_CAPITALS.search(text):
        flat, letters = FlatText(text), list(text)
        for offset, letter in zip(flat.offsets.tolist(), flat.text, strict=True):
            if letter.islower():
                letters[offset] = letter
        text = "".join(letters)
    bounds = [word.span() for word in TOKEN.finditer(text)]
    starts, ends = np.array(bounds, dtype=np.int64).reshape(-1, 2).T
    texts = [text[start:end] for start, end in bounds]
    return PlainWords(texts, plain.offsets[starts], plain.offsets[ends - 1] + 1)
