"""Whole sums of money and percentages, such as "One Million Dollars ($1,000,000) per annum"."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from babel.numbers import get_currency_precision
from spacy.lang.en.stop_words import STOP_WORDS

from ..letters import in_plain_letters
from .currencies import USUAL, WORDLIKE, choose_currency, currencies
from .numbers import (
    BLANK,
    DASH,
    LABEL,
    NUMBER,
    NUMBER_BEFORE,
    NUMBER_WORDS,
    OPENING_WORD,
    SCALE,
    SCALES,
    TILDE,
    only_value,
    read_number,
)

_SCALES = SCALES | {"hundred": 100, "k": 1000, "cr": 10**7, "b": 10**9, "bn": 10**9, "bln": 10**9}
_SCALES |= dict.fromkeys(("m", "mm", "mn", "mil", "mln", "mio", "mill"), 10**6)
_NUMBER = re.compile(rf"{NUMBER}|{BLANK}", re.IGNORECASE)
# Trying the whole grammar at every word would take most of the time.
_MAY_OPEN = re.compile(rf"[\d.\[{{_*●•¼-¾⅓-⅞]|\b(?:{OPENING_WORD})", re.IGNORECASE)
# After a space, "B." opens the next paragraph.
_SCALE = re.compile(
    rf"[{DASH}\s]{{0,40}}({SCALE}|hundred\b)|\s?(mm|mn|mill?|mln|mio|bl?n|cr)\b"
    r"|([kmb])\b| ([km])\b(?![.)/&-]\s?\w)",
    re.IGNORECASE,
)
_PERCENT = re.compile(
    rf"[{DASH}\s]{{0,40}}(?:(?:of\s+)?an?\s+(?=per))?"
    r"(?:[%％](?:\s+per\s?cent\b)?|per[-\s]{0,3}cent(?:um)?\b|percentage\s+points?\b"
    r"|(?P<basis>basis\s+points?|bps|(?-i:bp))\b)",
    re.IGNORECASE,
)
_CENTS = re.compile(
    r"\s{0,40}(?:¢|(euro\s?|u\.?s\.?\s)?cents?\b|(pence|penny)\b)|(?-i:(p))\b", re.IGNORECASE
)
_COUNTRY = re.compile(
    r" ?(\()?(?:in )?(U\.S\.|US\b|(?i:cdn|cnd|canadian|australian)\b)(?(1)\.?(?: funds)?\)"
    r"|(?: funds| currency|(?=\s*(?:[.,;()]|$|(?:per|to|for|and|in|on|by|within)\b))))"
)
_GARBLED = re.compile(
    r"(?i)(?!per|and|to|for|in)[^\W\d]|[.,]?[*_\[]|,\s\d{3}\b(?!%)|(?: [.,]|/|[.,][ol]+)\d"
)
_TIME = r"(?:hour|day|week|month|year|annum|hr|mo|yr)\b"
_RATE = re.compile(
    rf"(?!\s*\n\s*\n\s*(?-i:Per))(?:,(?=\s*per\s+{_TIME}))?"
    rf"\s*(?:(?:(?:/\s*)?per\s+|/\s?(?=[a-z]{{2}})|an?\s+(?={_TIME}))"
    r"(?P<per>(?:(?:square|sq\.?|rentable|cubic|metric|linear|additional|calendar|full|contract|each"
    r"|business|fiscal|common|single|man|net|gross|such|new|half|monthly|annual|full-time"
    r"|person(?=\s(?:hour|day)\b)|[a-z]{3,}(?:ed|ing)|\$?\d[\d,.]*"
    rf"|{NUMBER_WORDS}|{SCALE})\s+)*(?:(?-i:[A-Z][a-z]+(?: [A-Z][a-z]+){{1,2}})|\$\d[\d,.]*\d"
    r"|sq\.?\s?(?:m|ft)|(?!(?:the|this|section|cent|per|and|or|of|for|to|in|on|by|with|will|shall"
    rf"|may|is|{NUMBER_WORDS}|\w{{3,}}ed)\b)"
    rf"(?:(?!{_TIME})[a-z]+/(?!per\b|{_TIME}))?[a-z]+(?:-[a-z]+)?))\b|p\.a\.)",
    re.IGNORECASE,
)
# "Per change order" is not "per change", though "per share price" is per share.
_NEXT_NOUN = re.compile(r" (?!shall|prior|sold|paid)([a-z]{3,}|[A-Z](?= ))\b(?<!s)(?<!ed|ly|ng|le)")
_WHOLE_UNIT = re.compile(rf"\b(?:{_TIME}|quarter|share|unit|occurrence)$")
# Before these, "per" means "according to".
_ACCORDING_TO = re.compile(
    r"\b(?:directions?|instructions|specifications?|drawings|plans|proposal|exhibit|schedule"
    r"|appendix|addendum|attached|article|paragraph|clause|above|below|your|our)\b"
)
_RATES = {"annum": "year", "diem": "day", "mo": "month", "yr": "year", "hr": "hour"}
_LABEL = re.compile(rf"(?i)\b(?:{LABEL}|year)\s+$")
_RANGE = re.compile(rf"\s*(?:[{DASH}{TILDE}]|to|through)\s*", re.IGNORECASE)
# A weight, an address, a heading, the cells of a table of bank accounts.
_OTHER_SENSE = re.compile(
    r"[^£]*(?<![ahn]\s)\b(?i:pounds?|won)|\d+p|[\d.]+\s+(?:Sterling|Dong|Rand)"
    r"|\d+\.\d\s+(?:US\s)?(?:Dollars|Euros?)|[A-Z]+ *\n\s*\n\s*\d+"
)
# "USD 3M LIBOR" and "3 USD/ZAR" name rates, "dollars one month" a time, "SEK 4 HOLDINGS" a firm.
_NO_SUM = re.compile(
    r"\s+(?:LIBOR|EURIBOR|SOFR|(?:day|week|month|year)s?\b)|(?<=[A-Z]{3} \d) [A-Z]{4}"
    r"|(?<=[A-Z]{3})/[A-Z]{3} exchange"
)
# The rest of a number, misplaced: "one percent and one-half", "two dollars five ten cents".
_STRAY_PART = re.compile(
    rf"(?i)\s+and\s+(?:a|one)[-\s]half\b(?![-\s]+[a-z])|(?:\s+{NUMBER_WORDS}){{1,3}}\s+cents"
)
# A form whose whole number is still to be filled in: "$ .00", "and 00/100 Dollars".
_ONLY_CENTS = re.compile(r"\.0+|(?:\d\d|no|xx)/100\w*", re.IGNORECASE)
# A table that says its sums are scaled, up to the next end of a sentence.
_SCALED_TABLE = re.compile(
    r"\((?:[^()]{0,30}\bin\s+(?:thousands|[mb]illions)\b[^()]{0,50}|(?:in )?\$?000['’]?s?)\)"
    r"(?s:(?!(?-i:[a-z]{4})\.\s).){0,5000}",
    re.IGNORECASE,
)
# What stands before the first character of a figure that has lost its beginning.
_CUT = re.compile(r"(?i)(?:(?:\d[.,/]|\b(?:no|xx|l)/|[_*]\]?[.,]).|[_*]\]?\.)\Z")
_NEXT_ITEM = re.compile(r"\s+\d\d?\.\s+[A-Z]")
_REACH = 40


class Amount(NamedTuple):
    """A sum of money or a percentage. Whatever the words leave open is None.

    currency: Its ISO 4217 code.
    percentage: 1.5 for "1.5%".
    per: What it is a rate of, such as "month".
    """

    value: int | float | None = None
    currency: str | None = None
    percentage: int | float | None = None
    per: str | None = None


class AmountMatch(NamedTuple):
    """is_certain: False for what is an amount only in some uses: "one half", "500 pounds"."""

    start: int
    end: int
    amount: Amount
    is_certain: bool = True


class _Stated(NamedTuple):
    """A number with the marks beside it, of which one may be "%".

    unit: What it counts: a hundredth for cents and basis points.
    """

    start: int
    end: int
    number: str
    readings: set[Fraction]
    marks: frozenset[str] = frozenset()
    unit: Fraction = Fraction(1)
    is_scaled: bool = False

    @property
    def values(self) -> set[Fraction]:
        return {reading * self.unit for reading in self.readings}

    def joined(self, other: "_Stated", values: set[Fraction]) -> "_Stated":
        marks = self.marks | other.marks
        return self._replace(end=other.end, readings=values, marks=marks, unit=Fraction(1))


@in_plain_letters
def find_amounts(text: str, meanings: Mapping[str, str | None] = USUAL) -> list[AmountMatch]:
    """Every amount in the text, whole. A range, or words and figures that disagree, has no value.

    meanings (Mapping): The currency of a bare "$" or "rupees", from `infer_currencies`.
    """
    found: list[_Stated] = []
    reached = 0
    for opening in _MAY_OPEN.finditer(text):
        if opening.start() >= reached and (number := _NUMBER.match(text, opening.start())):
            found.append(_with_marks(text, number, reached))
            reached = found[-1].end
    for join in (_join_parts, _join_restated, _join_parts, _join_range):
        found = _joined(text, found, join)
    tables = [range(*table.span()) for table in _SCALED_TABLE.finditer(text)]
    found = [s._replace(readings=set()) if _is_partial(text, s, tables) else s for s in found]
    matches = [match for stated in found if (match := _to_match(text, stated, meanings))]
    # The number in "$5 per 100 units" is part of the rate.
    before = [None, *matches]
    return [b for a, b in zip(before, matches, strict=False) if not a or a.end <= b.start]


@cache
def _currency_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    name = currencies().pattern
    return (
        re.compile(rf"(?:({name})\s?)?({name})(?:[^\S\n]{{0,20}}|\s{{1,3}})\[?$", re.IGNORECASE),
        re.compile(
            rf"(?:/-|[.,]-{{1,2}})?\]?(?:\s{{0,40}}|-)(\()?(in\s+)?({name})"
            r"(?(1)\)|(?!\s?\$|[-\s]dollar|-denom))",
            re.IGNORECASE,
        ),
    )


def _with_marks(text: str, number: re.Match[str], reached: int) -> _Stated:
    stated = _Stated(*number.span(), number[0], read_number(number[0]))
    window = max(reached, stated.start - _REACH), stated.start
    last = text[slice(*window)].rstrip("[ \xa0\t\r\n").removesuffix(".")
    before = currencies().may_end(last) and _currency_patterns()[0].search(text, *window)
    if before:
        names = [name for name in before.groups() if name and _is_currency(name, stated, text)]
        # "In dollars 30 days later" holds no sum.
        is_noun = before[2].islower() and len(before[2]) > 3 and not re.search("[.,]", number[0])
        if before[2] in names and not is_noun:
            start = before.start(1 if before[1] in names else 2)
            stated = stated._replace(start=start, marks=frozenset(map(currencies().mark, names)))
    lead = text[max(stated.start - _REACH, 0) : stated.start]
    # The figure ends a name: "line D2", "rated Ba1", "CD4%".
    if not stated.marks and number[0].isdigit() and re.search(r"\b[A-Z]([a-z]{,2}|[A-Z])\Z", lead):
        return stated._replace(readings=set())
    stated = _with_ending(text, stated)
    # A minus sign looks like a dash, and to a banker "$2,500M" is in thousands.
    is_signed = re.search(r"(?:\w |%\s+|\()[-−]\Z", lead) or _is_credit(text, stated, lead)
    is_unsure = is_signed or re.fullmatch(r"(?i)\d+,\d{3} ?m", text[number.start() : stated.end])
    is_cut = stated.start == number.start() and _is_tail(lead, number[0])
    is_garbled = stated.end == number.end() and _GARBLED.match(text, stated.end)
    return stated._replace(readings=set() if is_unsure or is_cut or is_garbled else _likely(stated))


def _is_credit(text: str, stated: _Stated, lead: str) -> bool:
    """Accounts write a negative as "<$500>" or, in a row or a result, as "($500)" or "(2%)"."""
    rest = text[stated.end : stated.end + 2].lstrip()
    if lead.rstrip().endswith("<"):
        return rest.startswith(">")
    is_in_row = re.search(r"(?:\$\s*[\d,.]+\)?|[=:]|%\)|\),|\.\d+\n)(?: \([A-Z]\))?\s+\(\Z", lead)
    return bool(is_in_row) and text[stated.start] in "$.0123456789" and rest.startswith(")")


def _is_tail(lead: str, number: str) -> bool:
    """Whether a number is only the end of something longer."""
    if number[0].isalpha():
        before = NUMBER_BEFORE.search(lead)
        return bool(before) and "and" not in lead.lower().split()[-1:]
    is_labelled = re.match(r"\d+ \d{3}", number) and _LABEL.search(lead)
    return bool(is_labelled or _CUT.search(lead + number[0]) or re.match(r"0\d", number))


def _with_ending(text: str, stated: _Stated) -> _Stated:
    """Take in the scale and the unit that follow."""
    while scale := _SCALE.match(text, stated.end):
        factor = _SCALES[scale[scale.lastindex or 0].lower().removesuffix("s")]
        readings = {reading * factor for reading in stated.readings}
        stated = stated._replace(end=scale.end(), readings=readings, is_scaled=True)
    marks, hundredth = stated.marks, Fraction(1, 100)
    if percent := _PERCENT.match(text, stated.end):
        unit = hundredth if percent["basis"] else stated.unit
        return stated._replace(end=percent.end(), marks=marks | {"%"}, unit=unit)
    if cents := _CENTS.match(text, stated.end):
        mark = "GBP" if cents[2] or cents[3] else "cent"
        mark = {"e": "EUR", "u": "USD"}[cents[1][0].lower()] if cents[1] else mark
        # "$.50 cents" is half a dollar, but "$50 cents" is anyone's guess.
        readings = {value for value in stated.readings if value < 1 or not marks - {"cent"}}
        unit = stated.unit if marks else hundredth
        return stated._replace(end=cents.end(), marks=marks | {mark}, unit=unit, readings=readings)
    for _ in range(2):
        after = _currency_patterns()[1].match(text, stated.end)
        if not after or not _is_currency(after[3], stated, text):
            break
        # A sign between two figures belongs to the second.
        is_next = bool(_NUMBER.match(text[after.end() : after.end() + _REACH].lstrip()))
        is_next = is_next and not (stated.marks and _NEXT_ITEM.match(text, after.end()))
        is_sign = after[3].isupper() or not after[3][-1].isalpha()
        is_next = is_next or bool(stated.marks) and after[3][-1] in "$£€"
        is_far = "\n" in after[0] and len(after[3]) < 4
        if is_sign and is_next and not after[1] or is_far or after[2] and not stated.marks:
            break
        marks = stated.marks | {currencies().mark(after[3])}
        stated = stated._replace(end=after.end(), marks=marks)
    if "dollar" in stated.marks and (country := _COUNTRY.match(text, stated.end)):
        marks = stated.marks | {currencies().mark(f"{country[2]} dollars")}
        stated = stated._replace(end=country.end(), marks=marks)
    return stated


def _is_currency(name: str, stated: _Stated, text: str) -> bool:
    """ "ALL 500 SHARES" are no Albanian lekë."""
    if name.rstrip(".") not in WORDLIKE:
        return True
    in_capitals = re.match(rf"\s+(?!{name})[A-Z]{{2}}", text[stated.end : stated.end + 9])
    is_large = len(re.findall(r"\d", stated.number)) > 2 or _SCALE.match(text, stated.end)
    return bool(is_large) and not in_capitals


def _likely(stated: _Stated) -> set[Fraction]:
    """Whether a point, a comma or a space groups digits depends on what is counted."""
    number, readings, marks = stated.number, stated.readings, stated.marks
    codes = [mark for mark in marks if mark.isupper()]
    uses_point = bool(marks) and marks <= {"dollar", "pound", "USD", "GBP", "cent"}
    if "%" in marks and re.fullmatch(r"[1-9]\d?,\d{3}", number):
        return readings | {reading / 1000 for reading in readings}
    if uses_point and re.fullmatch(r"\d+,\d\d?|\d+(?: [1-9]\d\d)+(?:\.\d+)?", number):
        return set()
    if len(readings) < 2:
        return readings
    places = get_currency_precision(codes[0]) if codes else 2
    if stated.is_scaled or marks & {"%", "cent"} or places == 3 or uses_point and number[-1] != "0":
        return {min(readings)}
    is_grouped = places == 0 or codes and not uses_point and number.endswith("000")
    return {max(readings)} if is_grouped else readings


def _joined(
    text: str, found: list[_Stated], join: Callable[[str, _Stated, _Stated], _Stated | None]
) -> list[_Stated]:
    whole: list[_Stated] = []
    for stated in found:
        is_near = whole and stated.start - whole[-1].end <= 2 * _REACH
        if is_near and (both := join(text, whole[-1], stated)):
            whole[-1] = both
        else:
            whole.append(stated)
    return whole


def _join_parts(text: str, first: _Stated, second: _Stated) -> _Stated | None:
    """ "One quarter of one percent", and "two dollars and ten cents"."""
    gap = text[first.end : second.start].strip(f"{DASH}, \xa0\t\r\n").lower()
    pairs = [(a, b) for a in first.values for b in second.values]
    if gap == "of" and "%" in second.marks and first.marks <= {"%"}:
        share = Fraction(1, 100) if first.marks else 1
        is_part = not first.marks and all(a < 1 for a, _ in pairs)
        if is_part or second.values == {1} and (first.marks or any(a % 1 for a, _ in pairs)):
            return first.joined(second, {a * b * share for a, b in pairs})
    is_cents = second.unit < 1 and "%" not in second.marks or "/100" in second.number
    is_words = first.number[0].isalpha() or text[first.end - 1].isalpha()
    if gap in ("and", "&", "") and is_cents and is_words and first.marks - {"%", "cent"}:
        cents = second.readings if "/100" in second.number else second.values
        return first.joined(second, {a + b for a in first.values for b in cents if b < 1})
    return None


def _join_restated(text: str, first: _Stated, second: _Stated) -> _Stated | None:
    """ "Ten percent (10%)", "$5 (five dollars)" and "five (5) million euros"."""
    closed = re.compile(r"(?:\s+only)?\.?\s*[)\]]").match(text, second.end)
    gap = text[first.end : second.start]
    if not re.fullmatch(r"(?i)(?:\s+only)?[\s,.]*[(\[]\s*(?:say\s+|in words:?\s+)?", gap):
        return None
    marks = first.marks | second.marks
    in_figures = [bool(re.match(r"\.?\d", stated.number)) for stated in (first, second)]
    if "%" in marks and len(marks) > 1 or sum(map(str.isupper, marks)) > 1:
        return None
    unit = second.unit if second.marks else first.unit
    values = {reading * unit for reading in second.readings}
    # "Two-thirds (66.67%)"
    is_share = not first.marks and "%" in marks and not first.values & values and not in_figures[0]
    own = {100 * a if is_share and a < 1 else a for a in first.values}
    # No decimal is a third, so "33.33" confirms one.
    agreed = {
        a
        for a in own
        for b in values
        if a == b or a.denominator % 3 == 0 and abs(a - b) < Fraction(1, 100)
    }
    said = " ".join(text[first.start : first.end].lower().split())
    if said.endswith("of one percent") and values == {1}:  # Only the last words are restated.
        agreed = first.values
    is_spelt = said.endswith("percent")
    if all(in_figures) and not ((agreed or is_spelt) and first.marks and second.marks):
        return None
    both = first.joined(second, agreed)
    if not closed:
        return both if first.marks and second.marks and not in_figures[0] else None
    both = both._replace(end=closed.end())
    ended = _with_ending(text, both)
    if not first.marks:
        # "Ten ($.10) cents" counts cents outside the brackets only.
        outside = _with_ending(text, first._replace(end=closed.end()))
        return ended._replace(readings=outside.values & values or ended.values, unit=Fraction(1))
    return ended if ended.values == both.values else both


def _join_range(text: str, first: _Stated, second: _Stated) -> _Stated | None:
    """ "$5-10 million", "between 2 and 3 percent" and "2 or 3 percent" hold no one sum."""
    gap = text[first.end : second.start]
    lead = text[max(first.start - _REACH, 0) : first.start]
    is_between = gap.strip() == "and" and lead.lower().rstrip().endswith("between")
    is_choice = gap.strip() == "or" and not first.marks and not _LABEL.search(lead)
    is_choice = is_choice and max(first.values, default=0) < min(second.values, default=0)
    if not (is_between or is_choice or _RANGE.fullmatch(gap)) or "\n" in gap:
        return None
    marks = first.marks | second.marks
    if not marks or "%" in marks and len(marks) > 1:
        return None
    if first.marks and not second.marks and not (second.is_scaled or len(gap) == 1):
        return None
    # "Year 1 - 5%" and "2027 to $500" are a label and an amount.
    is_label = gap == " - " and not (re.search(r"\b[a-z]+ $", lead) and not _LABEL.search(lead))
    if not first.marks and (is_label or second.start != text.find(second.number, first.end)):
        return None
    return first.joined(second, set())


def _is_partial(text: str, stated: _Stated, scaled_tables: list[range]) -> bool:
    """Whether an amount lacks a part or its scale. "$93.8" is in thousands or millions."""
    if stated.marks and text[stated.end - 1].isalpha() and _STRAY_PART.match(text, stated.end):
        return True
    if "%" in stated.marks or stated.is_scaled:
        return False
    if _ONLY_CENTS.fullmatch(stated.number):
        return bool(stated.marks)
    # A form's empty "$", and then the number of its next item.
    if text[stated.start] == "$" and _NEXT_ITEM.match(text, stated.start + 1):
        return True
    if _RATE.match(text, stated.end) or stated.unit < 1 or stated.number[0].isalpha():
        return False
    is_rounded = re.fullmatch(r"\D*[$£€]\s*[1-9][\d,]*\.\d", text[stated.start : stated.end])
    return bool(is_rounded) or any(stated.start in table for table in scaled_tables)


def _to_match(text: str, stated: _Stated, meanings: Mapping[str, str | None]) -> AmountMatch | None:
    start, end, marks, values = stated.start, stated.end, stated.marks, stated.values
    rates = []
    while rate := _RATE.match(text, end):
        words = " ".join((rate["per"] or "year").lower().split())
        noun = not _WHOLE_UNIT.search(words) and _NEXT_NOUN.match(text, rate.end())
        if _ACCORDING_TO.search(words) or noun and noun[1] not in STOP_WORDS:
            break
        rates.append(_RATES.get(words, words))
        end = rate.end()
    per = " per ".join(rates) or None
    if "%" in marks:
        value = only_value(values) if len(marks) == 1 else None
        return AmountMatch(start, end, Amount(percentage=value, per=per))
    if marks:
        amount = Amount(only_value(values), choose_currency(marks, meanings), per=per)
        words = text[start : stated.end]
        is_other = _OTHER_SENSE.fullmatch(words) or "$" not in words and _NO_SUM.match(text, end)
        return AmountMatch(start, end, amount, not is_other)
    if values and max(values) < 1 and not re.fullmatch(r"[\d.,]+|zero", stated.number):
        share = only_value({100 * value for value in values})
        return AmountMatch(start, end, Amount(percentage=share, per=per), False)
    # A figure that stands alone, as in a table whose heading names the currency.
    if re.search(r"\d[.,]\d", stated.number) and not re.match(r" ?[\w(]", text[end : end + 2]):
        return AmountMatch(start, end, Amount(only_value(values), per=per), False)
    return None
