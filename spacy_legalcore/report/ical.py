"""A contract's dates as an iCalendar file."""

import datetime
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath
from typing import NamedTuple

from icalendar import Calendar, Event, Timezone, vText
from spacy.tokens import Doc

from ..annotations.duty_quantities import parse_duty_time
from ..annotations.term import get_term
from ..corrections.file import Range, ReviewedContract, StoredDuty, checksum
from ..records import AfterRow, DutyRow, TimeRow, duty_rows
from .duty_lines import CAUTION, PHRASES, DutyLine, after_in_words, duty_lines
from .inert import escape_controls, one_line
from .key_dates import LABELS, key_dates

_TERM_FIELDS = ("expires", "notice_by")
_TITLE_LIMIT = 120
# A later file has a higher SEQUENCE: the seconds since this day.
_EPOCH = datetime.datetime(2025, 1, 1, tzinfo=datetime.UTC)


class Entry(NamedTuple):
    uid: str
    date: datetime.date
    title: str
    description: str
    is_cancelled: bool = False


class _Text(vText):
    """`vText` takes the "\\N" of a Windows path for a line break."""

    def to_ical(self) -> bytes:
        return b"\\\\".join(vText(piece).to_ical() for piece in self.split("\\"))


def calendar_entries(
    doc: Doc,
    source: str,
    corrections: ReviewedContract | None = None,
    after: AfterRow | None = None,
    rows: list[DutyRow] | None = None,
) -> list[Entry]:
    """The expiry, the last day for notice, and each deadline of a duty that has a date.

    An id comes from the text and the place in it. It stays when the file is moved or renamed,
    and when a reviewer edits the duty. The dates that `corrections` took away are cancelled.

    after, rows: An event, and what follows from it. Only those duties are then entered.
    """
    text_id, name = checksum(doc.text)[:32], escape_controls(PurePath(source).stem)
    if after:
        # A date that supposes an event must not replace one that the contract itself gives.
        text_id, name = f"{text_id}-{after['type']}", f"{name}, {after_in_words(after)}"
    rows = duty_rows(doc) if rows is None else rows
    entries = []
    uses: Counter[str] = Counter()

    def add(key: str, date: datetime.date, title: str, *details: str | None) -> None:
        uses[key] += 1
        lines = [*details, f"Contract: {escape_controls(source)}", CAUTION]
        description = "\n\n".join(filter(None, lines))
        uid = f"{text_id}-{key}-{uses[key]}@legalcore"
        entries.append(Entry(uid, date, f"{title} ({name})", description))

    for line in () if after else key_dates(doc):
        if line.date and line.field in _TERM_FIELDS:
            how = "This date is computed from the contract's words." if line.computed else None
            how = "A reviewer set this date." if line.corrected else how
            add(line.field, line.date, line.what, _cited(line.section, line.clause), how)
    reviewed = corrections.duties if corrections else []
    # The rows of a table share a trigger, and differ in their times.
    originals = {(own.trigger[0], *(at for at, _ in own.times)): own.original for own in reviewed}
    for row, duty in zip(rows, duty_lines(doc, source, rows), strict=True):
        starts = [time["start"] for time in row["times"]]
        keys = _keys(row["start"], starts, originals.get((row["start"], *starts)))
        for key, time in zip(keys, row["times"], strict=True):
            if time["due"] and (after or not _is_last_day_for_notice(doc, time)):
                add(
                    key,
                    datetime.date.fromisoformat(time["due"]),
                    _title(duty),
                    f"When: {one_line(time['text'])}",
                    *(f"Condition: {condition}" for condition in duty.conditions),
                    *(f"Qualifier: {qualifier}" for qualifier in duty.qualifiers),
                    *(f"Or instead: {action}" for action in duty.alternatives),
                    *(f"Set off by: {cause}" for cause in duty.set_off_by),
                    _cited(duty.section, duty.clause),
                    *(f"Check: {reason}" for reason in duty.check),
                    f"Review: {duty.review}",
                )
    if after:
        return entries
    live = len(entries)
    for value in corrections.term if corrections else ():
        if value.field in _TERM_FIELDS and value.original and not uses[value.field]:
            day = datetime.date.fromisoformat(value.original)
            add(value.field, day, f"Cancelled: {LABELS[value.field]}", "Review: removed")
    for own in reviewed:
        if own.status in ("dismissed", "edited"):
            for version in filter(None, (own.original, own)):
                keys = _keys(own.trigger[0], [start for start, _ in version.times], own.original)
                for key, place in zip(keys, version.times, strict=True):
                    if not uses[key] and (date := _date_at(doc, place)):
                        action = one_line(doc.text[slice(*version.action)])[:_TITLE_LIMIT]
                        add(key, date, f"Cancelled: {action}", f"Review: {own.status}")
    return entries[:live] + [entry._replace(is_cancelled=True) for entry in entries[live:]]


def cancel_missing(earlier: Iterable[Entry], entries: list[Entry]) -> list[Entry]:
    kept = {entry.uid for entry in entries}
    gone = (entry for entry in earlier if entry.uid not in kept)
    return [own._replace(title=f"Cancelled: {own.title}", is_cancelled=True) for own in gone]


def write_calendar(entries: Iterable[Entry]) -> bytes:
    calendar = Calendar()
    calendar.add("prodid", "-//spacy-legalcore//Contract dates//EN")
    calendar.add("version", "2.0")
    now = datetime.datetime.now(datetime.UTC)
    # Two copies of one contract give one set of entries.
    for entry in {entry.uid: entry for entry in entries}.values():
        event = Event()
        event.add("uid", entry.uid)
        event.add("dtstamp", now)
        event.add("dtstart", entry.date)
        event.add("duration", datetime.timedelta(days=1))
        event.add("sequence", max(int((now - _EPOCH).total_seconds()), 0))
        if entry.is_cancelled:
            event.add("status", "CANCELLED")
        event.add("summary", _as_plain_text(entry.title))
        event.add("description", _as_plain_text(entry.description))
        event.add("transp", "TRANSPARENT")
        calendar.add_component(event)
    if not calendar.subcomponents:
        # A calendar needs at least one component, and this one adds nothing to a diary.
        calendar.add_component(Timezone.from_tzid("UTC"))
    return calendar.to_ical()


def _is_last_day_for_notice(doc: Doc, time: TimeRow) -> bool:
    """The term gives that day an entry already."""
    term = get_term(doc)
    words = term.notice.source
    is_same_day = term.notice_by.iso == time["due"]
    return bool(
        is_same_day and words and words.start_char < time["end"] and time["start"] < words.end_char
    )


def _keys(trigger: int, starts: list[int], original: StoredDuty | None) -> list[str]:
    """A time that a reviewer changed has the key of the one that it replaced."""
    if original is not None:
        trigger, old = original.trigger[0], [start for start, _ in original.times]
        replaced = iter([start for start in old if start not in starts])
        starts = [start if start in old else next(replaced, start) for start in starts]
    return [f"duty-{trigger}-{start}" for start in starts]


def _date_at(doc: Doc, place: Range) -> datetime.date | None:
    span = doc.char_span(*place, alignment_mode="expand")
    return parse_duty_time(span).due if span else None


def _title(duty: DutyLine) -> str:
    words = duty.duty
    title = words if len(words) <= _TITLE_LIMIT else words[:_TITLE_LIMIT].rsplit(" ", 1)[0] + "…"
    title = f"Conditional: {title}" if duty.conditions else title
    return f"Doubtful: {title}" if PHRASES["doubtful"] in duty.check else title


def _cited(section: str | None, clause: str | None) -> str | None:
    return f"{section}: {clause}" if section else clause


def _as_plain_text(text: str) -> vText:
    # Some calendars read a description as HTML.
    return _Text(text.replace("<", "‹").replace(">", "›"))
