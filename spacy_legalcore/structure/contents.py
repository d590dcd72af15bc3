"""Telling the lines of a table of contents from the sections that they name."""

import re
from itertools import groupby

from .markers import Kind, Marker, Place

_PAGE_REFERENCE = re.compile(
    r"(?:[^\n.]|\.(?![ .])){2,120}?(?: ?(?>(?:\. ?){3,})|[-_]{4,}+)[ \n]?(?:\d{1,3}|[ivx]{1,4})\b"
)
_TITLE_AND_PAGE = re.compile(r"[A-Z][^\s.:]*+(?: [^\s.:]++){0,11}?\.?[ \n]\d{1,3}(?:\n|\s?\Z)")
_VERB = re.compile(r"\b(?:shall|will|may|must|means?|is|are|has|have|agrees?)\b")
_FIRST_WORD = re.compile(r"\W{0,3}(\w*)")
_CONTENTS_HEADING = re.compile(r"(?i:contents|index)\b\W*(?i:page\W*)?\Z")
_SCHEDULES_HEADING = re.compile(r"\n(?i:(?:list of )?(?:exhibits and )?schedules):?\n\Z")
_OPERATIVE = re.compile(r"\b(?:shall|will|must|agree[sd]?|hereby)\b|IN WITNESS|/s/|By:")
_FILING_HEADING = re.compile(r"Exhibit \d")
_LONGEST_LINE = 130
_SHORTEST_TABLE = 4


def drop_contents(text: str, markers: list[Marker]) -> list[Marker]:
    """Remove the markers that lead to a page number or, in a run, only announce later ones."""
    headings = [
        marker
        for marker in markers
        if (marker.kind is not Kind.ITEM or marker.name.isupper() and marker.style == "{}.")
        and marker.evidence > -1.5
        and not (marker.style == "{}" and marker.name.isdigit() and marker.evidence < 0.5)
    ]
    ends = [marker.start for marker in headings[1:]] + [len(text)]
    keys = [(marker.name, _first_word(text, marker)) for marker in headings]
    last_seen = {key: i for i, key in enumerate(keys)}
    brief = [
        end - marker.end < _LONGEST_LINE and not _VERB.search(text, marker.end, end)
        for marker, end in zip(headings, ends, strict=False)
    ]
    dropped: set[Marker] = set()
    for is_brief, group in groupby(range(len(headings)), brief.__getitem__):
        if not is_brief:
            continue
        run = list(group)
        # The last line of a table runs on into whatever follows it.
        run += [run[-1] + 1] if run[-1] + 1 < len(headings) else []
        announcing = [i for i in run if last_seen[keys[i]] > i]
        paged = [i for i in run if _TITLE_AND_PAGE.match(text, headings[i].end, ends[i])]
        start = headings[run[0]].start
        shortest = (
            1 if _CONTENTS_HEADING.search(text, max(start - 30, 0), start) else _SHORTEST_TABLE
        )
        lines = announcing if len(announcing) >= shortest else []
        if len(paged) >= min(shortest, 2) and 2 * len(paged) >= len(run) - 1:
            lines = lines + paged
        dropped.update(
            headings[i] for i in paged if last_seen[keys[i]] > i or _opens_text(text, headings[i])
        )
        if lines:
            dropped.update(headings[min(lines) : max(lines) + 1])
    is_listed = False
    for i, (marker, end) in enumerate(zip(headings, ends, strict=False)):
        # Schedules are often listed by the numbers of the sections that cite them.
        is_listed = len(marker.number) > 1 and (
            (is_listed and brief[i - 1] and marker.number > headings[i - 1].number)
            or (
                brief[i]
                and bool(_SCHEDULES_HEADING.search(text, max(marker.start - 40, 0), marker.start))
            )
        )
        if is_listed or _has_leader(text, marker, end):
            dropped.add(marker)
    _drop_listed_attachments(text, markers, dropped)
    return [marker for marker in markers if marker not in dropped]


def _drop_listed_attachments(text: str, markers: list[Marker], dropped: set[Marker]) -> None:
    """Add the attachments that only end a list, or head a filing, and so hold no text."""
    operative = _OPERATIVE.search(text)
    body_start = operative.start() if operative else 0
    attachments = [marker for marker in markers if marker.kind is Kind.ATTACHMENT]
    last_line = max((marker.end for marker in dropped if marker.start < body_start), default=-1)
    listed: set[str] = set()
    for previous, marker in zip([None, *attachments], attachments, strict=False):
        if previous is None or not _is_next_line(text, previous.end, marker):
            listed.clear()
        if marker.start < body_start:
            is_filing = previous is None and _FILING_HEADING.match(marker.name)
            ends_contents = marker.start < last_line or (
                last_line >= 0 and _is_next_line(text, last_line, marker)
            )
            if listed or is_filing or ends_contents:
                dropped.add(marker)
                dropped.update([previous] if previous and listed else [])
        # The attachment itself may follow its list, but then its name comes a second time.
        elif (
            previous is not None
            and previous in dropped
            and listed
            and marker.name not in listed
            and previous.style == marker.style
            and marker.name > previous.name
        ):
            dropped.add(marker)
        listed.add(marker.name)


def _is_next_line(text: str, end: int, marker: Marker) -> bool:
    return marker.start - end < _LONGEST_LINE and not _VERB.search(text, end, marker.start)


def _first_word(text: str, marker: Marker) -> str:
    word = _FIRST_WORD.match(text, marker.end)
    return word[1].lower() if word and marker.kind is not Kind.ATTACHMENT else ""


def _opens_text(text: str, marker: Marker) -> bool:
    return marker.start < _LONGEST_LINE and not _VERB.search(text, 0, marker.start)


def _has_leader(text: str, marker: Marker, end: int) -> bool:
    line = text[marker.end : min(end, marker.end + _LONGEST_LINE)]
    return (
        marker.place > Place.PROSE
        and ("..." in line or ". . ." in line or "----" in line or "____" in line)
        and (match := _PAGE_REFERENCE.match(text, marker.end, end)) is not None
        and not _VERB.search(match[0])
    )
