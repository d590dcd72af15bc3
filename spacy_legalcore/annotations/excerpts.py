"""How much of a contract a row quotes."""

from bisect import bisect_left, bisect_right

from spacy.attrs import IDX, IS_SPACE, LENGTH
from spacy.tokens import Doc, Span

from .sentences import sentence_flags
from .table import text_end

# In characters. Without a limit, the output for a contract with no full stop, or with definitions
# that overlap, would grow with the square of its length.
QUOTE_LIMIT = 1000


def excerpt(text: str, start: int, end: int) -> str:
    """The words, ending in an ellipsis if they pass the limit."""
    return text[start : min(end, start + QUOTE_LIMIT)] + "…" * (end - start > QUOTE_LIMIT)


def quote(text: str, span: Span | None) -> str | None:
    return None if span is None else excerpt(text, span.start_char, span.end_char)


class Clauses:
    """Finds a mention's sentence, or as many whole words of it as the limit allows."""

    def __init__(self, doc: Doc) -> None:
        table = doc.to_array([IDX, LENGTH, IS_SPACE]).astype("int64")
        starts, lengths, blank = table.T
        self.sentence_starts = [0, *starts[sentence_flags(doc)].tolist(), text_end(doc)]
        self.word_starts = starts[blank == 0].tolist()
        self.word_ends = (starts + lengths)[blank == 0].tolist()

    def around(self, mention: Span) -> tuple[int, int, bool]:
        start, end = mention.start_char, mention.end_char
        first = self.sentence_starts[bisect_right(self.sentence_starts, start) - 1]
        last = self.sentence_starts[bisect_left(self.sentence_starts, end)]
        sentence = self._words_within(first, last, start, end)
        first, last = sentence
        if last - first > QUOTE_LIMIT:
            first = max(first, min((start + end - QUOTE_LIMIT) // 2, last - QUOTE_LIMIT))
            first, last = self._words_within(first, first + QUOTE_LIMIT, start, end)
        return first, last, (first, last) != sentence

    def _words_within(self, first: int, last: int, start: int, end: int) -> tuple[int, int]:
        """Shrink first:last to whole words, but never past start:end."""
        i, j = bisect_left(self.word_starts, first), bisect_right(self.word_ends, last) - 1
        if i > j:
            return start, end
        return min(self.word_starts[i], start), max(self.word_ends[j], end)
