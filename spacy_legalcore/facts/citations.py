"""Read citations such as "Sections 3.1(a) and (b) of Exhibit A", without looking them up."""

import re
from typing import NamedTuple

from ..quantities.numbers import NUMBER_WORDS
from .text import ATTACHMENTS, ContractText, Extent

KEYWORDS = f"(?:sub-? ?)?(?:section|clause|paragraph)|article|recital|{ATTACHMENTS}|appendice"
_KEYWORD = re.compile(
    rf"(?<![\w-])(?:(?P<word>{KEYWORDS}|(?-i:Part))(?P<plural>e?s|\(s\))?\b"
    r"|(?P<short>sec|art|para|cl)(?P<shorts>s)?\.(?= ?\d)|§(?P<signs>§)?)",
    re.IGNORECASE,
)
_FULL_FORMS = {
    "appendice": "appendix",
    "sec": "section",
    "art": "article",
    "para": "paragraph",
    "cl": "clause",
}
_ITEM = r"\((?:[a-zA-Z]{1,2}|[ivxIVX]{1,6}|\d\d?)\)"
_NUMBER = (
    r"(?:\d{1,5}[A-Za-z]?|[IVXL]{1,7}|[A-Z]{1,2}\d{0,2})(?:[.-](?:\d{1,4}[A-Za-z]?|[A-Z]|[a-z]))*"
    r"(?![\w%]|,\d{3}|/\d|'\w)"
)
_PLACE = re.compile(
    r'(?:\s?(?:No\. ?|#))?\s?"?'
    rf"(?P<place>(?:{_NUMBER}|(?=[A-Z])(?i:{NUMBER_WORDS}))(?:[. ]?{_ITEM}){{0,5}}"
    rf"|{_ITEM}(?: ?{_ITEM}){{0,4}})(?:(?<!\")\"(?=[\s,.;)]))?"
)
_CAPTION = (
    r'(?: ?[(\[]"?(?:[A-Z]|[a-z]+ )(?:[^()\[\]\n]|\[\**\]){2,120}[)\]]|,? "[A-Z][^"\n]{2,60}")?'
)
_JOINER = re.compile(
    rf"{_CAPTION}(?:(?P<range>\s(?:to|through|thru)(?: and including)?\s| ?- ?)"
    r"|,?\s(?i:and/or|and|or|&)\s|,\s?)"
)
_MEASURE = re.compile(r"\s?(?:\(\d+\) )?(?i:%|percent|(?:business |calendar )?(?:day|month|year))")
_TAIL = re.compile(rf"{_CAPTION}(?:,? \(?(?:inclusive|respectively|et seq\.?)\)?,?)?")
_HEADS_NOTHING = re.compile(r"\s?[,;)]|\.?\s\(?(?!of \d)[a-z]| (?:OF|AND|OR|SHALL|WILL)\b| \([A-Z]")
_IN_SENTENCE = re.compile(
    r"(?:\b[a-z]+,?|[,(\[&/]|\b(?:This|See|In|Under|Code|Act|[A-Z]\.[A-Z]\.|USC|CFR|THIS|IN|OF|TO"
    r"|UNDER|AND|OR|WITH|BY|ON)) ?\"?$"
)
_COUNT = re.compile(r"\d+ (?:[a-z]{3,}s\b|[A-Z]{3}|pipe|steel)")
_FOOTER = re.compile(r" (?:to|TO) [^.,;\]\n]{1,80}(?:\]|(?i:agreement|contract)(?:\n|$))")
_MAX_ITEMS = 60


class Place(NamedTuple):
    """One thing that a citation names. A range has a `last`, and "this Section" no `number`."""

    extent: Extent
    number: str
    last: str = ""


class Citation(NamedTuple):
    """A keyword and the places that follow it. `end` is where words such as "hereof" may start."""

    keyword: str
    places: list[Place]
    end: int
    is_this: bool

    @property
    def start(self) -> int:
        return self.places[0].extent.start

    @property
    def is_attachment(self) -> bool:
        return re.fullmatch(ATTACHMENTS, self.keyword) is not None


def find_citations(contract: ContractText) -> tuple[list[Citation], list[Citation]]:
    """The citations in order, and apart from them the headings that open no section."""
    text = contract.text
    section_starts = {section.start for section in contract.sections}
    citations: list[Citation] = []
    headings: list[Citation] = []
    reached = 0
    for match in _KEYWORD.finditer(text):
        start = match.start()
        if start < reached or start in section_starts:
            continue
        keyword = re.sub(r"[- ]", "", match["word"] or match["short"] or "section").lower()
        keyword = _FULL_FORMS.get(keyword, keyword)
        is_this = contract.before(start, 5).lower() == "this "
        places = _read_places(text, match)
        if places:
            reached = places[-1].extent.end
            tail = _TAIL.match(text, reached)
            found = headings if _is_heading(contract, start, reached) else citations
            found.append(Citation(keyword, places, tail.end() if tail else reached, is_this))
        elif is_this and not match["plural"]:
            place = Place(Extent(start - len("this "), match.end()), "")
            citations.append(Citation(keyword, [place], match.end(), True))
    return citations, headings


def _read_places(text: str, keyword: re.Match[str]) -> list[Place]:
    match = _PLACE.match(text, keyword.end())
    if not match or _MEASURE.match(text, match.end()):
        return []
    # "shall schedule 3 visits", "schedule 40 pipe" and, in capitals, "THIS SECTION IS".
    is_verb = keyword[0] in ("schedule", "exhibit") and _COUNT.match(text, match.start("place"))
    if is_verb or match["place"] in ("IS", "OR", "OF", "TO", "IN", "AS", "BY", "AT", "ON", "BE"):
        return []
    places = [Place(Extent(keyword.start(), match.end()), match["place"])]
    is_plural = bool(keyword["plural"] or keyword["shorts"] or keyword["signs"])
    while len(places) < _MAX_ITEMS and (joiner := _JOINER.match(text, places[-1].extent.end)):
        previous = places[-1]
        following = joiner.end()
        if joiner["range"] and (again := _KEYWORD.match(text, following)):
            is_same = (again["word"] or "").lower() == (keyword["word"] or "").lower()
            following = again.end() if is_same else following
        match = _PLACE.match(text, following)
        number = match and _continue(previous.last or previous.number, match["place"], is_plural)
        if not match or not number or _MEASURE.match(text, match.end()):
            break
        is_loose = not is_plural and number[0].isalpha() and joiner[0].rstrip().endswith(",")
        if is_loose and not _JOINER.match(text, match.end()):  # "Exhibit A, B. Smith shall"
            break
        if joiner["range"]:
            places[-1] = Place(Extent(previous.extent.start, match.end()), previous.number, number)
        else:
            places.append(Place(Extent(match.start("place"), match.end()), number))
    first = places[0]
    if is_plural and (ends := re.fullmatch(r"([\d.]+)-([\d.]+)|([A-Z])-([A-Z])", first.number)):
        places[0] = Place(first.extent, *filter(None, ends.groups()))
    return places


def _continue(previous: str, number: str, is_plural: bool) -> str | None:
    """The full number of the next place in a list, if it is of the same sort as the last."""
    if number[0] == "(":
        items = re.findall(_ITEM, previous)
        # In "under Section 3(c), and (ii) the ...", the (ii) belongs to the sentence.
        for item in reversed(items):
            if _follows(item[1:-1], number[1:].partition(")")[0]):
                return previous[: previous.rindex(item)] + number
        return None
    if previous[0].isdigit() != number[0].isdigit() or previous[0] == "(":
        return None
    return number if is_plural or ("." in previous) == ("." in number) else None


def _follows(earlier: str, later: str) -> bool:
    def sort(item: str) -> tuple[bool, bool, bool]:
        return item.isdigit(), item.isupper(), not item.lower().strip("ivx")

    if sort(earlier) != sort(later):
        return earlier + later in ("hi", "ij", "HI", "IJ")
    return later.lower() != "i" if sort(later)[2] else (len(later), later) > (len(earlier), earlier)


def _is_heading(contract: ContractText, start: int, end: int) -> bool:
    if contract.before(start, 1) in "[\n" and _FOOTER.match(contract.text, end):
        return True  # "[Exhibit A to Supply Agreement]"
    if _IN_SENTENCE.search(contract.before(start, 24)):
        return False
    return not _HEADS_NOTHING.match(contract.text, end)
