"""One duty for each row of a table, with the party and verb of the sentence that introduces it."""

import re
from bisect import bisect_left
from dataclasses import replace
from typing import NamedTuple

from spacy.tokens import Doc, Span

from .annotations.duties import Duty
from .annotations.duty_quantities import parse_duty_time
from .annotations.sentences import sentence_around
from .annotations.span_rows import cached_text
from .annotations.whole_quantities import amounts_in, times_in
from .letters import plain_letters
from .tables import Table, find_tables

_POINTS_ON = re.compile(
    r"(?i)\b(?:follows|the following|below|this (?:table|schedule)|the table)\b"
)
_MODAL = re.compile(r"(?i)\b(?:shall|will|must|agrees)\b|(?<!\d )\bmay [a-z]")
_TOTAL = re.compile(r"(?i)(?:(?:grand |sub-?)?totals?|aggregate|sum)\b")
_DUE = re.compile(r"(?i)\b(?:due|deadline|when|by|payable|no later)\b")
_WHEN = re.compile(r"(?i)\b(?:dates?|timing|time|frequency)\b")
_NOT_DUE = re.compile(r"(?i)\b(?:start|begin|commenc|from\b|invoic|issu|order|effective|record)")
_NOT_OWED = re.compile(r"(?i)\b(?:balance|remaining|outstanding|cumulative|to date)\b")
_EACH = re.compile(r"(?i)\b(?:each|per)\b")
_LONGEST_CAPTION = 80
_MOST_SENTENCES_BETWEEN = 3

Cells = list[Span | None]


class _Row(NamedTuple):
    """others: The cells that say what the row is for, such as a milestone's name."""

    cells: list[Span]
    times: list[Span]
    amounts: list[Span]
    others: list[Span]

    def holds(self, span: Span) -> bool:
        return any(cell.start < span.end and span.start < cell.end for cell in self.cells)


def spread_over_tables(doc: Doc, duties: list[Duty]) -> list[Duty]:
    """No duty is left with the date of one row and the sum of another."""
    duties = sorted(duties, key=_start)
    replaced: dict[int, list[Duty]] = {}
    for table in find_tables(cached_text(doc)):
        if len(table) < 2 or not (rows := _read_rows(doc, table)):
            continue
        whole = doc.char_span(table[0][0].start, table[-1][-1].end, alignment_mode="expand")
        assert whole is not None
        first, last = (bisect_left(duties, at, key=_start) for at in (whole.start, whole.end))
        worded = [row for row in rows if any(_has(_MODAL, cell) for cell in row.others)]
        listed = [row for row in rows if not any(_has(_MODAL, cell) for cell in row.others)]
        lead = _introduction(duties, first, whole)
        for i in range(first, last):
            if row := next((row for row in worded if row.holds(duties[i].trigger)), None):
                replaced[i] = [_in_own_row(duties[i], row, whole)]
            elif lead is not None and any(row.holds(duties[i].trigger) for row in listed):
                replaced[i] = []
        if lead is not None and listed:
            duty = _without_table(duties[lead], whole)
            replaced[lead] = [_for_row(duty, row, listed) for row in listed]
    return [own for i, duty in enumerate(duties) for own in replaced.get(i, [duty])]


def _start(duty: Duty) -> int:
    return duty.trigger.start


def _has(pattern: re.Pattern[str], span: Span | None) -> bool:
    return span is not None and pattern.search(plain_letters(span.text)) is not None


def _read_rows(doc: Doc, table: Table) -> list[_Row]:
    """The rows that have a time or an amount, without the totals."""
    grid: list[Cells] = [
        [doc.char_span(a, b, alignment_mode="expand") if a < b else None for a, b in row]
        for row in table
    ]
    if _runs_sideways(grid):
        grid = [*map(list, zip(*grid, strict=True))]
    has_header = not any(cell and (times_in(cell) or amounts_in(cell)) for cell in grid[0])
    header = grid[0] if has_header else [None] * len(grid[0])
    rows = []
    for cells in grid[has_header:]:
        row = _Row(list(filter(None, cells)), [], [], [])
        for title, cell in zip(header, cells, strict=True):
            if cell is not None:
                _sort_cell(row, title, cell)
        is_total = row.others and _TOTAL.match(row.others[0].text) and not row.times
        is_header = [c and c.text for c in cells] == [c and c.text for c in header]
        if (row.times or row.amounts) and not is_total and not is_header:
            rows.append(row)
    return rows


def _runs_sideways(grid: list[Cells]) -> bool:
    """Whether one row has all the sums, and another all the dates."""
    kinds = [
        {(bool(times_in(cell)), bool(amounts_in(cell))) for cell in cells[1:] if cell}
        for cells in grid
    ]
    is_titled = any(_has(_DUE, cells[0]) or _has(_WHEN, cells[0]) for cells in grid)
    is_uniform = all(len(own) <= 1 for own in kinds)
    return (
        is_titled
        and is_uniform
        and kinds.count({(True, False)}) == 1 == kinds.count({(False, True)})
    )


def _sort_cell(row: _Row, title: Span | None, cell: Span) -> None:
    if _has(_MODAL, cell):
        row.others.append(cell)
        return
    amounts = [] if _has(_NOT_OWED, title) and not _has(_DUE, title) else amounts_in(cell)
    row.amounts.extend(amounts)
    is_named = _has(_DUE, title) or _has(_WHEN, title)
    is_worded = is_named and not amounts and any(token.is_alpha for token in cell)
    if (times_in(cell) or is_worded) and (_has(_DUE, title) or not _has(_NOT_DUE, title)):
        row.times.append(cell)
    elif sum(map(len, amounts)) < len(cell):
        row.others.append(cell)


def _introduction(duties: list[Duty], following: int, table: Span) -> int | None:
    """Which duty leads into the table. A caption, or a remark in its paragraph, may intervene."""
    doc, end = table.doc, table.start
    for n in range(_MOST_SENTENCES_BETWEEN + 1):
        while end and doc[end - 1].is_space:
            end -= 1
        if not end:
            break
        sentence = doc[sentence_around(doc[end - 1 : end]).start : end]
        inside = range(bisect_left(duties, sentence.start, key=_start), following)
        cue = _POINTS_ON.search(sentence.text)
        if inside and (cue or sentence[-1].text != "."):
            at = sentence.start_char + cue.end() if cue else sentence.end_char
            return max((i for i in inside if duties[i].trigger.start_char < at), default=inside[-1])
        is_caption = not (n or inside or _has(_MODAL, sentence)) and sentence[-1].text != "."
        opens_paragraph = "\n" in doc[max(sentence.start - 1, 0)].text
        if not (is_caption and len(sentence.text) <= _LONGEST_CAPTION) and (cue or opens_paragraph):
            break
        following, end = inside.start, sentence.start
    return None


def _without_table(duty: Duty, table: Span) -> Duty:
    def kept(spans: list[Span]) -> list[Span]:
        return [span for span in spans if span.end <= table.start or span.start >= table.end]

    end = min(duty.action.end, table.start)
    while end > duty.trigger.end and (
        table.doc[end - 1].is_space or table.doc[end - 1].text == ":"
    ):
        end -= 1
    return replace(
        duty,
        action=table.doc[duty.action.start : end],
        party=duty.party if duty.party and kept([duty.party]) else None,
        conditions=kept(duty.conditions),
        times=[time for time in kept(duty.times) if not _has(_POINTS_ON, time) or times_in(time)],
        amounts=[amount for amount in kept(duty.amounts) if amounts_in(amount)],
        qualifiers=kept(duty.qualifiers),
    )


def _for_row(duty: Duty, row: _Row, rows: list[_Row]) -> Duty:
    """The lead-in's own sum is the total, unless it is said to be for each row."""
    said = [*map(parse_duty_time, duty.times)]
    times, others = duty.times, row.others
    if any(time.amount and time.kind in ("deadline", "notice") for time in said) and all(
        parse_duty_time(time).date for time in row.times
    ):
        # "Within 30 days after each date below": the row's date is not the day on which it is due.
        others = sorted(others + row.times, key=lambda cell: cell.start)
    elif row.times:
        times = [own for own, time in zip(times, said, strict=True) if not time.date] + row.times
    is_shared = not any(own.amounts for own in rows) and _has(_EACH, sentence_around(duty.trigger))
    amounts = duty.amounts if is_shared else row.amounts
    return replace(duty, times=times, amounts=amounts, qualifiers=duty.qualifiers + others)


def _in_own_row(duty: Duty, row: _Row, table: Span) -> Duty:
    def own(spans: list[Span], cells: list[Span]) -> list[Span]:
        inside = [span for span in spans if table.start <= span.start < table.end]
        kept = [
            s
            for s in spans
            if s not in inside or any(c.start <= s.start and s.end <= c.end for c in row.others)
        ]
        return kept or cells

    return replace(duty, times=own(duty.times, row.times), amounts=own(duty.amounts, row.amounts))
