"""The words of a duty's time, such as "within 30 days of delivery", taken apart."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..letters import PlainLetters, plain_letters
from .dates import find_dates
from .numbers import BLANK, NUMBER_WORDS, parse_number
from .periods import Period, PeriodMatch, find_nth_days, find_periods

Offsets = tuple[int, int]


def _pattern(source: str) -> re.Pattern[str]:
    """A space in the source stands for any white space."""
    return re.compile(source.replace(" ", r"\s+"), re.IGNORECASE)


_LIMIT = (
    r"(?:within|(?:later|less|fewer|more|longer) than|at least|(?:minimum|maximum) of"
    r"|exceed(?:ing)?)"
)
# A period is the time's own after a limit, or after these words alone. Any other lies in its
# starting point, as in "promptly after each three-month period".
_OPENING_WORDS = _pattern(
    r"(?:\W|\b(?:a|an|the|that|said|this|of|on|or|by|in|at|to|up|for|over|during|until|upon"
    r"|with|after|following|before|prior|net|no|not|date|day|which|is|period|term|equal|next|new"
    r"|first|last|final|initial|further|additional|minimum|maximum|passage|expiry|expiration|end"
    r"|ending|due|payable|only|between|about|throughout|least"
    r"|applicable|subsequent|and|half)\b)*"
)
_AFTER_LIMIT = _pattern(
    rf"\b(?:{_LIMIT}|during)"
    r"(?:\W|\b(?:a|an|the|such|half|period|of|next|following|first)\b)*$"
)
_NUMBER = rf"(?P<number>{NUMBER_WORDS}|\b\d{{1,4}})(?:\s*\(\d+\))?"
_TO = r",? (?:nor|and|but|or|to) (?:not? )?(?:(?:more|less|fewer|later|earlier) than )?"
_RANGE_BEFORE = _pattern(rf"{_NUMBER}(?:{_TO}|\s*[-–]\s*)$")
_RANGE_BETWEEN = _pattern(r"['’]?,? (?:nor|and|but|or) (?:not? )?(?:more|less|fewer) than ")
_COUNTS_FROM = _pattern(r" (?:after|following|before|prior)")
_STRUCK_OUT = _pattern(rf"(?:{_NUMBER} )?{BLANK}(?:\s*\(\s*{BLANK}\s*\))?")
_NET = _pattern(r"\bnet[-\s](\d{1,3})\b")

_NOTICE_AFTER = _pattern(
    r"(?:[\s'’,]|\b(?:s|prior|advanced?|written|previous|of|period|irrevocable|formal)\b)*"
    r"noti(?:ce|fication)"
)
_NOTICE_BEFORE = _pattern(
    rf"\bnotice (?:period |to (?:\w+ ){{1,3}}?(?=of))?(?:of )?(?:not? )?(?:{_LIMIT} )?$"
)
_ORIGIN = (
    r"(?:(?P<before>prior to|before|preceding|in advance of|ahead of)"
    r"|after|following|from(?! time to)|(?<!agreed\s)upon|subsequent to"
    r"|(?:commencing|beginning|starting)(?: (?:on|with|from|upon))?|as of{}) "
)
_ORIGIN_NEXT = _pattern(
    r"(?:[\s'’,)]|\(\d+\)|\b(?:s|period|term|time|immediately|next|counted|calculated|cure|grace)\b)*"
    + _ORIGIN.format("|of")
)
# After these words alone, "three weeks of vacation" says how much, and counts from nothing.
_HOW_MUCH = _pattern(
    r"(?:\W|\b(?:for|an?|of|up to|at least|not?|(?:less|fewer|more) than|minimum|maximum|period"
    r"|further|additional)\b)*"
)
_OF = _pattern(r"['’]? of ")
_ORIGIN_ANYWHERE = _pattern(r"\b" + _ORIGIN.format(""))
_BACKWARDS = _pattern(r"\W*(?:in advance|prior|before|earlier)")
_IN_ADVANCE = _pattern(r"\W*(?:in advance|prior)\W*$")

_DEADLINE = _pattern(
    r"\W*(?:(?:and|but|only|due|payable|in (?:any|all|no) (?:events?|case)|at any time|on a date"
    r"|by(?= not? ))\W+)*(?:within|not? later than|later than|(?:(?:on|at|by) or )?"
    r"(?P<before>before|prior to)|by)\b\s*"
)
_MOMENT = _pattern(
    r"\W*(?:(?:on|upon|at|as of)(?! or after| and after)|(?:concurrent|simultaneous)(?:ly)? with)"
    r"\b\s*"
)
_DURATION = _pattern(
    r"\W*(?:(?:only|both|at (?:any time|all times))\W+)?(?:for|during|through\s*out|through|until"
    r"|till|while|over|[sa][so] long as|at all times|from(?! time)|to|up to|up until|between"
    r"|commencing|beginning|starting|in perpetuity|perpetual|forever|indefinitely|thereafter"
    r"|on (?:or|and) after)\b"
)
_END = _pattern(
    r"\b(?:until|till|through|up to and including|(?<!prior\s)to|ending(?: on)?|expiring(?: on)?) "
)
_VAGUE = _pattern(
    r"\b(?:prompt|immediate|forthwith|as soon|reasonabl|timely|delay|time to time|any time"
    r"|at once|practica|regular|periodic|business hours|such (?:other )?times?\b|no time|basis)"
)
_CHOICE = _pattern(r"\b(?:earlier|later|earliest|latest|sooner|longer|shorter) (?:of|to occur)\b")
# Clear days and full months are counted in more than one way.
_UNSURE = _pattern(
    r"\b(?:whichever|if (?:later|earlier|sooner)|on or (?:about|around)|approximately|clear"
    r"|(?:full|complete|whole) (?:calendar )?(?:month|quarter|year)s?"
    r"|(?:fiscal|contract|lease|calendar) (?:quarter|year)s (?:after|following|from|before))\b"
)
# Before a period, these make its day the first on which to act, if it is counted forwards...
_NOT_SOONER = _pattern(
    r"(?:^\W*(?:only |on or |at any time )?(?:after|following)|at least|minimum of"
    r"|(?:not?|event|case) (?:\w+ )?(?:less|fewer|earlier|sooner) than|^\W*(?:more|later) than"
    r"|not (?:before|until|prior to))\b"
)
# ...and these, if it is counted backwards.
_NOT_LONGER = _pattern(
    r"\b(?:within|during|up to|(?:not?|event|case) (?:\w+ )?(?:more|earlier|sooner) than"
    r"|^(?:less|fewer) than)\b"
)
_SHORT_OF = _pattern(r"^\W*(?:(?:at any time )?(?:before|prior to)|(?:less|fewer|more) than)\b")
# What comes before the end of a day, or before an hour of it, can be done on that day.
_WITHIN_DAY = _pattern(r"\b(?:end|close|expir\w+|midnight|noon|o'clock|[ap]\.?m)\b|\d:\d|\d[ap]m")

_EVERY = _pattern(
    r"\b(?:each|every|per|(?:once|twice|times) (?:in )?(?:a|any))\s"
    r"(?P<other>\s*other\s)?(?:\s*(?:calendar|fiscal|contract|full|such|licen[cs]e|lease)\s)*\s*"
)
_EVERY_UNIT = _pattern(
    r"(?:(business|working) )?(hour|day|week|month|quarter|year|annum|anniv"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
)
_ADVERB = _pattern(
    r"\b(?:(?P<semi>semi|half)|(?P<bi>bi))?[-\s]?"
    r"(?P<word>hourly|daily|weekly|fortnightly|monthly|quarterly|yearly|annual(?:ly|(?= basis)))\b"
)
_SEVERAL_TIMES = _pattern(r"\b(?:twice|times)\b(?<!all\stimes)")
_ADVERB_UNITS = {"dai": "day", "annual": "year", "annum": "year", "anniv": "year"}
_LONGEST = 2000


class TimeWords(NamedTuple):
    """What the words of a time say, by character offsets into them.

    start: The event or date that it counts from.
    before: Whether it lies before that, rather than after.
    day: The words that name the day on which it falls or ends, if it is not counted.
    is_settled: Whether it is a single day. "The earlier of" two is not.
    due: How many days after that day is the last on which to act: -1 for "before 1 May". None if
        the words set no last day.
    """

    kind: str
    period: Period | None = None
    start: Offsets | None = None
    before: bool = False
    day: Offsets | None = None
    is_settled: bool = True
    due: int | None = 0


def parse_time(text: str) -> TimeWords:
    """Tell a deadline, a notice period, a duration and a frequency apart. The rest is "vague"."""
    if plain_letters(text) != text:
        plain = PlainLetters(text)
        time = parse_time(plain.text)
        start, day = (own and plain.locate(*own) for own in (time.start, time.day))
        return time._replace(start=start, day=day)
    text = text[:_LONGEST]
    own = next(_own_periods(text), None)
    repeats = _frequency(text)
    if repeats and (repeats.start <= own.start if own else not _DEADLINE.match(text)):
        is_single = not _SEVERAL_TIMES.search(text, 0, repeats.end)
        period = repeats.period if is_single else repeats.period._replace(amount=None)
        return TimeWords("frequency", period)
    time = _uncounted(text) if own is None else _counted(text, own)
    if time.kind not in ("deadline", "notice"):
        time = time._replace(due=None)
    return time._replace(is_settled=False) if _UNSURE.search(text) else time


def _own_periods(text: str) -> Iterator[PeriodMatch]:
    """A period whose unit is struck out has the unit ""."""
    found = find_periods(text, whole_ranges=False)
    found += [day for day in find_nth_days(text) if _COUNTS_FROM.match(text, day.end)]
    found += [PeriodMatch(*net.span(), Period(int(net[1]), "day")) for net in _NET.finditer(text)]
    taken = [match[:2] for match in found] + [date[:2] for date in find_dates(text)]
    for blank in _STRUCK_OUT.finditer(text):
        if not any(start < blank.end() and blank.start() < end for start, end in taken):
            found.append(PeriodMatch(*blank.span(), Period(None, "")))
    for match in sorted(found, key=lambda match: (match.start, -match.end)):
        lead = text[: match.start]
        if span := _RANGE_BEFORE.search(lead):
            lead = lead[: span.start()]
        if not _CHOICE.search(lead) and (
            _OPENING_WORDS.fullmatch(lead)
            or _AFTER_LIMIT.search(lead)
            or _NOTICE_BEFORE.search(lead)
            or (_NOTICE_AFTER.match(text, match.end) and not lead.rstrip().endswith("such"))
        ):
            yield match


def _counted(text: str, own: PeriodMatch) -> TimeWords:
    lead, end, period = text[: own.start], own.end, own.period
    amounts = [period.amount]
    if span := _RANGE_BEFORE.search(lead):
        amounts.append(parse_number(span["number"]))
    following = next((match for match in find_periods(text) if match.start >= end), None)
    if following is not None:
        between = text[end : following.start]
        if _RANGE_BETWEEN.fullmatch(between) and following.period[1:] == period[1:]:
            amounts, end = [*amounts, following.period.amount], following.end
        elif _RANGE_BETWEEN.fullmatch(between) or between.strip() in ("and", "plus", "or", "to"):
            amounts, end = [None], following.end
    notice = _NOTICE_AFTER.match(text, end)
    origin = _ORIGIN_NEXT.match(text, end)
    is_length = _OF.match(text, end) and _HOW_MUCH.fullmatch(lead)
    if is_length and not (notice or _NOTICE_BEFORE.search(lead) or _NET.match(text)):
        origin, lead = None, ""
    if notice:
        origin = _ORIGIN_ANYWHERE.search(text, notice.end())
        origin = origin if origin and origin["before"] else None
    before = bool(origin["before"] if origin else not notice and _BACKWARDS.match(text, end))
    if notice or _NOTICE_BEFORE.search(lead) or _IN_ADVANCE.match(text, end):
        kind = "notice"
    elif _DURATION.match(lead) and not re.search(r"(?i)\bwithin\b|\blater\b", lead):
        kind = "duration"
    else:
        kind = "deadline" if lead.strip() or origin or _NET.match(text) else "duration"
    # Of a range, the end that is the last chance.
    stated = [amount for amount in amounts if amount is not None]
    last = min if before or kind == "notice" else max
    amount = last(stated) if stated == amounts else None
    counted = period._replace(amount=amount) if period.unit else None
    due: int | None = -1 if _SHORT_OF.match(lead) and not _WITHIN_DAY.search(lead) else 0
    if len(amounts) == 1 and (_NOT_LONGER if before else _NOT_SOONER).search(lead):
        due = None
    return TimeWords(kind, counted, _rest(text, origin), before, due=due)


def _uncounted(text: str) -> TimeWords:
    origin = _ORIGIN_ANYWHERE.search(text)
    start, before = _rest(text, origin), bool(origin and origin["before"])
    deadline, dates = _DEADLINE.match(text), find_dates(text)
    is_vague = _VAGUE.search(text, 0, origin.end() if origin and origin.start() else len(text))
    # "Promptly, and in any case by 1 May"
    late = re.search(r"(?i)\b(?:later\s+than|(?:event|case),?\s+by)\s", text)
    if late and not deadline:
        return TimeWords("deadline", day=_day(text, late))
    if re.search(r"(?i)\bnotice\b", text) and re.match(
        r"(?i)\W*(?:on|upon|with|by|reasonable|prior\s+(?!to)|advance)", text
    ):
        words = text[: text.lower().index("notice")]
        if not re.search(r"(?i)\b(?:of|the|after|before|to)\b", words):
            return TimeWords("notice")
    if deadline and (dates or not is_vague or deadline["before"]):
        if deadline["before"]:
            is_same_day = " or " in " ".join(deadline[0].lower().split())
            named = None if dates else _rest(text, deadline)
            due = 0 if is_same_day or _WITHIN_DAY.search(text) else -1
            return TimeWords(
                "deadline", None, named, not is_same_day, _day(text, deadline), due=due
            )
        return TimeWords("deadline", day=_day(text, deadline))
    if duration := _DURATION.match(text):
        end = _END.search(text)
        if end and origin and origin.end() < end.start():
            start = origin.end(), len(text[: end.start()].rstrip().removesuffix("and").rstrip(", "))
        elif origin and origin.start() > duration.end():
            start, before = None, False
        return TimeWords("duration", None, start, before, end and _day(text, end))
    moment = _MOMENT.match(text)
    if moment and not is_vague:
        named = None if dates else _rest(text, moment)
        return TimeWords("deadline", start=named, day=_day(text, moment))
    if dates and not origin:
        kind = "vague" if "earlier than" in text.lower() else "deadline"
        return TimeWords(kind, day=dates[0][:2] if len(dates) == 1 else None)
    # "Promptly, and in any case before 1 May"
    lead = text[: origin.start()] if origin else ""
    if dates and origin and before and re.search(r"(?i)(?:event|case|but|and),?\s+$", lead):
        due = 0 if _WITHIN_DAY.search(text) else -1
        return TimeWords("deadline", before=True, day=_day(text, origin), due=due)
    return TimeWords("vague", None, start, before)


def _day(text: str, cue: re.Match[str]) -> Offsets | None:
    """The words after a cue that may name a day: a lone date, or else all of them."""
    rest = text[cue.end() :]
    dates = find_dates(rest)
    if len(dates) == 1:
        lead = rest[: dates[0].start]
        is_part = _ORIGIN_ANYWHERE.search(lead) or re.search(
            r"(?i)\b(?:of|which|ending)\s", lead.replace("close of", "")
        )
        if not (_CHOICE.search(rest) or is_part):
            return cue.end() + dates[0].start, cue.end() + dates[0].end
    return _rest(text, cue)


def _rest(text: str, cue: re.Match[str] | None) -> Offsets | None:
    end = len(text.rstrip().rstrip(",;:"))
    return (cue.end(), end) if cue and cue.end() < end else None


def _frequency(text: str) -> PeriodMatch | None:
    """The first words that repeat the duty, unless they only describe a starting point."""
    found = []
    if adverb := _ADVERB.search(text):
        word = adverb["word"].lower().removesuffix("ly")
        unit = _ADVERB_UNITS.get(word, word)
        period = Period(2, "week") if word == "fortnight" else Period(1, unit)
        if adverb["semi"] or adverb["bi"]:
            # "Biweekly" is twice a week to some, and every other week to others.
            is_half_year = adverb["semi"] and unit == "year"
            period = Period(6, "month") if is_half_year else Period(None, unit)
        found.append(PeriodMatch(*adverb.span(), period))
    if every := _EVERY.search(text):
        counted = find_periods(text[every.end() :])
        if counted and counted[0].start == 0:
            found.append(PeriodMatch(*every.span(), counted[0].period))
        elif named := _EVERY_UNIT.match(text, every.end()):
            unit = _ADVERB_UNITS.get(named[2].lower(), named[2].lower())
            unit = "week" if unit.endswith("day") and unit != "day" else unit
            period = Period(2 if every["other"] else 1, unit, bool(named[1]))
            found.append(PeriodMatch(*every.span(), period))
    first = min(found, key=lambda match: match.start, default=None)
    if first is None or _ORIGIN_ANYWHERE.search(text, 0, first.start):
        return None
    # "No more than once a year" has a limit and a period, but no deadline.
    return first._replace(start=0) if re.search(r"(?i)\b(?:once|twice|times)\b", text) else first
