"""Put a contract's term together from its dates and its clauses."""

import re

from ..quantities.calendars import shift_date
from .expiry import END_NAME, Expiry, first_term, read_expiry
from .key_dates import KeyDates
from .renewal import read_notice, read_renewal
from .text import Extent
from .values import Value

_AFTER_THE_END = re.compile(
    r" (?:after|following|from|beyond) (?:(?:the|any|its|date|of) ){0,4}(?:termination|expir)", re.I
)
_DEFINES = re.compile(r'.{0,20}?"([^"]{1,60})",? (?:shall )?means?\b')
_OWN_TERM = re.compile(
    r"(?:(?:initial|original|contract|agreement|lease|employment|licen[cs]e|subscription) ){0,2}"
    r"(?:term|period|(?:expiration|expiry|termination|end) date)(?: of .*)?",
    re.IGNORECASE,
)
_OWN_SUBJECT = re.compile(r"\b(?:agreement|contract|lease|term|employment|it)\b", re.IGNORECASE)
_ON_RENEWAL = re.compile(r"renew|expir|end of", re.IGNORECASE)


def find_term(
    dates: KeyDates, clauses: dict[str, list[Extent]], calendar: str | None
) -> dict[str, Value]:
    """The values by the names of the fields of `Term`. A flag that holds has only its source."""
    first_terms = [
        first_term(dates, clause)
        for rank, clause in enumerate(clauses["expires"])
        if _is_about_contract(dates, clause, is_likeliest=rank == 0)
    ]
    dates.settle_start(first_terms[:1])
    term = {"signed": dates.signed, "effective": dates.effective}
    if expiry := _find_expiry(dates, first_terms, calendar):
        term |= {"expires": expiry.end, "length": expiry.length}
        term["perpetual"] = expiry.end if expiry.is_perpetual else None
    notice_clauses = clauses["notice"]
    for clause in clauses["renewal"]:
        if found := read_renewal(dates.values, clause, term.get("length") or term.get("expires")):
            term["renewal"], cue = found
            if cue:
                term["auto_renews"] = Value(None, cue)
                notice_clauses = [clause, *notice_clauses, *_next_sentence(dates, clause)]
            break
    renews_itself = "auto_renews" in term
    notices = (read_notice(dates.values, clause, renews_itself) for clause in notice_clauses)
    if notice := next(filter(None, notices), None):
        end, period = expiry and expiry.end.day, notice.period
        last_day = end and period and shift_date(end, period, before=True, calendar=calendar)
        term |= {"notice": notice, "notice_by": Value(last_day, notice.source, True)}
    return {field: value for field, value in term.items() if value}


def _find_expiry(dates: KeyDates, clauses: list[Extent], calendar: str | None) -> Expiry | None:
    for clause in clauses:
        if found := read_expiry(dates, clause, calendar):
            return found
    for key, value in dates.named.items():
        if value.day and END_NAME.fullmatch(" ".join(key).title()):
            return Expiry(value)
    # The contract ends on an event, such as the completion of the work.
    words = dates.contract.trim(*clauses[0]) if clauses else None
    return words and Expiry(Value(None, words))


def _is_about_contract(dates: KeyDates, clause: Extent, is_likeliest: bool) -> bool:
    """False for another defined period, and for "five years after termination"."""
    text = dates.text
    if any(_AFTER_THE_END.match(text, p.source.end) for p in dates.values.periods(*clause)[:1]):
        return False
    if defined := _DEFINES.match(text, *clause):
        return _OWN_TERM.fullmatch(defined[1]) is not None
    return is_likeliest or _OWN_SUBJECT.search(text, *clause) is not None


def _next_sentence(dates: KeyDates, clause: Extent) -> list[Extent]:
    """The sentence after a renewal clause, if it stays on that subject."""
    start, end = dates.contract.sentence_at(clause.end)
    following = Extent(start, min(end, start + 1000))
    return [following] if _ON_RENEWAL.search(dates.text, *following) else []
