"""Which line breaks end a paragraph, and which only wrap it."""

import re

from .titles import title_goes_on

# These read text in which "\r" is a lone line break, and "\n" ends a paragraph.
# Too short for a wrapped line, and either numbered or capitalised as a heading is.
_HEADING_LINE = re.compile(
    r"[\n\r](?=[^\n\r]{3,40}\r(?![a-z]))(?:\d{1,2}\.[\d.]* [A-Z][A-Za-z ,&'/-]*[A-Za-z]"
    r'|(?:(?<=\n)|(?<=[.:]\r)|(?<=\."\r))'
    r"(?:(?:[A-Z\d(&-][^\s,;]*+|of|and|the|to|for) ){0,6}[A-Z\d(][^\s,;]*+)(?=\r)"
)
_KEYWORD = r"(?i:section|article|clause|exhibit|schedule|annex|appendix)"
# A narrow wrap can part "SECTION" from its number, and then neither line is a heading.
_PARTED_NUMBER = re.compile(rf"(?<![^\n\r])({_KEYWORD})\r(?=\d|[IVX]+\b|[A-Z]\b)")
_NUMBER = (
    rf"(?:{_KEYWORD} [\dA-Z][\w.-]{{0,7}}|\d[\d.]{{0,11}}|[IVX]{{1,5}}\.|[A-Z]\.|\(\w{{1,4}}\))"
)
_NUMBERED_LINE = re.compile(rf"{_NUMBER}(?: (?P<title>.+))?")
_NUMBER_ABOVE = re.compile(rf"[\n\r]{_NUMBER}\Z")
_SHORT_OPENING = re.compile(r"\n[^\n\r]{1,25}\r(?P<next>.)")
_ENDS_IN_MID_SENTENCE = re.compile(r"[A-Za-z,] [A-Za-z]+,?\Z")
_WRAPPED = range(40, 260)
_FEWEST_RAGGED = 8


def find_heading_breaks(text: str) -> list[int]:
    """The lone line breaks around each line that is plainly a heading."""
    text = "\n" + _PARTED_NUMBER.sub(r"\1 ", text)
    # Text that was cut from HTML breaks its lines anywhere, often after a paragraph's first word.
    openings = _SHORT_OPENING.findall(text)
    is_ragged = sum(map(str.islower, openings)) >= max(_FEWEST_RAGGED, len(openings) / 5)
    breaks = []
    for line in _HEADING_LINE.finditer(text):
        start, end = line.span()
        if numbered := _NUMBERED_LINE.fullmatch(text, start + 1, end):
            title = numbered["title"]
        else:
            title = line[0][1:] if _NUMBER_ABOVE.search(text, max(start - 20, 0), start) else None
        if start:
            breaks.append(start - 1)
        is_closed = text[end - 1] in ".:" and not (numbered and not title)
        if is_closed or not (is_ragged or title and title_goes_on(title, text, end + 1)):
            breaks.append(end - 1)
    return breaks


def is_double_spaced(source: str) -> bool:
    """Whether nearly every line is short and has a blank one below it, even in mid-sentence."""
    lines = [line.strip() for line in source.split("\n")]
    count = sum(map(bool, lines))
    others = cuts = 0
    for line, second, third in zip(lines, lines[1:], [*lines[2:], ""], strict=False):
        if len(line) >= _WRAPPED.stop:
            others += len(line) // _WRAPPED.start
        elif line and second:
            others += 1
        elif third and len(line) in _WRAPPED and _ENDS_IN_MID_SENTENCE.search(line[-40:]):
            cuts += third[0].islower() or (line.isupper() and third[:2].isalpha())
    return 10 * others < count < 25 * cuts
