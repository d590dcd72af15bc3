"""A contract's dates as an iCalendar file."""

import datetime
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath
from typing import NamedTuple

from icalendar import Calendar, Event
from spacy.tokens import Doc

from ..annotations.duties_of_mentions import with_duties
from ..corrections.file import checksum
from ..records import duty_rows
from .inert import escape_controls, one_line
from .key_dates import LABELS
from .register import CAUTION, DutyLine, date_lines, duty_lines

_TITLE_LIMIT = 120


class Entry(NamedTuple):
    uid: str
    date: datetime.date
    title: str
    description: str


def calendar_entries(doc: Doc, source: str) -> list[Entry]:
    """The expiry, the last day for notice, and each deadline of a duty that has a date.

    An id comes from the text and the place in it. It stays when the file is moved or renamed.
    """
    doc = with_duties(doc)
    text_id, name = checksum(doc.text)[:32], escape_controls(PurePath(source).stem)
    entries = []
    uses: Counter[str] = Counter()

    def add(key: str, date: datetime.date, title: str, *details: str | None) -> None:
        uses[key] += 1
        lines = [*details, f"Contract: {escape_controls(source)}", CAUTION]
        description = "\n\n".join(filter(None, lines))
        uid = f"{text_id}-{key}-{uses[key]}@legalcore"
        entries.append(Entry(uid, date, f"{title} ({name})", description))

    fields = {LABELS[field]: field for field in ("expires", "notice_by")}
    for line in date_lines(doc, source):
        if line.date and line.what in fields:
            how = "This date is computed from the contract's words." if line.computed else None
            add(fields[line.what], line.date, line.what, _cited(line.section, line.clause), how)
    for row, duty in zip(duty_rows(doc), duty_lines(doc, source), strict=True):
        for time in row["times"]:
            if time["date"] and time["kind"] in ("deadline", "notice"):
                add(
                    f"duty-{row['start']}-{time['start']}",
                    datetime.date.fromisoformat(time["date"]),
                    _title(duty),
                    f"When: {one_line(time['text'])}",
                    *(f"Condition: {condition}" for condition in duty.conditions),
                    _cited(duty.section, duty.clause),
                    f"Review: {duty.review}",
                )
    return entries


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
        event.add("summary", _as_plain_text(entry.title))
        event.add("description", _as_plain_text(entry.description))
        event.add("transp", "TRANSPARENT")
        calendar.add_component(event)
    return calendar.to_ical()


def _title(duty: DutyLine) -> str:
    words = f"{duty.party or '(No party found)'} {duty.modality}: {duty.action}"
    title = words if len(words) <= _TITLE_LIMIT else words[:_TITLE_LIMIT].rsplit(" ", 1)[0] + "…"
    return f"Conditional: {title}" if duty.conditions else title


def _cited(section: str | None, clause: str | None) -> str | None:
    return f"{section}: {clause}" if section else clause


def _as_plain_text(text: str) -> str:
    # Some calendars read a description as HTML.
    return text.replace("<", "‹").replace(">", "›")
