"""Everything in flat text that looks like a section's number, with the evidence that it is one."""

import re
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

from ..numerals import ROMAN, TENS, cardinal
from .sentences import PAGE_FURNITURE
from .titles import find_title


class Kind(Enum):
    ATTACHMENT = auto()  # Exhibit A
    DIVISION = auto()  # ARTICLE IV
    NUMBER = auto()  # 3., 3.2, Section 3.2
    ITEM = auto()  # (b), iv., A.


class Place(IntEnum):
    """What stands before a marker."""

    PROSE = 0
    UNCLEAR = 1  # a heading, a name or a figure
    CLAUSE = 2  # a semicolon or colon
    SENTENCE = 3
    PARAGRAPH = 4


@dataclass(slots=True, eq=False)
class Marker:
    kind: Kind
    start: int
    end: int
    """Where the heading or the text begins."""
    name: str
    """The number as it is cited."""
    style: str
    """What its siblings share: a keyword, or the punctuation around the number."""
    number: tuple[int, ...]
    place: Place
    evidence: float = 0.0


_SPELLED = {cardinal(value): value for value in range(1, 21)}
_SPELLED_NUMBERS = " ".join(_SPELLED)


def _keywords(words: str) -> str:
    return "|".join(f"{word.title()}|{word.upper()}" for word in words.split())


_ATTACHMENTS = _keywords("exhibit schedule annex annexure appendix attachment addendum")
_DIVISIONS = _keywords("article section clause part chapter")
_DIGITS = r"\d{1,3}+(?>(?:\.\d{1,3}+){0,5})"
# 2.B, II.1 and A.3.01. What follows tells "2.A Notices" from "2.A notice is due".
_MIXED = (
    r"(?:\d{1,2}\.[A-Za-z]|(?:[IVX]{1,6}|[A-Z])\.\d{1,3}+)(?>(?:\.\d{1,3}+){0,3})"
    r"""(?=[.:]?[ \n](?:- )?[A-Z"(\[])"""
)
_MARKER = re.compile(
    r'[ \n:;.\["]'
    r"""(?=[\d(§]|[A-Za-z][.)]|[ivxIVX]{2}|[ACEPS][a-zA-Z]{3,9}+ ["\dA-Z])(?:"""
    rf"(?P<attachment>{_ATTACHMENTS})"
    rf' "?(?P<id>(?:[IVX]{{1,5}}|(?P<letter>[A-Z])(?P=letter)?|{_keywords(_SPELLED_NUMBERS)}'
    r"|\d{1,2}[A-Za-z]?)(?:[.-]\d{1,2}[A-Za-z]?){0,2}(?:\([a-z]\))?)"
    r'"?(?![\w(]|\.\d)[.:]?'
    rf"|(?:(?P<keyword>{_DIVISIONS}|§) ?)"
    rf"(?P<cited>{_MIXED}|{_DIGITS}|[IVXL]{{1,7}}\b|[A-H]\b|(?ai:{'|'.join(_SPELLED)})\b)"
    r"(?:[.:]| \.)?"
    rf"|(?P<mixed>{_MIXED})[.:]?"
    rf"|(?P<digits>{_DIGITS})(?P<stop>\.\.?|\)| \.(?= )|(?<=\.\d)|(?<=\.\d\d)|(?![ \n][a-z\d]))"
    r"|\((?P<bracketed>[a-z]{1,6}|[A-Z]{1,5}|\d{1,3})\)\.?"
    r"|(?P<letters>[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})(?P<close>[.)])(?![A-Za-z]\.)"
    r""")(?=(?P<gap>[ \n]?[-:]{1,2}[ \n]?(?=[A-Z"])|[ \n]|(?=[A-Z"(\[])|(?<=[.)])(?=[a-z])|\Z))"""
)
_CITING_WORD = re.compile(
    r"(?i:(?:sub-?)?(?:sections?|clauses?|paragraphs?)|articles?|items?|exhibits?|schedules?|annex"
    r"|appendix|attachment|parts?|chapter|rule|regulation|form|phase|version|table|figure|tier|level"
    r"|suite|page|nos?\.|secs?\.|art\.|§+|\$|#|january|february|march|april|june|july|august"
    r"|september|october|november|december)|May"
)
_LINKING_WORD = re.compile(
    r"(?i:this|in|of|under|to|and|or|with|by|see|per|through|the|that|on|as|at|from|than|said)"
)
_SPELLED_AMOUNT = re.compile(
    rf"(?i:(?:[a-z]+-)?(?:{'|'.join(_SPELLED)}|{'|'.join(TENS)}|zero"
    r"|first|second|third|hundred))"
)
_CITED_BEFORE = re.compile(
    r"(?:\d|[ \d)]\([a-zA-Z]{1,4}\))(?:,|,? (?:and|or|and/or|through|to|-)) \Z"
)
_CITED_AFTER = re.compile(
    r"(?:above|below|here(?:of|in|to|under)|thereof|through|of (?:this|the (?:Agreement|Act)))\b"
    r"|(?:and|or|and/or|to|-) \(\w{1,4}\)"
)
# Filings repeat on every page that omitted text "(i) is not material and (ii) would" do harm.
_REDACTION_NOTICE = re.compile(r"(?i:(?:is )?not material,? and \(ii\))")
_UNIT = re.compile(
    r"(?:percent|per cent|million|billion|times|(?:business |calendar )?days?|months?|years?|hours?"
    r"|above|below|here(?:of|in|to)|of (?:the|this)|attached)\b|%"
)
_PROSE_AFTER_NUMBER = re.compile(
    r"(?i:shall|will|is|are|and|or|hereof|of th(?:e|is)|percent)\b(?!\.)"
)
_BRACKETED_TITLE = re.compile(r"""\("?[A-Z][A-Za-z]{3}""")
_TRAILING_FURNITURE = re.compile(rf"""[.:;)"\n](?!\d)[ \n]?(?:{PAGE_FURNITURE}[ \n]){{1,2}}\Z""")
_PLACE_EVIDENCE = {
    Place.PROSE: -2.5,
    Place.UNCLEAR: -0.5,
    Place.CLAUSE: 1.0,
    Place.SENTENCE: 1.0,
    Place.PARAGRAPH: 1.5,
}


def find_markers(text: str) -> list[Marker]:
    markers: list[Marker] = []
    # A larger number is an amount or an address, unless the contract counts up to it.
    reach = 99
    # The pattern takes the character before a marker, so its offsets run one ahead of the text's.
    for match in _MARKER.finditer("\n" + text):
        marker = _read_marker(text, match, markers[-1] if markers else None)
        top = marker.number[0] if marker and marker.number else 0
        if marker is not None and top <= reach:
            markers.append(marker)
            reach = max(reach, top + 1)
    for i, marker in enumerate(markers):
        if marker.kind is not Kind.ITEM or marker.style == "{}.":
            following = markers[i + 1] if i + 1 < len(markers) else None
            marker.evidence += _weigh(text, marker, following)
    return markers


def _read_marker(text: str, match: re.Match[str], previous: Marker | None) -> Marker | None:
    start, end = match.start(), match.end("gap") - 1
    lead = match[0][0]
    if lead == "." and not text[max(start - 3, 0) : start - 1].isalpha():
        return None
    words = text[max(start - 25, 0) : start].rstrip('["').split()
    before = words[-1] if words else ""
    if lead != "\n" and _CITING_WORD.fullmatch(before.lstrip("(")):
        return None
    place = _find_place(text, start, before)
    # "3.2 (a) The": the item begins wherever its section does.
    if previous and previous.end == start and previous.place >= Place.CLAUSE:
        place = max(place, Place.SENTENCE)
    if place is Place.UNCLEAR and _follows_title(text, start, previous, match):
        place = Place.SENTENCE
    if lead in '["':
        if place < Place.CLAUSE:
            return None
        start -= 1

    if name := match["bracketed"] or match["letters"]:
        style = "({})" if match["bracketed"] else "{}" + match["close"]
        if _is_cited_item(text, start, end, place, before, name, style):
            return None
        return Marker(Kind.ITEM, start, end, name, style, (), place)

    if place < Place.CLAUSE and (
        _LINKING_WORD.fullmatch(before) or _CITED_BEFORE.search(text, max(start - 16, 0), start)
    ):
        return None
    if match["stop"] not in (".", ")"):
        in_list = match["digits"] is not None and (
            place is Place.PARAGRAPH or place is Place.CLAUSE
        )
        if _UNIT.match(text, end) or (not in_list and _PROSE_AFTER_NUMBER.match(text, end)):
            return None
    if match["attachment"]:
        name = f"{match['attachment'].title()} {match['id']}"
        return Marker(Kind.ATTACHMENT, start, end, name, match["attachment"], (), place)
    if match["keyword"] and _is_cited_section(text, start, end, match["gap"], previous):
        return None
    if match["digits"] and text.startswith("Source: ", end):
        return None  # The page number above an EDGAR footer.
    return _read_number(text, match, start, end, place)


def _read_number(
    text: str, match: re.Match[str], start: int, end: int, place: Place
) -> Marker | None:
    name = match["cited"] or match["digits"] or match["mixed"]
    keyword = (match["keyword"] or "").lower()
    if name[0].isdigit() or "." in name:
        number = tuple(map(_level, name.split(".")))
    elif value := ROMAN.get(name.lower()) or _SPELLED.get(name.lower()):
        number = (value,)
        name = str(value) if name.lower() in _SPELLED else name
    elif len(name) == 1:
        number = (ord(name) - ord("A") + 1,)
    else:
        return None
    if name.partition(".")[2] == "0":
        number = number[:1]
        keyword = keyword or "{}.0"
    if number[0] == 0:
        return None
    kind = Kind.NUMBER
    if len(number) == 1 and (keyword in ("article", "part", "chapter") or not name.isdigit()):
        kind = Kind.DIVISION
    if keyword in ("part", "chapter"):
        name = f"{keyword.title()} {name}"
    style = keyword or "{}" + (match["stop"] or "").strip()[:1]
    marker = Marker(kind, start, end, name, style, number, place)
    if style == "{}" and len(number) == 1:
        # A bare figure is far more often a page number, an amount or an address.
        if place is Place.PROSE or not match["gap"] or not text[end : end + 1].isupper():
            return None
        marker.evidence = -2.5 if match["gap"] != "\n" else -5.2
    elif not match["gap"] and not text[end : end + 2].istitle():
        marker.evidence = -1.0
    elif match["keyword"] and match["keyword"].isupper() and place < Place.CLAUSE:
        marker.evidence = 1.0
    return marker


def _level(name: str) -> int:
    """The value of one part of a dotted number."""
    if name.isdigit():
        return int(name)
    is_roman = name.isupper() and name[0] in "IVX" and name.lower() in ROMAN
    return ROMAN[name.lower()] if is_roman else ord(name[0].upper()) - ord("A") + 1


def _find_place(text: str, start: int, before: str) -> Place:
    if not before or text[max(start - 2, 0) : start].rstrip('["').endswith("\n"):
        return Place.PARAGRAPH
    last = before.rstrip("\"')]")[-1:]
    if last in (".", "?", "!"):
        return Place.SENTENCE
    if last in (":", ";") or before.endswith(":-"):
        return Place.CLAUSE
    if before in ("and", "or", "and/or", "plus", "but"):
        return Place.CLAUSE if text.endswith(";", 0, start - len(before) - 2) else Place.PROSE
    if (last.isdigit() or last == "-") and _TRAILING_FURNITURE.search(
        text, max(start - 24, 0), start
    ):
        return Place.SENTENCE
    return Place.PROSE if before.islower() or last == "," else Place.UNCLEAR


def _follows_title(text: str, start: int, previous: Marker | None, match: re.Match[str]) -> bool:
    """Whether the marker is the "(a)" or the "1.1" of "1. DEFINITIONS (a)"."""
    return (
        previous is not None
        and previous.place >= Place.CLAUSE
        and (
            match["bracketed"] in ("a", "i", "A")
            or "." in (match["digits"] or match["cited"] or match["mixed"] or "")
        )
        and not _LINKING_WORD.fullmatch(text[max(start - 25, 0) : start].split()[-1])
        and find_title(text, previous.end, start - 1) == start - 1
    )


def _is_cited_section(text: str, start: int, end: int, gap: str, previous: Marker | None) -> bool:
    """Recognise "Section 3(a)", "Section 3 (Fees)" and an amendment's "2. Section 7"."""
    if previous and previous.end == start and previous.kind is Kind.NUMBER:
        return previous.style != "{}" and previous.place >= Place.CLAUSE
    return (not gap and text.startswith("(", end)) or _BRACKETED_TITLE.match(text, end) is not None


def _is_cited_item(
    text: str, start: int, end: int, place: Place, before: str, name: str, style: str
) -> bool:
    if _CITED_AFTER.match(text, end) or _REDACTION_NOTICE.match(text, end):
        return True
    if place >= Place.CLAUSE:
        return False
    if name.isdigit() and _SPELLED_AMOUNT.fullmatch(before):
        return True
    if style == "{}." and place is Place.PROSE and before not in ("and", "or"):
        return True
    cited = _CITED_BEFORE.search(text, max(start - 16, 0), start)
    return cited is not None and not cited[0][0].isdigit()


def _weigh(text: str, marker: Marker, following: Marker | None) -> float:
    evidence = _PLACE_EVIDENCE[marker.place]
    first = text[marker.end : marker.end + 1]
    if first.islower():
        return evidence - (1.0 if marker.style.startswith("{}") else 4.0)
    if not (first.isalpha() or first in "\"'[("):
        return evidence - (0.5 if following and following.start == marker.end else 2.0)
    limit = following.start - 1 if following and following.place > Place.PROSE else len(text)
    title_end = find_title(text, marker.end, limit)
    if title_end is None:
        is_bare = marker.style == "{}" and len(marker.number) == 1
        return evidence + (-1.0 if is_bare and marker.place < Place.PARAGRAPH else 0.5)
    return evidence + (2.0 if text[marker.end : title_end].isupper() else 1.5)
