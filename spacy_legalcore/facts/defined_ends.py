"""The end that a contract gives a name, such as "Maturity Date" or "Expiration Date"."""

import re
from datetime import date

from .definitions import Site
from .expiry import CHOICE, END_NAME, anniversaries
from .key_dates import KeyDates
from .term_uses import Key
from .text import Extent
from .values import Value

_MATURITY = ("maturity", "date")
_WHOLE_LOAN = [("final", *_MATURITY), _MATURITY, ("scheduled", *_MATURITY), ("stated", *_MATURITY)]
_LOAN = re.compile(
    r"\b(?:borrowers?|lenders?|(?:credit|loan|facility) agreement|promissory note)\b", re.IGNORECASE
)
_ITEM = re.compile(r":? (?:\(\w{1,3}\) )?")
_NEXT_ITEM = re.compile(r"\(\w{1,3}\) | (?:or|and) ")
_CONDITION = re.compile(r",? (?:if|in the event)\b")
# The end of a job in a severance agreement, or of an instrument that the contract calls for.
_ANOTHER_END = re.compile(r"employ|resign|letter of credit|warrant(?:y|ies)|option", re.IGNORECASE)
_LONGEST_MEANING = 600
_HEAD = 5000


def find_maturity(dates: KeyDates) -> Value | None:
    """When a loan falls due before any extension, or the last of several. None if it is no loan."""
    if not _LOAN.search(dates.text, 0, _HEAD):
        return None
    ends = {
        key: _read(dates, key, site)
        for key, site in dates.sites.items()
        if key[-2:] == _MATURITY and "extended" not in key and _is_own(dates, site)
    }
    if whole := [ends[key] for key in _WHOLE_LOAN if key in ends]:
        return next((end for end in whole if end.day), whole[0])
    return max(ends.values(), key=lambda end: end.day or date.max, default=None)


def find_named_end(dates: KeyDates) -> Value | None:
    """An Expiration or Termination Date, if it has a day."""
    for key, value in dates.named.items():
        if not END_NAME.fullmatch(" ".join(key).title()):
            continue
        if site := dates.sites.get(key):
            sentence = dates.contract.sentence_at(site.term.start)
            if _ANOTHER_END.search(dates.text, sentence.start, site.term.start):
                continue
            value = _read(dates, key, site)
        if value.day:
            return value
    return None


def _is_own(dates: KeyDates, site: Site) -> bool:
    """False for a term of an attached form, and for one that another document defines."""
    return not (site.is_pointer or site.meaning is None or dates.contract.is_attached(site.term[0]))


def _read(dates: KeyDates, key: Key, site: Site) -> Value:
    named = dates.named.get(key) or Value(None, site.term)
    if site.meaning is None or site.is_pointer:
        return named
    if site.bracket:
        # After a choice, the name may be for the whole of it or for its last item.
        written = dates.values.dates(*site.meaning)[-1:]
        is_adjacent = written and site.meaning.end - written[0].source.end < 3
        choice = CHOICE.search(dates.text, *site.meaning)
        return written[0] if is_adjacent and not choice else named
    start, end = site.meaning.start, min(site.meaning.end, site.meaning.start + _LONGEST_MEANING)
    starts = [start]
    if choice := CHOICE.search(dates.text, start, end):
        if choice["later"]:
            return Value(None, site.meaning)
        first = _ITEM.match(dates.text, choice.end())
        starts += [first.end()] if first else []
        starts += [item.end() for item in _NEXT_ITEM.finditer(dates.text, choice.end(), end)]
    elif named.day:
        return named
    found = filter(None, (_day_at(dates, position, end) for position in starts))
    return min(found, key=lambda value: value.day or date.max, default=Value(None, site.meaning))


def _day_at(dates: KeyDates, start: int, end: int) -> Value | None:
    """The day that an item names, unless it holds only on a condition."""
    counted = [v for v in anniversaries(dates, Extent(start, end)) if v.source.start <= start + 4]
    value = counted[0] if counted else dates.resolve(start, end)
    if value is None or value.day is None or dates.is_past(value):
        return None
    return None if _CONDITION.match(dates.text, value.source.end) else value
