"""Put a contract's term together from its dates, its clauses and its amendments."""

from datetime import date, timedelta

from ..quantities.calendars import last_day_of_term, shift_date
from .amendments import FoundAmendment
from .expiry import Expiry, choose_expiry, read_clauses
from .key_dates import EFFECTIVE_DATE, KeyDates, Value, inferred
from .renewal import (
    AUTOMATIC,
    KINDS,
    read_anniversary_exit,
    read_length_alone,
    read_renewal,
    renews_early,
)
from .tags import SURE, Tags
from .text import Extent

Fields = dict[str, Value | None]

_RENEWAL = (*KINDS.values(), "renewal", "notice", "running_notice")


def find_term(dates: KeyDates, tags: Tags, amendments: list[FoundAmendment]) -> dict[str, Value]:
    """The values by their labels in `doc.spans["term"]`. A flag that holds has only its source.

    tags (Tags): Those of the contract itself, without its appended amendments.
    """
    if amendments and not amendments[0].is_appended:
        start = dates.named(("amendment", *EFFECTIVE_DATE)) or dates.effective
        term = {"signed": dates.signed, "effective": start or inferred(dates.signed)}
    else:
        term = _read_contract(dates, tags)
    for amendment in amendments:
        _amend(dates, term, amendment)

    every = Tags({tag for own in (tags, *(a.new_terms for a in amendments)) for tag in own.all()})
    expires, notice = term.get("expires"), term.get("notice")
    if expires and not _is_sure(every, expires, ("term",), ("end", "length", "renewal")):
        expires = term["expires"] = Value(None, expires.source)
    automatic, last_day = term.get(AUTOMATIC), None
    if expires and automatic and not renews_early(dates, automatic, term.get("length")):
        last_day = expires.day if _is_sure(every, automatic, ("renews_automatically",)) else None
    if notice is None and (cancel := read_anniversary_exit(dates, tags, term["effective"])):
        notice, last_day = cancel
        notice = _unless_changed(notice, amendments)
    if notice:
        day = None
        if last_day and notice.period and _is_sure(every, notice, ("notice", "running_notice")):
            day = shift_date(last_day, notice.period, before=True, calendar=dates.calendar)
        term["notice_by"] = Value(day, notice.source, True)
    running = term.pop("running_notice", None)
    term["notice"] = notice or running
    return {field: value for field, value in term.items() if value}


def _is_sure(tags: Tags, value: Value, *needs: tuple[str, ...]) -> bool:
    """Whether its words have a likely label from each of the sets."""
    return all(any(tags.score(own, value.source) >= SURE for own in labels) for labels in needs)


def _read_contract(dates: KeyDates, tags: Tags) -> Fields:
    """A contract that is silent takes effect when it is signed."""
    starts = dates.contract.in_body(tags.get("start"))
    elsewhere = (dates.written(tag.extent) for tag in starts if tag.score >= SURE)
    start = dates.effective or next((own for own in elsewhere if own.day), None)
    clauses = read_clauses(dates, tags, start or dates.signed)
    own_start = next((clause.start for clause in clauses if clause.start), None)
    effective = dates.effective or own_start or start or inferred(dates.signed)
    term = {"signed": dates.signed, "effective": effective}
    term |= _expiry_fields(choose_expiry(dates, clauses))
    renewal = read_renewal(dates, tags, term["length"])
    if not renewal and clauses:
        renewal = {"renewal": read_length_alone(dates, tags, clauses[0].clause)}
    return term | renewal


def _expiry_fields(expiry: Expiry | None) -> Fields:
    if expiry is None:
        return dict.fromkeys(("expires", "length", "perpetual"))
    perpetual = expiry.end if expiry.is_perpetual else None
    return {"expires": expiry.end, "length": expiry.length, "perpetual": perpetual}


def _amend(dates: KeyDates, term: Fields, amendment: FoundAmendment) -> None:
    """Void what it changes, and apply a new end or renewal."""
    old_end = term.get("expires")
    for field in ("expires", "length", "perpetual", *_RENEWAL):
        if value := term.get(field):
            term[field] = _unless_changed(value, [amendment])
            if term[field] is not value and (field == "perpetual" or field in KINDS.values()):
                del term[field]
    tags = amendment.new_terms
    # "The Effective Date" in new words for a contract that is not at hand is unknown.
    clauses = read_clauses(dates, tags, term["effective"] if amendment.is_appended else None)
    expiry = choose_expiry(dates, clauses)
    if expiry and expiry.end and expiry.end.computed and not amendment.is_appended:
        is_written = expiry.start and dates.contract.words(expiry.start.source)[-1].isdigit()
        expiry = expiry if is_written else expiry._replace(end=Value(None, expiry.end.source))
    renewal = read_renewal(dates, tags, None)
    if expiry is None and clauses and not renewal:
        end = _extended(dates, tags, clauses[0].clause.extent, old_end)
        expiry = clauses[0]._replace(end=end)
    if expiry:
        term |= _expiry_fields(expiry)
    if renewal:
        for field in _RENEWAL:
            term.pop(field, None)
        term |= renewal


def _extended(dates: KeyDates, tags: Tags, clause: Extent, old_end: Value | None) -> Value:
    """The end of a term that is "extended by two years"."""
    for tag in tags.get("renewal", within=clause):
        period, source, _ = dates.period(tag.extent)
        if old_end and old_end.day and old_end.day < date.max and isinstance(period, tuple):
            first_day = old_end.day + timedelta(1)
            return Value(last_day_of_term(first_day, period, calendar=dates.calendar), source, True)
    return Value(None, clause)


def _unless_changed(value: Value, amendments: list[FoundAmendment]) -> Value:
    is_changed = any(amendment.changes(value.source) for amendment in amendments)
    return Value(None, value.source) if is_changed else value
