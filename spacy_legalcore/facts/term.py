"""Put a contract's term together from its dates and its clauses."""

import re

from ..quantities.calendars import shift_date
from .defined_ends import find_maturity, find_named_end
from .expiry import Expiry, first_term, read_expiry
from .key_dates import KeyDates
from .renewal import read_notice, read_renewal
from .signing import THIS_CONTRACT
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
_CONTRACT_LASTS = re.compile(
    rf"\b(?:(?:term|duration|period) of {THIS_CONTRACT}"
    r"|(?<!under )(?<!\bin )(?<!\bof )(?<!\bby )(?<!\bto )"
    r"(?:this (?:[\w-]+ ){0,4}?(?:agreement|contract|lease)|the (?:initial )?term),? "
    r"(?:shall|will|is|[a-z]{2,}s)\b)",
    re.IGNORECASE,
)
_ANOTHER_MATTER = re.compile(
    r"\b(?:warrant(?:y|ies|s)?|guarantee|commitments?|proposal|quotation|vest(?:s|ed|ing)?"
    r"|exercisable|fiscal|table|holiday|vacation|severance|salary continuation|whereas"
    r"|letters? of credit|term of (?:such|any))\b",
    re.IGNORECASE,
)
_TERM_HEADING = re.compile(r"\bterm\b|duration|terminat|expir|period|tenure", re.IGNORECASE)
_ON_LOAN = re.compile(
    r"(?:maturity|termination) date|\b(?:loan|commitment|credit|facility)", re.IGNORECASE
)
_MOST_DATES = 3
_ON_RENEWAL = re.compile(r"renew|expir|end of", re.IGNORECASE)


def find_term(
    dates: KeyDates, clauses: dict[str, list[Extent]], calendar: str | None
) -> dict[str, Value]:
    """The values by the names of the fields of `Term`. A flag that holds has only its source."""
    if maturity := find_maturity(dates):
        # A loan's other terms are those of the leases and policies that secure it.
        clauses = {
            kind: [clause for clause in found if _ON_LOAN.search(dates.text, *clause)]
            for kind, found in clauses.items()
        }
    first_terms = [
        first_term(dates, clause)
        for rank, clause in enumerate(clauses["expires"])
        if _is_about_contract(dates, clause, is_likeliest=rank == 0)
    ]
    dates.settle_start(first_terms[:1])
    term = {"signed": dates.signed, "effective": dates.effective}
    expiry = Expiry(maturity) if maturity else _find_expiry(dates, first_terms, calendar)
    if expiry:
        if dates.is_past(expiry.end):
            expiry = expiry._replace(end=Value(None, expiry.end.source))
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
    named = find_named_end(dates)
    for clause in clauses:
        if found := read_expiry(dates, clause, calendar):
            is_stated = _CONTRACT_LASTS.search(dates.text, *clause)
            return (
                Expiry(named) if named and not is_stated and found.end.day != named.day else found
            )
    if named:
        return Expiry(named)
    # The contract ends on an event, such as the completion of the work.
    words = dates.contract.trim(*clauses[0]) if clauses else None
    return words and Expiry(Value(None, words))


def _is_about_contract(dates: KeyDates, clause: Extent, is_likeliest: bool) -> bool:
    """False for another period, a table of dates, and "five years after termination"."""
    text = dates.text
    periods, days = dates.values.periods(*clause), dates.values.dates(*clause)
    if any(_AFTER_THE_END.match(text, period.source.end) for period in periods[:1]):
        return False
    if defined := _DEFINES.match(text, *clause):
        return _OWN_TERM.fullmatch(defined[1]) is not None
    stated_by = min((value.source.end for value in periods + days), default=clause.end)
    if _CONTRACT_LASTS.search(text, clause.start, stated_by):
        return True
    if len(days) > _MOST_DATES or _ANOTHER_MATTER.search(text, clause.start, stated_by):
        return False
    if _OWN_SUBJECT.search(text, *clause):
        return True
    titles = (section.title for section in dates.contract.sections_at(clause.start))
    return is_likeliest and any(map(_TERM_HEADING.search, titles))


def _next_sentence(dates: KeyDates, clause: Extent) -> list[Extent]:
    """The sentence after a renewal clause, if it stays on that subject."""
    start, end = dates.contract.sentence_at(clause.end)
    following = Extent(start, min(end, start + 1000))
    return [following] if _ON_RENEWAL.search(dates.text, *following) else []
