"""Read how a contract renews, and the notice that stops it, from their clauses."""

import re

from ..quantities.periods import BLANK, Period
from .text import Extent
from .values import Value, ValueReader

RENEWS = re.compile(
    r"\b(?:(?<!non-)(?<!non- )renew\w*|extended|extendable|extensions?|successive|successor"
    r"|(?:(?<=lly )|(?<=may )|(?<=to ))extends?|extends? "
    r"(?:automatically|for (?:an? )?(?:addit|furth))"
    r"|roll(?:s|ed)? over|(?:month|year)[- ]to[- ](?:month|year)"
    r"|(?:thereafter|then|after that),? (?:\w+ ){0,5}continues?"
    r"|continues? (?=(?:[\w,]+ ){0,9}(?:additional|further|subsequent))"
    r"|automatically continues?|(?=indefinitely (?:after that|thereafter))"
    r"|continues? (?=(?:\w+ ){0,6}thereafter))",
    re.IGNORECASE,
)
AUTOMATIC = re.compile(r"automatic|tacit|evergreen", re.IGNORECASE)
ENDLESS = re.compile(
    r"\b(?:in perpetuity|perpetual\w*|indefinite\w*|unlimited (?:period|time|term)"
    r"|until,? (?:(?:it|this \w+) is |such time as )?(?:\w+ )?(?:terminated|cancell?ed)"
    r"|until (?:its )?termination(?! of)|until either party)",
    re.IGNORECASE,
)
BLANK_LENGTH = re.compile(rf"\b(?:for|of|until|on|successive|additional) ({BLANK})")

_NOTICE_AFTER = re.compile(
    r"(?:'s?)?,?(?: or more)? (?:of )?(?:(?:prior|advanced?|written|previous|calendar),? ){0,3}"
    r"(?:noti[cf]\w+|prior\b|before\b|in advance\b|preceding\b|ahead\b)",
    re.IGNORECASE,
)
_NOTICE_BEFORE = re.compile(
    r"\b(?:within|(?:less|later|fewer) than|(?<!for )at least|notice of|notice period (?:of|is)"
    r"|notice(?: period)?:|upon|giving)\s$",
    re.IGNORECASE,
)
_EARLIEST = re.compile(r"(?:more|earlier|sooner|greater) than $|\b(?:initial|original) $", re.I)
_EACH = re.compile(
    r"\b(?:(?P<month>month[- ]to[- ]month|monthly)|year[- ]to[- ]year|annual(?:ly)?|yearly"
    r"|(?:each|every|another|additional|further|successive) (?:calendar )?year"
    r"|(?P<same>(?:same|like|equal) (?:duration|length|periods?)|(?:like|equal) terms?))\b",
    re.IGNORECASE,
)
_OPTIONAL = re.compile(
    r"\b(?:may|can|option|right to|elects?|renewable|extendable|mutual\w*|only|agree[sd]?)\b", re.I
)
_UNLESS = re.compile(r"\bunless (?:\w+ ){0,6}?(?:noti|party|terminat|cancel)", re.IGNORECASE)
_DENIED = re.compile(r"\b(?:not|no|never)(?: be)?(?: automatic\w*)? $", re.IGNORECASE)
_STOPS_RENEWAL = re.compile(r"non-? ?renew|not (?:\w+ ){0,3}(?:renew|exten)|stop a renewal", re.I)
_BLANK_NOTICE = re.compile(rf"(?:than|least|upon|giving) ({BLANK})")


def is_notice(values: ValueReader, period: Value) -> bool:
    """Whether a period is one of notice, rather than the length of a term."""
    before = values.contract.before(period.source.start, 24)
    after = _NOTICE_AFTER.match(values.contract.text, period.source.end)
    return bool(after or _NOTICE_BEFORE.search(before))


def read_renewal(
    values: ValueReader, clause: Extent, first_term: Value | None
) -> tuple[Value, Extent | None] | None:
    """The length of a renewal, and the word that renews if nobody needs to ask for it."""
    contract, text = values.contract, values.contract.text
    has_first = first_term and clause.start <= first_term.source.start < clause.end
    start = first_term.source.end if first_term and has_first else clause.start
    for cue in RENEWS.finditer(text, start, clause.end):
        if _DENIED.search(contract.before(cue.start(), 24)):
            return None
        if renewal := _length(values, Extent(cue.start(), clause.end), first_term):
            near = (max(clause.start, cue.start() - 70), min(clause.end, cue.end() + 20))
            is_automatic = AUTOMATIC.search(text, *near) or not _OPTIONAL.search(text, *near)
            if is_automatic or _UNLESS.search(text, cue.end(), clause.end):
                return renewal, contract.trim(*cue.span()) or renewal.source
            return renewal, None
    return None


def read_notice(values: ValueReader, clause: Extent, renews_itself: bool) -> Value | None:
    """The notice that stops a renewal. That which takes up an option is none."""
    text = values.contract.text
    if not (renews_itself or _STOPS_RENEWAL.search(text, *clause)):
        return None
    # Of "not more than 120 nor less than 90 days", the shorter sets the last day.
    for period in _periods(values, clause):
        if is_notice(values, period):
            return period
    blank = _BLANK_NOTICE.search(text, *clause)
    return blank and Value(None, Extent(*blank.span(1)))


def _periods(values: ValueReader, clause: Extent) -> list[Value]:
    found = values.periods(*clause)
    return [p for p in found if not _EARLIEST.search(values.contract.before(p.source.start, 16))]


def _length(values: ValueReader, rest: Extent, first_term: Value | None) -> Value | None:
    text = values.contract.text
    stated = next((p for p in _periods(values, rest) if not is_notice(values, p)), None)
    each = _EACH.search(text, *rest)
    if stated and not (each and each.end() + 25 < stated.source.start):
        return stated
    if each and each["same"]:
        return Value(first_term and first_term.period, Extent(*each.span()), True)
    if each:
        return Value(Period(1, "month" if each["month"] else "year"), Extent(*each.span()))
    unsettled = BLANK_LENGTH.search(text, *rest) or ENDLESS.search(text, *rest)
    return unsettled and Value(None, Extent(*unsettled.span(unsettled.lastindex or 0)))
