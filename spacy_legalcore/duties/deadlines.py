"""Recognise a time limit, and read its amount, unit and starting point."""

import re
from typing import NamedTuple

from ..quantities.dates import find_dates
from ..quantities.periods import parse_number
from .lexicon import NUMBERS, REDACTION_MARKS, UNIT_WORDS, UNITS_BY_WORD, word_set
from .tokens import Tokens

_DAY_TYPES = {"business": "business", "working": "business", "calendar": "calendar"}
_PERIOD_FILLERS = word_set("""
    a an the of period full consecutive additional further next first maximum and banking trading
    work contract such said that this following another applicable same initial aforementioned
""")
_MONTHS = word_set("""
    january february march april may june july august september october november december
""")
_DAY_WORDS = _MONTHS | word_set("""
    day monday tuesday wednesday thursday friday date dates deadline deadlines anniversary end close
    closing expiration expiry noon midnight beginning a.m. p.m.
""")
_DATE_WORDS = _DAY_WORDS | UNIT_WORDS
_TIME_WORDS = word_set("""
    period periods time times timeframe timeframes timeline timelines timescale timescales earlier
    deadline deadlines days
""")
_VAGUE_WORDS = word_set("reasonable reasonably shortest preceding past previous prior")
_NOTICE_FILLERS = word_set("' ’ 's ’s prior advance advanced written of previous ,")
_ORIGIN_WORDS = word_set("after of from following upon prior before")
_STARTING_WORDS = word_set("commencing beginning starting ending effective based expiring")
_FORUMS = word_set("court courts arbitrator arbitrators tribunal panel judge authority agency")
_SOON = word_set("within promptly soon")
_COMPARATIVES = word_set("later less fewer more longer")
_INFINITIVE = re.compile(r"t(?:V|v[dXC,.;&r])")
_FIGURE = re.compile(r"\d{1,4}(?:\.\d{1,2})?|\d,\d{3}")
# What ends the phrase that names a date or a starting point.
_PHRASE_END = re.compile(
    r"[.;:,()EMThw]|&a*[VMBSEnLt]|&a*v[dXC]|&?d?[XCo]+M|ta?V|ta?v[dXC]|tN[dX]|ia?[drXo]|&p"
    r"|(?<=[NCvsa])(?:d|[Xo]a?M)"
)
# The first of "(i) ... or (ii) ...".
_CHOICES = re.compile(r":?E[^.E]{1,40}E")
_PHRASE_END_WORDS = word_set("""
    unless if provided which by at in with via for pursuant as except without within subject upon
    together regarding and/or but using so accordingly
""")
_MAX_PERIOD_WORDS = 12
_MAX_PHRASE_WORDS = 30
_MAX_DATE_WORDS = 12


class Limit(NamedTuple):
    """A time limit, in word positions.

    origin: Where the starting point begins. It ends with the limit.
    obligations_only: Whether the words set a deadline only for an obligation, as "before" does.
    is_notice: Whether it is a period of notice.
    is_allowance: Whether it is for the infinitive that follows, as in "given ten days to cure".
    """

    start: int
    end: int
    amount: int | float | None = None
    unit: str | None = None
    day_type: str | None = None
    origin: int | None = None
    obligations_only: bool = False
    is_notice: bool = False
    is_allowance: bool = False


class _Period(NamedTuple):
    end: int
    amount: int | float | None
    unit: str | None
    day_type: str | None


def limit_at_cue(words: Tokens, i: int) -> Limit | None:
    """The limit that the word "within", "by", "on", "before", "prior" or "later" opens."""
    texts = words.texts
    cue, following = texts[i], texts[i + 1]
    if cue == "within":
        rest = i + 4 if texts[i + 3] == "than" else i + 1  # "within no more than"
        period = _read_period(words, rest)
        if period is not None:
            return _count_from(words, i, period)
        if following == "*" and words.tags[i + 2] in ",.;":
            return Limit(i, i + 2)
        return None if texts[i + 2] == "last" else _date_limit(words, i, i + 1, _TIME_WORDS)
    if cue == "later":
        start = _negation_before(words, i)
        if following != "than" or start is None:
            return None
        period = _read_period(words, i + 2)
        if period is not None and words.texts[i + 2] != "the":
            return _count_from(words, start, period)
        return Limit(start, _phrase_end(words, i + 2))
    if cue in ("on", "by") and following == "or" and texts[i + 2] in ("before", "prior"):
        rest = i + 3 + (texts[i + 3] == "to")
        if words.tags[rest] == "#" and (period := _read_period(words, rest)):
            return _count_from(words, i, period)
        return Limit(i, _phrase_end(words, rest))
    if cue == "by":
        if words.tags[i + 1] == "#" and ":" in following:
            return Limit(i, _phrase_end(words, i + 1))
        if words.tags[i + 1] == "#" and _read_period(words, i + 1):
            return None  # "extended by ten days"
        return _date_limit(words, i, i + 1, _DATE_WORDS)
    if cue == "on":
        if texts[i - 1] in _STARTING_WORDS or following in ("each", "every", "any", "a"):
            return None
        if texts[i + 2] in ("later", "earlier") and texts[i + 3] == "of":
            choices = _CHOICES.match(words.tags, i + 4)
            last = choices.end() if choices else i + 4
            return Limit(i, _phrase_end(words, last), obligations_only=True)
        limit = _date_limit(words, i, i + 1, _DAY_WORDS)
        return limit and limit._replace(obligations_only=True)
    if cue == "before" or (cue, following) == ("prior", "to"):
        rest = i + 1 + (cue == "prior")
        end = _phrase_end(words, rest)
        is_forum = words.tags[rest:end] == "X" or not _FORUMS.isdisjoint(texts[rest : rest + 4])
        if end > rest and texts[i - 2 : i] == ["at", "or"]:
            return Limit(i - 2, end, obligations_only=True)
        is_range = words.tags[i - 1] == "&" and words.tags[i - 2] in "pLa"  # "during or before"
        is_range |= words.tags[rest] == "&"
        if end > rest and not is_forum and not is_range:
            return Limit(i, end, obligations_only=True)
    return None


def limit_at_number(words: Tokens, i: int) -> Limit | None:
    """A limit that starts with its amount: "10 days before ...", "at least 30 days' notice"."""
    texts = words.texts
    period = _read_period(words, i)
    if period is None:
        return None
    start = i
    if texts[i - 3 : i] == ["not", "to", "exceed"] and not _SOON.isdisjoint(texts[i - 12 : i]):
        return _count_from(words, i - 3, period)
    if texts[i - 2 : i] == ["at", "least"]:
        start = i - 2
    elif texts[i - 3 : i] == ["a", "minimum", "of"]:
        start = i - 3
    elif texts[i - 1] == "than" and texts[i - 2] in _COMPARATIVES:
        start = _negation_before(words, i - 2) or i
    end = period.end
    while texts[end] in _NOTICE_FILLERS and end < period.end + 5:
        end += 1
    if texts[end] in ("notice", "notification") and texts[end + 1] != "period":
        limit = _count_from(words, start, period._replace(end=end + 1), backwards_only=True)
        return limit._replace(is_notice=True)
    limit = _count_from(words, start, period)
    if texts[start - 2 : start] == ["notice", "of"]:
        return limit._replace(is_notice=True)
    has = start - (4 if texts[start - 2 : start] == ["period", "of"] else 1)
    if words.tags[has] == "H" and "t" in words.tags[limit.end : limit.end + 15].partition(".")[0]:
        return limit  # "has ten days to cure"
    if _INFINITIVE.match(words.tags, limit.end) and words.tags[start - 1] not in "pLd":
        return limit._replace(is_allowance=True)
    if limit.end == period.end or texts[start - 1] in ("for", "of", "than", "the", "until"):
        return None
    if texts[period.end] in ("prior", "before", "in"):
        return limit
    is_due = texts[start - 1] in ("due", "payable", "net", "paid")
    return limit if is_due or texts[i - 2] in ("more", "longer") else None


def names_date(words: Tokens, limit: Limit) -> bool:
    """Whether a limit such as "before May 1" holds a day of the calendar."""
    following = range(limit.start + 1, limit.start + 4)
    return any(words.texts[i] in _MONTHS or _date_end(words, i) for i in following)


def _date_end(words: Tokens, start: int) -> int | None:
    """Where the date ends that word `start` opens."""
    if "#" not in words.tags[start : start + 3]:
        return None
    texts = words.texts[start : start + _MAX_DATE_WORDS]
    line = " ".join(texts).title()
    found = find_dates(line)
    if not found or found[0].start:
        return None
    return start + len(line[: found[0].end].split())


def _negation_before(words: Tokens, i: int) -> int | None:
    """Where "no", "not" or "in no event" starts, if it ends just before word `i`."""
    if words.texts[i - 1] in ("no", "not"):
        return i - 1
    return i - 3 if words.texts[i - 3 : i - 1] == ["in", "no"] else None


def _read_period(words: Tokens, start: int) -> _Period | None:
    """Read "thirty (30) business days". The amount is None if redacted or stated two ways."""
    texts, tags = words.texts, words.tags
    figures: list[str] = []
    spelled: list[str] = []
    day_type, redacted = None, False
    for i in range(start, start + _MAX_PERIOD_WORDS):
        for part in texts[i].split("-"):
            if part in UNITS_BY_WORD:
                amounts = set(map(parse_number, filter(None, [*figures, " ".join(spelled)])))
                if not amounts and not redacted:
                    if texts[start] not in ("a", "an") or part.endswith("s"):
                        return None
                    amounts = {1}
                amount = amounts.pop() if len(amounts) == 1 and not redacted else None
                return _Period(i + 1, amount, UNITS_BY_WORD[part], day_type)
            if part in NUMBERS:
                spelled.append(part)
            elif _FIGURE.fullmatch(part):
                figures.append(part)
            elif part in _DAY_TYPES:
                day_type = _DAY_TYPES[part]
            elif tags[i] not in ".,;:" and not part.strip(REDACTION_MARKS) and part:
                redacted = True
            elif redacted and part in _ORIGIN_WORDS:
                return _Period(i, None, None, None)
            elif part and tags[i] not in "()" and part not in _PERIOD_FILLERS:
                return None
    return None


def _count_from(words: Tokens, start: int, period: _Period, backwards_only: bool = False) -> Limit:
    texts = words.texts
    i = period.end
    for noun in range(i, i + 3):
        if texts[noun] == "period":
            i = noun + 1  # "the ten-day cure period"
        if words.tags[noun] not in "NvPC":
            break
    end, origin = i, None
    i += texts[i] == "immediately" or texts[i : i + 2] == [",", "after"]
    if texts[i : i + 2] == ["in", "advance"]:
        end = i + 2
        origin = i + 3 if texts[i + 2] == "of" else None
    elif texts[i : i + 2] == ["prior", "to"]:
        origin = i + 2
    elif texts[i : i + 2] == ["prior", "thereto"]:
        end = i + 2
    elif texts[i] == "before":
        origin = i + 1
    elif not backwards_only:
        if texts[i] in _ORIGIN_WORDS:
            origin = i + 1
        elif texts[i] in ("thereafter", "thereof", "hereof"):
            end = i + 1
    if origin is not None:
        phrase_end = _phrase_end(words, origin)
        end, origin = (phrase_end, origin) if phrase_end > origin else (end, None)
    return Limit(start, end, period.amount, period.unit, period.day_type, origin)


def _date_limit(words: Tokens, start: int, rest: int, heads: frozenset[str]) -> Limit | None:
    """A limit whose phrase opens with a noun phrase that one of `heads` ends or dates."""
    texts, tags = words.texts, words.tags
    if heads is not _TIME_WORDS and _date_end(words, rest):
        return Limit(start, _phrase_end(words, rest))
    for i in range(rest, rest + 7):
        is_modifier = (
            tags[i] in "dC#N()Pva"
            or texts[i] == "that"
            or (tags[i] == "&" and heads is _TIME_WORDS)
        )
        if texts[i] in _VAGUE_WORDS or not (is_modifier or texts[i] in heads):
            return None
        if texts[i] in heads and (tags[i + 1] not in "CNv" or texts[i + 1] in heads):
            return Limit(start, max(_phrase_end(words, rest), i + 1))
    return None


def _ends_phrase(words: Tokens, i: int) -> bool:
    return words.texts[i] in _PHRASE_END_WORDS or _PHRASE_END.match(words.tags, i) is not None


def _phrase_end(words: Tokens, start: int) -> int:
    texts, tags = words.texts, words.tags
    end = start
    while end < start + _MAX_PHRASE_WORDS:
        if date_end := _date_end(words, end):
            end = date_end
        elif tags[end - 1 : end + 2] == "#,#":  # "May 1, 2030"
            end += 2
        elif tags[end : end + 3] == "(#)":
            end += 3
        elif texts[end] == "by" and tags[end + 1] == "X" or texts[end] == "in" == texts[end - 2]:
            end += 1
        elif texts[end + 1] == "which" and tags[end] in "pL":
            end += 2
        elif tags[end] in ".;:,Eh" or (end > start and _ends_phrase(words, end)):
            break
        else:
            end += 1
    while end > start and tags[end - 1] in "&pdtLr":
        end -= 1
    return end
