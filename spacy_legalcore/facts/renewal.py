"""How a contract renews, and the notice that stops it, from the words that are tagged."""

import re
from datetime import date

from ..quantities.calendars import shift_date
from ..quantities.periods import Period
from .key_dates import KeyDates, Value
from .tags import Tag, Tags
from .text import Extent

AUTOMATIC = "auto_renews"
# The tagger's labels and the stored ones. A contract that has several has the first.
KINDS = {
    "renews_automatically": AUTOMATIC,
    "renews_by_option": "renews_by_option",
    "renews_by_agreement": "renews_by_agreement",
    "never_renews": "never_renews",
}
_EACH = re.compile(r"(?P<month>month)|year|annual", re.IGNORECASE)
_SAME_LENGTH = re.compile(r"\b(?:same|like|equal) (?:duration|length|period)", re.IGNORECASE)
_EARLIEST = re.compile(r"(?:more|earlier|sooner|greater) than $", re.IGNORECASE)
_ANNIVERSARY = re.compile(
    r"(?:(\w+(?:st|nd|rd|th))\b.{0,30}?)?anniversary(?P<of> (?:date )?of )?", re.I
)
_ROLLING = re.compile(r"\b(?:each|every|first)(?: \w+){0,2} (?:anniversary|year|day)\b", re.I)
_AT_THE_END = re.compile(
    r"\b(?:end|expir\w+|last day|after the) (?:\S+ ){0,5}(?:term|period)", re.I
)
# By how much one reading of a sentence must be likelier than another.
_MARGIN = 0.2
_REACH = 1500


def read_renewal(dates: KeyDates, tags: Tags, length: Value | None) -> dict[str, Value | None]:
    """The kind, as a flag, and the `renewal` and `notice`. `running_notice` has no last day."""
    clause = _choose_clause(dates, tags)
    if clause is None:
        return {}
    found: dict[str, Value | None] = {KINDS[clause.label]: Value(None, clause.extent)}
    if clause.label != "never_renews":
        found["renewal"] = _length(dates, tags, clause, length)
    if clause.label == "renews_automatically":
        for label in ("running_notice", "notice"):
            found[label] = _notice(dates, _nearest(dates, tags, label, clause))
    return found


def read_length_alone(dates: KeyDates, tags: Tags, term_clause: Tag) -> Value | None:
    """The length of a renewal whose kind is unknown."""
    sure = (tag for tag in _nearest(dates, tags, "renewal", term_clause) if tag.score > 0.7)
    return next((dates.period(tag.extent) for tag in sure), None)


def renews_early(dates: KeyDates, clause: Value, length: Value | None) -> bool:
    """Whether a term of years grows on each anniversary, so that notice is due before its end."""
    words = dates.contract.words(clause.source)
    is_one_year = length is not None and length.period and length.period.iso in ("P1Y", "P12M")
    return not is_one_year and bool(_ROLLING.search(words)) and not _AT_THE_END.search(words)


def read_anniversary_exit(
    dates: KeyDates, tags: Tags, start: Value | None
) -> tuple[Value, date | None] | None:
    """The notice for a right to cancel on an anniversary, and the first such anniversary."""
    for clause in dates.contract.in_body(tags.get("anniversary_exit")):
        if notice := _notice(dates, tags.get("notice", "running_notice", within=clause.extent)):
            words = _ANNIVERSARY.search(dates.text, *clause.extent)
            if words and words["of"] and not dates.text.startswith(("that", "such"), words.end()):
                start = dates.leading(words.end(), clause.end)
            which = f"{words and words[1] or 'first'} anniversary of origin"
            return notice, dates.day_of(which, start and start.day)
    return None


def _choose_clause(dates: KeyDates, tags: Tags) -> Tag | None:
    clauses = dates.contract.in_body(tags.get(*KINDS))
    for label in KINDS:
        for clause in sorted(
            (tag for tag in clauses if tag.label == label), key=lambda t: -t.score
        ):
            rivals = (tags.score(other, clause.extent) for other in KINDS if other != label)
            # Only an automatic renewal puts a day in a calendar, so it must be clear.
            lead = clause.score - max(rivals)
            if lead >= (_MARGIN if label == "renews_automatically" else 0):
                return clause
    return None


def _nearest(dates: KeyDates, tags: Tags, label: str, clause: Tag) -> list[Tag]:
    """The tags of the clause, or else of the nearest sentence that has one."""
    found = tags.get(label, within=Extent(clause.start - _REACH, clause.end + _REACH))
    if not found:
        return []
    nearest = min(found, key=lambda tag: max(clause.start - tag.start, tag.start - clause.end))
    return tags.get(label, within=dates.contract.sentence_at(nearest.start))


def _length(dates: KeyDates, tags: Tags, clause: Tag, first: Value | None) -> Value | None:
    if same := _SAME_LENGTH.search(dates.text, *clause.extent):
        return Value(first and first.period, Extent(*same.span()), True)
    for tag in sorted(_nearest(dates, tags, "renewal", clause), key=lambda tag: -tag.score):
        found = dates.period(tag.extent)
        # "From year to year" has no number.
        if found.period is None and (each := _EACH.search(dates.text, *tag.extent)):
            is_counted = re.search(r"[\d*_\[]", dates.contract.words(tag.extent))
            period = Period(1, "month" if each["month"] else "year")
            return found if is_counted else Value(period, tag.extent)
        return found
    return None


def _notice(dates: KeyDates, tags: list[Tag]) -> Value | None:
    """Of "not more than 120 nor less than 90 days", the second. Of several, the longest."""
    best = max((tag.score for tag in tags), default=0)
    found = [dates.period(tag.extent) for tag in tags if tag.score > best - _MARGIN]
    least = [
        own for own in found if not _EARLIEST.search(dates.contract.before(own.source.start, 16))
    ]

    def reach(notice: Value) -> date:
        period = notice.period and notice.period._replace(business_days=False)
        return period and shift_date(date(2000, 1, 1), period) or date.max

    return max(least, key=reach, default=None)
