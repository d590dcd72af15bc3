"""Where a mention stands, in the paper's terms: its top-level section, and its word."""

import re
from bisect import bisect_right
from collections.abc import Iterable

from spacy.tokens import Doc

from ..annotations.sections import SECTIONS
from ..annotations.span_rows import read_rows
from ..errors import AnnotationError

# The paper treats all that precedes the numbered sections as one introductory section.
_INTRODUCTION = ("Preamble", "Recitals")


class Locality:
    """The top-level sections and the words of one Doc, looked up by character."""

    def __init__(self, doc: Doc, text: str) -> None:
        if SECTIONS not in doc.spans:
            raise AnnotationError("A gold document has no sections. Run contract_sections on it.")
        self._word_starts = [word.start() for word in re.finditer(r"\S+", text)]
        self._section_starts = []
        reached = 0
        for row in sorted(read_rows(doc, SECTIONS), key=lambda r: (r.start_char, -r.end_char)):
            if row.start_char >= reached:
                reached = row.end_char
                if doc.vocab.strings[row.label] not in _INTRODUCTION:
                    self._section_starts.append(row.start_char)

    def is_local(self, chars: Iterable[int]) -> bool:
        """Whether the characters all stand in one top-level section."""
        return len({bisect_right(self._section_starts, char) for char in chars}) == 1

    def words_between(self, end: int, start: int) -> int:
        """How many words separate a mention that ends at `end` from one that starts at `start`."""
        first, last = (bisect_right(self._word_starts, char) for char in (end - 1, start))
        return max(last - first - 1, 0)
