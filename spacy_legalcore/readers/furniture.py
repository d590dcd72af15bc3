"""Page numbers and running headers and footers, which belong to no sentence."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

from .paragraphs import ends_clause, is_label

Place = tuple[int, int]
"""A page's index, and a line's index on that page."""

_EDGE_LINES = 4
_MOST_NUMBERS = 12
_LONGEST_RUNNING_LINE = 400

# "-0-" is a nil in a table.
_MARKED_NUMBER = re.compile(
    r"[-–—] ?(?:[1-9]\d{0,2}|[ivx]{1,5}) ?[-–—]|page \d{1,4}(?: (?:of|/) \d{1,4})?", re.IGNORECASE
)
_EDGE_NUMBER = re.compile(r"[ivx]{1,5}|\d{1,4} ?(?:of|/) ?\d{1,4}")
_BARE_NUMBER = re.compile(r"([A-Z]{1,3} ?[-–] ?)?(\d{1,4})")
_PAGE_OF = re.compile(r"\b(?:Page|PAGE|(?<=[-–—|,] )page) (\d{1,4})(?: ?(?:of|OF|/) ?\d{1,4}\b|$)")
_SENTENCE = re.compile(r"\b(?:[a-z]+,? ){4}|[a-z]\. |/s/|\b(?:By|Name|Title):")
_LONGEST_HEADER = 120
_HEADING = re.compile(
    r"(?:article|section|clause|part|exhibit|schedule|annex|appendix|attachment) \d|\d+\.",
    re.IGNORECASE,
)
_PROSE = re.compile(r"\b[a-z]+,? [a-z]+\b|[A-Z,]{3,}(?: [A-Z,]+){6}")
_SIGNATURE_FIELD = re.compile(r"(?:by|name|title|its|date|signature) ?:", re.IGNORECASE)


def is_marked_page_number(line: str) -> bool:
    return _MARKED_NUMBER.fullmatch(line) is not None


def is_bare_page_number(line: str) -> bool:
    """Whether the line would be a page number at the edge of a page."""
    return bool(_EDGE_NUMBER.fullmatch(line) or _BARE_NUMBER.fullmatch(line))


def find_furniture(
    pages: Sequence[Sequence[str]],
    *,
    centred: Set[Place] = frozenset(),
    body: Set[Place] = frozenset(),
) -> set[Place]:
    """Find the lines to leave out, given each page's lines from top to bottom.

    centred: Lines in the middle of the page's width. A filing that was printed onto pages of
        another length has its old page numbers there, at any height.
    body: Lines that no gap sets apart from the rest, as it does a header or footer.
    """
    found = {
        (p, i)
        for p, lines in enumerate(pages)
        for i, line in enumerate(lines)
        if is_marked_page_number(line)
    }
    # Each round peels one line off each edge, so only furniture can uncover more furniture.
    seen: dict[tuple[str, str], set[Place]] = defaultdict(set)
    tight: dict[tuple[str, str], set[Place]] = defaultdict(set)
    outermost: set[Place] = set()
    for _ in range(_EDGE_LINES):
        for edge, (p, i) in list(_outermost(pages, found)):
            outermost.add((p, i))
            if _EDGE_NUMBER.fullmatch(pages[p][i]) or _names_its_page(pages[p][i], p):
                found.add((p, i))
            for pattern in _patterns(pages[p][i], p):
                (tight if (p, i) in body else seen)[edge, pattern].add((p, i))
        for key, places in tight.items():
            if key[0] == "top" and _tops_most_pages(pages, places):
                seen[key] |= places
        for places in seen.values():
            if _is_running(sorted({p for p, _ in places}), len(pages)):
                found |= places
        found |= _page_numbers(pages, sorted(outermost.union(centred)), outermost)
    # A running header often repeats a title, so its first copy stays if it breaks no sentence.
    ends = {p: pages[p][i] for edge, (p, i) in _outermost(pages, found) if edge == "bottom"}
    for (edge, pattern), places in seen.items():
        p, i = min(places)
        is_title = edge == "top" and pattern == pages[p][i] and not _EDGE_NUMBER.fullmatch(pattern)
        before = ends.get(p - 1, "")
        if (
            is_title
            and len(places) > 1
            and (ends_clause(before) or not _PROSE.search(before[-80:]))
        ):
            found.discard((p, i))
    return found


def _outermost(pages: Sequence[Sequence[str]], found: set[Place]) -> Iterator[tuple[str, Place]]:
    for p, lines in enumerate(pages):
        if left := [(p, i) for i in range(len(lines)) if (p, i) not in found]:
            yield "top", left[0]
            yield "bottom", left[-1]


def _names_its_page(line: str, page: int) -> bool:
    """As "Supply Agreement - Page 2 of 4" does on the second page, even if it is there alone."""
    found = _PAGE_OF.search(line) if len(line) <= _LONGEST_HEADER else None
    return found is not None and int(found[1]) == page + 1 and not _SENTENCE.search(line)


def _patterns(line: str, page: int) -> Iterator[str]:
    """What the line has in common with its copies: its text, or all but a page count in it."""
    if (
        len(line) > _LONGEST_RUNNING_LINE
        or is_label(line)
        or _BARE_NUMBER.fullmatch(line)
        or _SIGNATURE_FIELD.match(line)
    ):
        return
    yield line
    heading = _HEADING.match(line)
    for number in list(re.finditer(r"\d+", line))[-_MOST_NUMBERS:]:
        if not heading or number.start() > heading.end():
            yield f"{line[: number.start()]}\0{int(number[0]) - page}\0{line[number.end() :]}"


def _tops_most_pages(pages: Sequence[Sequence[str]], places: set[Place]) -> bool:
    """Whether a line with no gap below it is still a header: what follows it is never the same."""
    below = {tuple(pages[p][i + 1 : i + 2]) for p, i in places}
    return len(below) == len(places) > max(len(pages) / 2, 2)


def _is_running(pages: list[int], total: int) -> bool:
    """On most pages, or on three in a row, or on three alternate ones."""
    if len(pages) > max(total / 2, 1):
        return True
    return any(c - b == b - a <= 2 for a, b, c in zip(pages, pages[1:], pages[2:], strict=False))


def _page_numbers(
    pages: Sequence[Sequence[str]], places: list[Place], outermost: set[Place]
) -> set[Place]:
    """The bare numbers that count the pages. Any other may be an amount in a table."""
    numbers = [
        ((p, i), match[1], int(match[2]))
        for p, i in places
        if (match := _BARE_NUMBER.fullmatch(pages[p][i]))
    ]
    found = set()
    for n, (place, prefix, value) in enumerate(numbers):
        if place in outermost and (value == place[0] + 1 or (prefix and value == 1)):
            found.add(place)
        for later, later_prefix, later_value in numbers[n + 1 : n + 3]:
            apart = later[0] != place[0] or later[1] - place[1] > 5
            if apart and (later_prefix, later_value) == (prefix, value + 1):
                found |= {place, later}
    return found
