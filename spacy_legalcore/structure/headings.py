"""The main headings of a contract: attachments, articles and numbered sections."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter

from ..numerals import ROMAN
from .markers import Kind, Marker, Place
from .numbering import choose_sequence, drop_inner_lists, follows

_FILING_LABEL = re.compile(r"Exhibit (?:\d+\.\d|[1-9]\d)")
_PAGE_SUFFIX = re.compile(r"-\d+\Z")
# One pattern each: a literal is found ten times as fast as an alternation.
_SIGNATURES = [re.compile(sign) for sign in ("IN WITNESS", "/s/", "By:")]
_LONGEST_LIST = 12
_SHORTEST_BODY = 300
_LONGEST_LIST_LINE = 120
_LONGEST_LEAD_IN = 400
_STRAY_NUMBERS = 2
_FEWEST_IN_BODY = 8
_START = attrgetter("start")


def choose_headings(text: str, markers: list[Marker]) -> list[Marker]:
    """The markers that open an attachment, a division or a numbered section, in order."""
    headings = _choose(text, markers)
    if listed := _attachment_over_body(text, headings, markers):
        others = [m for m in markers if m.kind is not Kind.ATTACHMENT or m.start > listed.start]
        return _choose(text, others)
    return headings


def _attachment_over_body(
    text: str, headings: list[Marker], markers: list[Marker]
) -> Marker | None:
    """An attachment that the opening pages only list, and that would swallow the contract."""
    attachments = [marker for marker in headings if marker.kind is Kind.ATTACHMENT]
    ends = [marker.start for marker in attachments[1:]] + [len(text)]
    for i, (marker, end) in enumerate(zip(attachments, ends, strict=False)):
        if 2 * (end - marker.start) < len(text):
            continue
        held = _between(headings, marker.end, end)
        if len(held) < _FEWEST_IN_BODY or headings.index(marker) - i > _STRAY_NUMBERS:
            return None
        near = _between(markers, marker.start - _LONGEST_LIST_LINE, marker.end + _LONGEST_LIST_LINE)
        others = {m.name for m in near if m.kind is Kind.ATTACHMENT} - {marker.name}
        # After a signed cover page, only a plain list shows that the terms are not attached.
        if any(sign.search(text, 0, marker.start) for sign in _SIGNATURES):
            return marker if len(others) > 1 else None
        return marker if others or marker.place < Place.PARAGRAPH else None
    return None


def _choose(text: str, markers: list[Marker]) -> list[Marker]:
    numbers = [marker for marker in markers if marker.kind is Kind.NUMBER]
    attachments = _plausible_attachments(text, markers)
    restarts = [marker.start for marker in attachments]
    divisions = choose_sequence([m for m in markers if m.kind is Kind.DIVISION], restarts)
    if all(marker.evidence < 1.5 for marker in divisions):
        divisions = []
    if not divisions or (restarts and divisions[0].start > restarts[0]):
        end = restarts[0] if divisions else len(text)
        opening = [marker for marker in markers if marker.start < end]
        divisions = _bare_divisions(opening, numbers, restarts) + divisions
    signatures = [match.start() for sign in _SIGNATURES for match in sign.finditer(text)]
    restarts = sorted(restarts + signatures + [marker.start for marker in divisions])
    continued = {marker.start for marker in divisions if _numbers_its_sections(marker, numbers)}
    new_starts = [start for start in restarts if start not in continued]
    chosen = choose_sequence(numbers, new_starts)
    division_starts = {marker.start for marker in divisions}
    items: set[Marker] = set()
    for start, end in pairwise([-1, *restarts, len(text)]):
        part = _between(chosen, start, end)
        if part and (start in division_starts or part[0].style != "{})"):
            items.update(_bracketed_items(text, part, _between(numbers, start, end)))
    if not items.isdisjoint(chosen):
        chosen = choose_sequence([m for m in numbers if m not in items], new_starts)
    sections = []
    for start, end in pairwise([-1, *restarts, len(text)]):
        part = drop_inner_lists(_between(chosen, start, end))
        if part and not (start in division_starts and _is_under_letters(part, markers, start)):
            sections += part
    attachments = [
        marker
        for marker in attachments
        if not _interrupts(marker, sections) and not _interrupts(marker, divisions)
    ]
    return sorted(_drop_running_headers(attachments) + divisions + sections, key=_START)


def _numbers_its_sections(division: Marker, numbers: list[Marker]) -> bool:
    """Whether Article 6 goes on with 6.1, so that a "1." in it is no new start but a list."""
    following = _between(numbers, division.end, division.end + _LONGEST_LIST_LINE)
    return division.number > (1,) and any(m.number == (*division.number, 1) for m in following)


def _between(markers: list[Marker], start: int, end: int) -> list[Marker]:
    return markers[bisect_left(markers, start, key=_START) : bisect_left(markers, end, key=_START)]


def _bracketed_items(text: str, part: list[Marker], numbers: list[Marker]) -> list[Marker]:
    """Below other numbering, "1)" and "2)" are items if they follow a colon or start over."""
    bracketed = [
        marker
        for marker in numbers
        if marker.style == "{})" and len(marker.number) == 1 and marker.place > Place.PROSE
    ]
    chosen = set(part)
    is_list = any(
        marker.number == (1,)
        and (marker not in chosen or text.endswith((": ", ":\n", " -\n"), 0, marker.start))
        for marker in bracketed
    )
    return bracketed if is_list else []


def _is_under_letters(part: list[Marker], markers: list[Marker], division_start: int) -> bool:
    """Whether a division goes "A.", "1.", "2.", "B.", which makes the numbers items of a list."""
    is_plain_list = len(part) <= _LONGEST_LIST and all(len(marker.number) == 1 for marker in part)
    return (
        is_plain_list
        and part[0].number == (1,)
        and any(
            marker.name in ("A", "a") and marker.place > Place.PROSE
            for marker in _between(markers, division_start + 1, part[0].start)
        )
    )


def _plausible_attachments(text: str, markers: list[Marker]) -> list[Marker]:
    first_heading = next((m.start for m in markers if m.kind is not Kind.ATTACHMENT), len(text))
    named = [
        marker
        for marker in markers
        if marker.kind is Kind.ATTACHMENT
        and marker.start > min(first_heading, _SHORTEST_BODY)
        and not _FILING_LABEL.match(marker.name)
        and marker.evidence + (1.5 if marker.style.isupper() else 0) >= 1.0
    ]
    # A list of the attachments names several in a row, and they come again later.
    last_seen = {marker.name: marker for marker in named}
    listed: set[Marker] = set()
    for pair in pairwise(named):
        if pair[1].start - pair[0].end < _LONGEST_LIST_LINE and pair[0].name != pair[1].name:
            listed.update(marker for marker in pair if last_seen[marker.name] is not marker)
    return [marker for marker in named if marker not in listed]


def _interrupts(attachment: Marker, sequence: list[Marker]) -> bool:
    """Whether the numbering carries on across the marker, which is then only a mention."""
    i = bisect_right(sequence, attachment.start, key=_START)
    return 0 < i < len(sequence) and follows(sequence[i - 1], sequence[i])


def _drop_running_headers(attachments: list[Marker]) -> list[Marker]:
    kept: list[Marker] = []
    for marker in attachments:
        is_footer = (
            marker.style.istitle() and kept and _PAGE_SUFFIX.sub("", marker.name) == kept[-1].name
        )
        if not kept or (marker.name != kept[-1].name and not (is_footer and marker.evidence < 2.5)):
            kept.append(marker)
    return kept


def _bare_divisions(
    markers: list[Marker], numbers: list[Marker], restarts: list[int]
) -> list[Marker]:
    """Headings "I.", "II." or "A.", "B." that stand above the numbered sections."""
    openings = [m.start for m in numbers if m.evidence >= 1.5 and m.number[-1] == 1]
    capitals = [m for m in markers if m.kind is Kind.ITEM and m.style == "{}." and m.name.isupper()]
    romans = {name.upper(): value for name, value in ROMAN.items()}
    letters = {chr(64 + value): value for value in range(1, 27)}
    for values in (romans, letters):
        candidates = [
            replace(marker, kind=Kind.DIVISION, number=(values[marker.name],))
            for marker in capitals
            if marker.name in values and marker.place > Place.PROSE
        ]
        chosen = choose_sequence(candidates, restarts)
        run = chosen[:1]
        for earlier, later in pairwise(chosen):
            if not 0 < later.number[0] - earlier.number[0] <= 2:
                break
            run.append(later)
        if len(run) < 2 or run[0].number > (2,) or (openings and openings[0] < run[0].start):
            continue
        leading = {
            i
            for marker in run
            if (i := bisect_left(openings, marker.start)) < len(openings)
            and openings[i] - marker.start < _LONGEST_LEAD_IN
        }
        is_titled = 2 * sum(marker.evidence > 2 for marker in run) > len(run)
        is_only_numbering = not openings or (bool(restarts) and openings[0] > restarts[0])
        if (
            values is romans
            or len(leading) > max(1, len(run) // 3)
            or (is_titled and is_only_numbering)
        ):
            return run
    return []
