"""A Doc as the rules see it: a list of lower-case words and a string of their tags."""

import re
from collections.abc import Iterable

import numpy
from spacy.attrs import ORTH, SENT_START, SPACY
from spacy.tokens import Doc

from .lexicon import classify
from .names import find_parties

# Full stops on both sides, so that looking a few words away needs no bounds check.
MARGIN = 16

_COMPOUND = re.compile(r"[^- .,;:()](?:-[^- .,;:()])+")
_DEFINITION = re.compile(r"\(d? [Np] \)")
_PAGE_NUMBER = re.compile(r"-#-| # ")
_BRACKETED = re.compile(r"\([NCd#]\)|(?<=[.:;,&])[NCd#]\)")
_NUMBERED = re.compile(r"(?<=[.:;h])(?:#\.?|[NC])|(?<=[;,]&)#\.")
_LIST_MARK = re.compile(r"([a-z])\1?|[ivx]{1,5}|\d{1,2}")
_NUMBER_MARK = re.compile(r"\d{1,2}(?:\.\d{1,2})*|[a-z]\.")
_REFERENCE = re.compile(r"(?:sub-?)?(?:section|clause|paragraph|article|item)s?")
_ASIDE = re.compile(r"\((?:[^()]|\([^()]{0,60}\)){0,120}+\)")
_RUNS_ON = list(b".:;,&Mt")
REDACTION_MARKS = "*_x●•…."
_ALWAYS_NAMES = ("party", "parties", "you", "we")


class Words:
    """A hyphenated word, a list mark such as "(a)" and a party's name are one word each.

    Word `i` covers the tokens `starts[i]:ends[i]`.
    """

    def __init__(self, doc: Doc, headings: Iterable[tuple[int, int]] = ()) -> None:
        orths, spaces, sent_starts = doc.to_array([ORTH, SPACY, SENT_START]).T
        distinct, inverse = numpy.unique(orths, return_inverse=True)
        strings = doc.vocab.strings
        entries = [classify(strings[orth]) for orth in distinct.tolist()]
        texts = numpy.array([word for word, _ in entries], dtype=object)
        codes = [ord("C" if word in _ALWAYS_NAMES else tag) for word, tag in entries]
        self._texts = numpy.pad(texts[inverse], MARGIN, constant_values=".")
        self._codes = numpy.pad(
            numpy.array(codes, numpy.uint8)[inverse], MARGIN, constant_values=ord(".")
        )
        self.starts = numpy.arange(-MARGIN, len(doc) + MARGIN)
        self.ends = self.starts + 1
        self._keep = self._codes != ord(" ")
        for start, end in headings:
            self._codes[start + MARGIN : end + MARGIN] = ord("h")
        self._mark_defined_names(orths)
        self._join_compounds(spaces)
        self._join_list_marks(spaces)
        self._end_sentences(numpy.flatnonzero(sent_starts == 1))
        self._move_asides()
        self._join_parties()

    def at_tokens(self, tokens: list[int]) -> list[int]:
        """For each token, the word that holds it, or else the next word."""
        real = numpy.flatnonzero(self.ends > self.starts)
        order = real[numpy.argsort(self.ends[real], kind="stable")]
        return order[numpy.searchsorted(self.ends[order], tokens, side="right")].tolist()

    def _join(self, start: int, end: int, tag: str, text: str) -> None:
        self._keep[start + 1 : end] = False
        self._codes[start] = ord(tag)
        self._texts[start] = text
        self.ends[start] = self.ends[end - 1]

    def _compact(self) -> None:
        self._select(self._keep)

    def _select(self, keep: numpy.ndarray) -> None:
        self._texts, self._codes = self._texts[keep], self._codes[keep]
        self.starts, self.ends = self.starts[keep], self.ends[keep]
        self._keep = numpy.ones(len(self.starts), dtype=bool)
        self.texts: list[str] = self._texts.tolist()
        self.tags = self._codes.tobytes().decode("ascii")

    def _mark_defined_names(self, orths: numpy.ndarray) -> None:
        """A word in quotation marks and brackets is a name, even if it is "acme" or "About"."""
        for match in _DEFINITION.finditer(self._codes.tobytes().decode("ascii")):
            i = match.end() - 3
            if self._texts[i - 1] in ('"', "“"):
                self._codes[MARGIN:-MARGIN][orths == orths[i - MARGIN]] = ord("C")

    def _join_compounds(self, spaces: numpy.ndarray) -> None:
        tags = self._codes.tobytes().decode("ascii")
        for match in _PAGE_NUMBER.finditer(tags):
            start, end = match.span()
            stands_alone = "\n\n" in self._texts[start] and "\n" in self._texts[end - 1]
            if stands_alone or (match[0] == "-#-" and spaces[start - MARGIN - 1]):
                self._keep[start:end] = False
        for match in _COMPOUND.finditer(tags):
            start, end = match.span()
            if "h" in match[0] or spaces[start - MARGIN : end - MARGIN - 1].any():
                continue
            text = "".join(self._texts[start:end])
            if "/" in text and text != "and/or":
                if match[0][0] in "Vv":
                    self._join(start + 1, start + 2, "&", "or")  # "sell/lease"
                continue
            tag = classify(text)[1]
            if "C" in match[0]:
                tag = "C"
            elif tag in "#N":
                tag = "#" if set(match[0]) == {"#", "-"} else "N"
            self._join(start, end, tag, text)
        self._compact()

    def _join_list_marks(self, spaces: numpy.ndarray) -> None:
        texts, tags = self.texts, self.tags
        cited_until = 0
        for match in _BRACKETED.finditer(tags):
            start, end = match.span()
            mark = texts[end - 2]
            if not _LIST_MARK.fullmatch(mark):
                continue
            if tags[start - 1] == "#" and tags[end - 2] == "#":
                continue  # "thirty (30)"
            glued = tags[start - 1] not in ".:;,)" and not spaces[self.ends[start - 1] - 1]
            glued = glued and self.ends[start - 1] == self.starts[start]
            follows_citation = start - cited_until < 2 and tags[start - 1] != "."
            if glued or follows_citation or _REFERENCE.fullmatch(texts[start - 1]):
                cited_until = end
                self._join(start, end, "N", f"({mark})")
            else:
                self._join(start, end, "E", mark)
        for match in _NUMBERED.finditer(tags):
            start, end = match.span()
            dotted = end - start == 2 or "." in texts[start]
            if dotted and self._keep[start] and _NUMBER_MARK.fullmatch(texts[start]):
                self._join(start, end, "E", texts[start].rstrip(".") + ".")
        self._compact()

    def _end_sentences(self, first_tokens: numpy.ndarray) -> None:
        """Put a full stop after a sentence that has none, unless it leads into the next."""
        opening = numpy.searchsorted(self.starts, first_tokens)
        opening = opening[~numpy.isin(self._codes[opening - 1], _RUNS_ON)]
        order = numpy.insert(numpy.arange(len(self.starts)), opening, 0)
        self._texts, self._codes = self._texts[order], self._codes[order]
        self.starts, self.ends = self.starts[order], self.ends[order]
        self._keep = numpy.ones(len(order), dtype=bool)
        self.tags = self._codes.tobytes().decode("ascii")

    def _move_asides(self) -> None:
        """Move what is in brackets to the end, so that it parts no subject from its verb."""
        asides: list[int] = []
        for match in _ASIDE.finditer(self.tags):
            start, end = match.span()
            inside = self._texts[start + 1 : end - 1]
            if match[0] == "(#)":
                self._join(start, end, "#", inside[0])
            elif 0 < len(inside) < 6 and not "".join(inside).strip(REDACTION_MARKS):
                self._join(start, end, "#", "*")
            else:
                self._keep[start:end] = False
                asides += [*range(start + 1, end - 1), 0]
        kept = numpy.flatnonzero(self._keep)
        self._select(numpy.concatenate([kept, numpy.array(asides + [0] * MARGIN, dtype=int)]))

    def _join_parties(self) -> None:
        texts = self.texts
        for start, end in find_parties(texts, self.tags):
            if self._keep[start]:
                self._join(start, end, "X", " ".join(texts[start:end]))
                self._keep[start - 1] &= texts[start - 1] != "the"
                if texts[end] in ("each", "both") and self.tags[end + 1] in "MVva":
                    self._codes[end] = ord("a")
        self._compact()
