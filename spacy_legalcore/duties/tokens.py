"""A Doc as the rules see it: a list of lower-case words and a string of their tags."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy
from spacy.attrs import IDX, ORTH, SENT_START, SPACY
from spacy.tokens import Doc, Span

from .lexicon import REDACTION_MARKS, UNIT_WORDS, classify, word_set
from .names import find_parties

# Full stops on both sides, so that looking a few words away needs no bounds check.
MARGIN = 32

# The words from a start to an end that become one, with its tag and text. The tag " " drops them.
_Join = tuple[int, int, str, str]

_DEFINITION = re.compile(r"\(d? [Np] \)")
_PAGE_NUMBER = re.compile(r"#(?:(?<=-#)-|(?<= #) )")
_FOOTER = re.compile(r":(?<=C:)[^:]{1,24},#")
_HYPHENS = re.compile(r"-(?<=[^- .,;:()]-)[^- .,;:()](?:-[^- .,;:()])*")
_BRACKETED = re.compile(r"\)(?<=[(.:;,&][NCd#]\))")
_NUMBERED = re.compile(r"[.:;h](?:(?<=;)&)?(?=(#\.?|[NC]))")
_LIST_MARK = re.compile(r"([a-z])\1?|[ivx]{1,5}|\d{1,2}")
_NUMBER_MARK = re.compile(r"\d{1,2}(?:\.\d{1,2})*|[a-z]\.")
_REFERENCE = re.compile(r"(?:sub-?)?(?:section|clause|paragraph|article|item)s?")
_ADVERB_PAIR = re.compile(r"&(?<=[Mn,Ctab]a&)(?=a)")
_SHORT_BRACKETS = re.compile(r"\([^()]{1,12}\)")
_CONDITION_NOUNS = word_set("event case extent condition")
_BEFORE_CONDITION_NOUNS = word_set("the in on no any")
_AS_THE_CASE_MAY_BE = ["as", "the", "case", "may", "be"]
_CONDITION_WORD = re.compile("i")
_PROVISO_WORDS = word_set("that however further always ,")
# "(but no later than ...)" belongs to its sentence.
_TIMED_ASIDE = re.compile(r"\(&?(?:pdi)?[dn]?L[^MB]*")
_ASIDE = re.compile(r"\((?:[^()]|\([^()]{0,60}\)){0,120}+\)")
_RUNS_ON = numpy.isin(numpy.arange(128), list(b".:;,&Mt"))
_CACHE_SIZE = 100_000

# A word's hash is the same in every vocabulary.
_known: dict[int, tuple[str, str]] = {}


class Tokens:
    """A hyphenated word, a list mark such as "(a)" and a party's name are one word each.

    Word `i` covers the tokens `starts[i]:ends[i]`. Bracketed asides come after the rest.
    """

    def __init__(self, doc: Doc, headings: Iterable[Span] = ()) -> None:
        table = doc.to_array([ORTH, SPACY, SENT_START, IDX]).reshape(-1, 4)
        orths, self._spaces, sent_starts, self._offsets = table.T
        distinct, which = numpy.unique(orths, return_inverse=True)
        texts, tags = zip(*_look_up(doc, distinct.tolist()), (".", "."), strict=True)
        margin = numpy.full(MARGIN, len(distinct))
        which = numpy.concatenate([margin, which, margin])
        self._texts = numpy.array(texts, dtype=object)[which]
        self._codes = _encode("".join(tags))[which]
        self.starts = numpy.arange(-MARGIN, len(doc) + MARGIN)
        self.ends = self.starts + 1
        self._read_arrays()
        self._codes[numpy.isin(which, which[self._defined_names()])] = ord("C")
        for first, last in self.find_tokens(headings).T.tolist():
            heading = self._codes[first + MARGIN : last + MARGIN + 1]
            heading[heading != ord(" ")] = ord("h")
        self._read_arrays()
        self._apply([*self._page_numbers(), *self._footers(), *self._compounds()])
        self._apply([*self._bracketed_marks(), *self._numbered_marks()])
        self._end_sentences(numpy.flatnonzero(sent_starts == 1))
        self._apply(list(self._bracketed_amounts()))
        self._move_asides()
        self._apply([*self._parties(), *self._adverb_pairs(), *self._false_conditions()])

    def find_tokens(self, spans: Iterable[Span]) -> numpy.ndarray:
        """The first token of each span, and the last. Only characters outlast retokenising."""
        chars = [char for span in spans for char in (span.start_char, max(span.end_char - 1, 0))]
        offsets = numpy.array(chars, dtype=numpy.uint64).reshape(-1, 2).T
        return numpy.searchsorted(self._offsets, offsets, side="right") - 1

    def find_words(self, tokens: numpy.ndarray) -> numpy.ndarray:
        """The word that holds each token, or a full stop of the margin if none does."""
        order = numpy.argsort(self.ends, kind="stable")
        found = order[numpy.searchsorted(self.ends[order], tokens, side="right")]
        return numpy.where(self.starts[found] <= tokens, found, MARGIN - 1)

    def _read_arrays(self) -> None:
        self.texts: list[str] = self._texts.tolist()
        self.tags = self._codes.tobytes().decode("ascii")

    def _select(self, order: numpy.ndarray) -> None:
        self._texts, self._codes = self._texts[order], self._codes[order]
        self.starts, self.ends = self.starts[order], self.ends[order]
        self._read_arrays()

    def _apply(self, joins: list[_Join], appended: Sequence[int] = ()) -> None:
        inside = numpy.zeros(len(self.starts) + 1, dtype=numpy.int32)
        if joins:
            starts, ends, tags, texts = zip(*joins, strict=True)
            first, after = numpy.array(starts), numpy.array(ends)
            self._codes[first] = _encode("".join(tags))
            self._texts[first] = texts
            self.ends[first] = self.ends[after - 1]
            numpy.add.at(inside, first + 1, 1)
            numpy.add.at(inside, after, -1)
        kept = numpy.flatnonzero((inside.cumsum()[:-1] == 0) & (self._codes != ord(" ")))
        self._select(numpy.concatenate([kept, numpy.array(appended, dtype=int)]))

    def _defined_names(self) -> list[int]:
        """A word in quotation marks and brackets is a name, even if it is "acme" or "About"."""
        found = (match.end() - 3 for match in _DEFINITION.finditer(self.tags))
        return [i for i in found if self.texts[i - 1] in ('"', "“")]

    def _page_numbers(self) -> Iterator[_Join]:
        texts = self.texts
        for match in _PAGE_NUMBER.finditer(self.tags):
            i = match.start()
            stands_alone = "\n\n" in texts[i - 1] and "\n" in texts[i + 1]
            if stands_alone or (match[0] == "#-" and self._spaces[i - MARGIN - 2]):
                yield i - 1, i + 2, " ", ""

    def _footers(self) -> Iterator[_Join]:
        """A filing's "Source: ACME INC, 10-K, 3/1/2020" may stand in the middle of a sentence."""
        for match in _FOOTER.finditer(self.tags):
            start, end = match.start() - 1, match.end()
            if self.texts[start] == "source" and self.texts[end - 1].count("/") == 2:
                yield start, end, " ", ""

    def _compounds(self) -> Iterator[_Join]:
        spaces = self._spaces.tolist()
        for match in _HYPHENS.finditer(self.tags):
            start, end = match.start() - 1, match.end()
            tags = self.tags[start:end]
            is_period = tags[0] == "#" and self.texts[end - 1] in UNIT_WORDS
            end -= 2 * is_period  # "30-day" is read like "30 day".
            tags = tags[: end - start]
            if "h" in tags or any(spaces[start - MARGIN : end - MARGIN - 1]):
                continue
            text = "".join(self.texts[start:end])
            if "/" not in text or text == "and/or":
                tag = "C" if "C" in tags else classify(text)[1]
                if tag in "#N":
                    tag = "N" if tags.strip("#-") else "#"
                yield start, end, tag, text
            elif tags[0] in "Vv":
                yield start + 1, start + 2, "&", "or"  # "sell/lease"
            if is_period:
                yield end, end + 1, " ", ""

    def _bracketed_marks(self) -> Iterator[_Join]:
        texts, tags = self.texts, self.tags
        cited_until = 0
        for match in _BRACKETED.finditer(tags):
            end = match.end()
            start, mark = end - 2 - (tags[end - 3] == "("), texts[end - 2]
            is_amount = tags[end - 2] == "#" and (
                tags[start - 1] == "#" or texts[end] in UNIT_WORDS
            )
            if is_amount or not _LIST_MARK.fullmatch(mark):
                continue
            is_cited = start - cited_until < 2 and tags[start - 1] != "."
            if is_cited or self._is_glued(start) or _REFERENCE.fullmatch(texts[start - 1]):
                cited_until = end
                yield start, end, "N", f"({mark})"
            else:
                yield start, end, "E", mark

    def _is_glued(self, i: int) -> bool:
        """Whether the bracket at `i` is part of a citation such as 3.2(b)."""
        token = self.starts[i]
        is_after_word = self.tags[i - 1] not in ".:;,)&h" and self.ends[i - 1] == token
        return is_after_word and not self._spaces[token - 1]

    def _numbered_marks(self) -> Iterator[_Join]:
        for match in _NUMBERED.finditer(self.tags):
            start, end = match.span(1)
            mark = self.texts[start]
            is_dotted = end - start == 2 or "." in mark
            if is_dotted and self.tags[end] != ")" and _NUMBER_MARK.fullmatch(mark):
                yield start, end, "E", mark.rstrip(".") + "."

    def _end_sentences(self, first_tokens: numpy.ndarray) -> None:
        """Put a full stop after a sentence that has none, unless it leads into the next."""
        opening = numpy.searchsorted(self.starts, first_tokens)
        opening = opening[~_RUNS_ON[self._codes[opening - 1]]]
        self._select(numpy.insert(numpy.arange(len(self.starts)), opening, 0))

    def _bracketed_amounts(self) -> Iterator[_Join]:
        """The figure in "thirty (30)" is a number, and so is a redaction."""
        for match in _SHORT_BRACKETS.finditer(self.tags):
            start, end = match.span()
            inside = self.texts[start + 1 : end - 1]
            if inside[0] == "redacted" or not "".join(inside).strip(REDACTION_MARKS):
                yield start, end, "#", "*"
            elif match[0] == "(#)":
                yield start, end, "#", inside[0]

    def _move_asides(self) -> None:
        """Move what is in brackets to the end, so that it parts no subject from its verb."""
        joins: list[_Join] = []
        asides: list[int] = []
        for match in _ASIDE.finditer(self.tags):
            start, end = match.span()
            inside = self.texts[start + 1 : end - 1]
            if match[0] == "(#)":  # "([***])"
                joins.append((start, end, "#", inside[0]))
            elif _TIMED_ASIDE.fullmatch(match[0]) and ("within" in inside or "later" in inside):
                joins += [(start, start + 1, ",", ","), (end - 1, end, ",", ",")]
            else:
                joins.append((start, end, " ", ""))
                asides += [*range(start + 1, end - 1), 0]
        self._apply(joins, asides + [0] * MARGIN)

    def _false_conditions(self) -> Iterator[_Join]:
        """Retag the words that open no condition in "as provided" and "such event"."""
        texts, tags = self.texts, self.tags
        for match in _CONDITION_WORD.finditer(tags):
            i = match.start()
            if texts[i + 1] == "may" and texts[i - 2 : i + 3] == _AS_THE_CASE_MAY_BE:
                yield i - 2, i + 3, "a", "accordingly"
            elif texts[i] == "provided":
                is_participle = tags[i - 1] in "bBpHa" and texts[i - 1] != "only"
                is_proviso = texts[i + 1] in _PROVISO_WORDS and not is_participle
                if not is_proviso and not (tags[i - 1] in ",;&." and tags[i + 1] in "CdoEi"):
                    yield i, i + 1, "P", "provided"
            elif texts[i] in _CONDITION_NOUNS and texts[i - 1] not in _BEFORE_CONDITION_NOUNS:
                yield i, i + 1, "N", texts[i]

    def _adverb_pairs(self) -> Iterator[_Join]:
        """The "or" of "directly or indirectly" joins no verbs."""
        for match in _ADVERB_PAIR.finditer(self.tags):
            if self.texts[match.start() - 1].endswith("ly"):
                yield match.start(), match.end(), "a", "or"

    def _parties(self) -> Iterator[_Join]:
        texts, reached = self.texts, 0
        for start, end in find_parties(texts, self.tags):
            if start < reached:
                continue
            reached = end
            yield start, end, "X", " ".join(texts[start:end])
            if texts[start - 1] == "the":
                yield start - 1, start, " ", ""
            if texts[end] in ("each", "both") and self.tags[end + 1] in "MVva":
                yield end, end + 1, "a", texts[end]


def _look_up(doc: Doc, orths: list[int]) -> list[tuple[str, str]]:
    # Another thread may empty the cache at any moment, so each entry is read just once.
    if len(_known) > _CACHE_SIZE:
        _known.clear()
    strings = doc.vocab.strings
    return [_known.get(orth) or _known.setdefault(orth, classify(strings[orth])) for orth in orths]


def _encode(tags: str) -> numpy.ndarray:
    return numpy.frombuffer(tags.encode("ascii"), dtype=numpy.uint8)
