"""A text file with its page breaks turned into spaces, so that every word keeps its offset."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from .furniture import find_furniture, is_bare_page_number, is_marked_page_number
from .paragraphs import continues_on_next_page, ends_clause

_EDGAR_MARKUP = re.compile(
    r"</?(?:DOCUMENT|TEXT|TABLE|CAPTION|FN|S|C)>"
    r"|^<(?:TYPE|SEQUENCE|FILENAME|DESCRIPTION)>[^\r\n]*",
    re.MULTILINE,
)
_PAGE_END = re.compile(
    r"\f|(?i:</?page>)(?:[ \t]{1,20}\d{1,4}(?=[ \t]{0,80}[\r\n]))?"
    # The footer of a filing that was printed from EDGAR Online.
    r"|(?P<source>^Source: [^\r\n]{1,120}, \d\d?/\d\d?/\d{4}(?=[ \t]*(?:[\r\n]|\Z)))",
    re.MULTILINE,
)
_LINE = re.compile(r"\f|[^\s](?:[^\r\n\f]*[^\s])?")
_LINE_END = re.compile(r"\r\n|[\r\n]")
_RULE = re.compile(r"[-_=*]{20,}")
_NUMBER = re.compile(r"((?:[A-Z]{1,2}-|(?i:page) )?)([1-9]\d{0,2})")
_LAST_NUMBER = re.compile(r"(?<= )[1-9]\d{0,2}$")
_PROSE_END = re.compile(r"\b[a-z]+,? [a-z]+\b|[A-Z,]{3,}(?: [A-Z,]+){6}$")
_CENTRED = 20
_SHORTEST_PAGE = 40
_PROSE_LINE = 30


class _Line(NamedTuple):
    text: str
    start: int
    end: int
    indent: int
    after_blank: bool


def blank_page_breaks(text: str) -> str:
    """Blank EDGAR's tags and the page furniture, and close the gap where a sentence runs on."""
    text = _EDGAR_MARKUP.sub(lambda match: " " * len(match[0]), text)
    printed = any(match["source"] for match in _PAGE_END.finditer(text))
    pages = _pages(list(_lines(_PAGE_END.sub(lambda match: "\f".ljust(len(match[0])), text))))
    if len(pages) > 1:
        pages = _without_furniture(pages)
    if printed:
        _cut_trailing_numbers(pages)
    pieces: list[str] = []
    position = 0
    previous: list[_Line] = []
    for page in filter(None, pages):
        gap = _blank(text[position : page[0].start])
        if previous and continues_on_next_page(_last_paragraph(previous), page[0].text):
            gap = _one_line_end(gap)
        pieces += [gap, text[page[0].start : page[-1].end]]
        position, previous = page[-1].end, page
    return "".join(pieces) + _blank(text[position:])


def _lines(text: str) -> Iterator[_Line]:
    end = 0
    for line in _LINE.finditer(text):
        *above, indent = _LINE_END.split(text[end : line.start()])
        words = " ".join(line[0].split()) or "\f"
        yield _Line(words, *line.span(), len(indent.expandtabs()), len(above) > 1)
        end = line.end()


def _pages(lines: list[_Line]) -> list[list[_Line]]:
    """Each page's lines. A page number that is sure to be one ends its page, and is left out."""
    numbers = _counting_numbers(lines)
    pages: list[list[_Line]] = [[]]
    for i, line in enumerate(lines):
        if line.text == "\f" or i in numbers or is_marked_page_number(line.text):
            pages.append([])
        else:
            pages[-1].append(line)
    for page, following in pairwise(pages):
        # A rule that follows a blank line is the page's edge, and not an underline.
        if page and page[-1].after_blank and _RULE.fullmatch(page[-1].text):
            page.pop()
        if following and _RULE.fullmatch(following[0].text):
            following.pop(0)
    return [page for page in pages[:-1] if page] + pages[-1:]


def _counting_numbers(lines: list[_Line]) -> set[int]:
    """Bare numbers that count up, where one of them is centred or cuts a sentence."""
    counts: list[list[int]] = []
    expected: dict[tuple[str, int], list[int]] = {}
    for i, line in enumerate(lines):
        if not (number := _NUMBER.fullmatch(line.text)):
            continue
        if not line.after_blank and line.indent < _CENTRED:
            continue
        count = expected.pop((number[1], int(number[2])), [])
        if not count or line.start - lines[count[-1]].end < _SHORTEST_PAGE:
            counts.append(count := [])
        count.append(i)
        expected[number[1], int(number[2]) + 1] = count

    def cuts_a_sentence(i: int) -> bool:
        if not 0 < i < len(lines) - 1:
            return False
        return _is_cut(lines[i - 1].text, lines[i + 1].text)

    def is_centred(i: int) -> bool:
        return lines[i].indent >= _CENTRED and lines[i].after_blank

    def counts_pages(count: list[int]) -> bool:
        if len(count) == 1:
            first = lines[count[0]].text
            stands_out = is_centred(count[0]) and first in ("1", "2") or " " in first
            return stands_out and cuts_a_sentence(count[0])
        # A centred number above a heading is a clause's.
        ends_page = any(i + 1 == len(lines) or lines[i + 1].text == "\f" for i in count)
        return any(map(cuts_a_sentence, count)) or (ends_page and all(map(is_centred, count)))

    return {i for count in counts if counts_pages(count) for i in count}


def _without_furniture(pages: list[list[_Line]]) -> list[list[_Line]]:
    """No margin shows what a header is, so it goes only if it counts pages or cuts sentences."""
    found = find_furniture([[line.text for line in page] for page in pages])
    sure = {(p, i) for p, i in found if is_bare_page_number(pages[p][i].text)}
    kept = [[i for i in range(len(page)) if (p, i) not in found] for p, page in enumerate(pages)]
    for p, (above, below) in enumerate(pairwise(kept)):
        if above and below:
            before, after = pages[p][above[-1]].text, pages[p + 1][below[0]].text
            if _is_cut(before, after):
                sure.update((p, i) for i in range(above[-1] + 1, len(pages[p])))
                sure.update((p + 1, i) for i in range(below[0]))
    copies = defaultdict(set)
    for p, i in found:
        copies[re.sub(r"\d+", "0", pages[p][i].text)].add((p, i))
    for places in copies.values():
        is_counting = len({pages[p][i].text for p, i in places}) == len(places)
        if len(places) > len(pages) / 2 and (is_counting or places & sure):
            sure |= places
    return [
        [line for i, line in enumerate(page) if (p, i) not in sure] for p, page in enumerate(pages)
    ]


def _is_cut(before: str, after: str) -> bool:
    """Whether a line of prose stops in mid-sentence, and the other goes on with it."""
    is_prose = len(before) >= _PROSE_LINE and _PROSE_END.search(before[-80:]) is not None
    return is_prose and not ends_clause(before) and continues_on_next_page(before, after)


def _cut_trailing_numbers(pages: list[list[_Line]]) -> None:
    """Text that was taken from a printed filing may have the page number on its last line."""
    found = [_LAST_NUMBER.search(page[-1].text[-5:]) if page else None for page in pages]
    counts = [number and int(number[0]) - p for p, number in enumerate(found)]
    for p, number in enumerate(found):
        if number and counts[max(p - 2, 0) : p + 3].count(counts[p]) > 2:
            line, cut = pages[p][-1], len(number[0]) + 1
            pages[p][-1] = line._replace(text=line.text[:-cut], end=line.end - cut)


def _last_paragraph(page: list[_Line]) -> str:
    """Its end, with a short line taken for the whole of it, as a heading or a signature is."""
    last = page[-1]
    if last.after_blank or len(page) == 1 or len(last.text) < _PROSE_LINE:
        return last.text
    return f"{page[-2].text} {last.text}"


def _blank(text: str) -> str:
    return re.sub(r"\S", " ", text)


def _one_line_end(gap: str) -> str:
    """Keep the last line end, so that the page's first line has its own indent."""
    ends = list(_LINE_END.finditer(gap))
    last = ends[-1].start() if ends else len(gap)
    return " " * last + gap[last:].replace("\f", " ")
