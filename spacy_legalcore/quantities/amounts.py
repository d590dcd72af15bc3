"""Sums of money and percentages, such as "US$1.2 million" and "one and a half per cent"."""

import re
from decimal import Decimal
from typing import NamedTuple

from text_to_num import text2num

from .periods import BLANK, parse_number

_CODES = (
    "AED ARS AUD BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR JPY KES KRW MXN "
    "MYR NGN NOK NZD PHP PKR PLN QAR RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR"
)
_DOLLARS = {
    "USD": r"(?-i:U\.?S\.?)|United\s+States|American",
    "CAD": r"C(?=\$)|(?-i:CAN?)|CDN|Canadian",
    "AUD": r"A(?=\$)|AU|AUS|Australian",
    "NZD": r"NZ|New\s+Zealand",
    "HKD": r"HK|Hong\s+Kong",
    "SGD": r"S(?=\$)|SG|Singapore",
    "TWD": r"NT|(?:New\s+)?Taiwan",
}
_NAMES = {
    "GBP": r"£|(?:(?:British\s+)?pounds?(?:\s+sterling)?|sterling|pence)\b",
    "EUR": r"€|euros?\b",
    "CNY": r"(?:RMB|renminbi|yuan)(?![a-z])",
    "JPY": r"yen\b",
    "INR": r"₹|Indian\s+rupees?\b",
    "CHF": r"Swiss\s+francs?\b",
    "BRL": r"R\$",
    "KRW": "₩",
    "ILS": r"₪|NIS(?![a-z])",
    "TWD": r"NTD(?![a-z])",
}
# A single letter names a country only where it touches the sign: not in "Exhibit C $500".
_NAMED_DOLLAR = re.compile(
    r"(?<![a-z.])(?:{})\s{{0,3}}(?:\$|dollars?\b)".format(
        "|".join(f"(?P<{code}>{name})" for code, name in _DOLLARS.items())
    ),
    re.IGNORECASE,
)
_NAME = re.compile(
    "|".join(f"(?<![a-z])(?P<{code}>{name})" for code, name in _NAMES.items()),
    re.IGNORECASE,
)
_CODE = re.compile(rf"(?<![A-Za-z])(?:{_CODES.replace(' ', '|')})(?![A-Za-z])")
_DOLLAR = re.compile(r"\$|\bdollars?\b|(?<!per)(?<!per )\bcents?\b", re.IGNORECASE)
_ANY_DOLLAR = re.compile(r"\$|[Dd]ollar|DOLLAR")
_PERCENT = re.compile(r"%|\bper[-\s]?cent|(?P<basis>\bbasis\s+points?|(?<![a-z])bps\b)", re.I)
_CENTS = re.compile(r"¢|\b(?:cents?|pence)\b|(?<=\d)p\b", re.IGNORECASE)
_PER = re.compile(r"(?:\bper\s+(?!cent)|(?<![\d\s])/(?=[a-z])|(?<=\d)/(?=[a-z]))(.+)", re.I)
_RATES = {"annum": "year", "diem": "day", "mo": "month", "yr": "year", "hr": "hour"}

_SCALES = {"thousand": 3, "k": 3, "million": 6, "mm": 6, "mn": 6, "m": 6, "billion": 9, "bn": 9}
_SCALES |= {"b": 9, "trillion": 12, "lakh": 5, "crore": 7}
_FIGURE = re.compile(
    r"(?:(?:(?P<whole>\d{1,3})[-\s])?(?P<over>\d{1,3})[/⁄](?P<under>[1-9]\d{0,2})(?!\d)"
    r"|(?P<digits>\d{1,3}(?:[ '’]\d{3}){1,5}(?!\d)(?:[.,]\d\d?)?"
    r"|(?:\d|(?<![a-z])\.\d)(?:[.,]?\d)*+))"
    rf"\)?\s?(?:(?P<scale>{'|'.join(_SCALES)})s?\b)?",
    re.IGNORECASE,
)
_VULGAR = str.maketrans({"½": " 1/2", "¼": " 1/4", "¾": " 3/4", "⅓": " 1/3", "⅔": " 2/3"})
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "eighth": 8, "tenth": 10}
_FRACTION = re.compile(rf"(?:(.+) and )?(?:(\w+) )?({'|'.join(_PARTS)})s?")
_OF_ONE = re.compile(r"\s(?:of\s+)(?:one|1|a)(?=\s*(?:%|per\s?cent))", re.IGNORECASE)
_NO_CENTS = re.compile(r"\band\s+(?:no|xx|00?)/100(?:ths)?", re.IGNORECASE)
_LONGEST = 300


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


def parse_amount(text: str, *, dollar: str | None = "USD") -> Amount:
    """Read the words of one amount. Two numbers that disagree, as in a range, give no value.

    dollar (Optional[str]): The currency of a bare "$".
    """
    if len(text) > _LONGEST:
        return Amount()
    text = " ".join(text.translate(_VULGAR).split())
    per = None
    if rate := _PER.search(text):
        words = rate[1].strip(" .,;)").lower()
        per, text = _RATES.get(words, words), text[: rate.start()]
    percent, currency = _PERCENT.search(text), _currency(text, dollar)
    if percent and (currency or _DOLLAR.search(text)):
        return Amount(per=per)
    number = None if re.search(BLANK, text) else _number(_NO_CENTS.sub("", _OF_ONE.sub("", text)))
    if number is None:
        return Amount(currency=currency, per=per)
    if percent:
        return Amount(percentage=_plain(number / 100 if percent["basis"] else number), per=per)
    if not currency and number < 1 and (_FRACTION.search(text.lower()) or "/" in text):
        return Amount(percentage=_plain(100 * number), per=per)
    return Amount(_plain(number), currency, per=per)


def infer_dollar(text: str) -> str | None:
    """What a bare "$" is in a text: the one dollar that it names, or else the US dollar.

    RETURNS (Optional[str]): None if it names several.
    """
    named: set[str | None] = set()
    for sign in _ANY_DOLLAR.finditer(text):
        start, end = max(sign.start() - 20, 0), sign.end() + 1
        named.update(match.lastgroup for match in _NAMED_DOLLAR.finditer(text, start, end))
    named.update(re.findall(rf"\b(?:{'|'.join(_DOLLARS)})(?=\s?[$\d])", text))
    return None if len(named) > 1 else next(iter(named), "USD")


def _currency(text: str, dollar: str | None) -> str | None:
    if code := _CODE.search(text):
        return code[0]
    if named := _NAMED_DOLLAR.search(text) or _NAME.search(text):
        return named.lastgroup
    return dollar if _DOLLAR.search(text) else None


def _number(text: str) -> Decimal | None:
    """The one number that the figures and the words before them state."""
    figures = list(_FIGURE.finditer(text))
    in_cents = _CENTS.search(text) and not _PERCENT.search(text)
    values = set()
    for figure in figures:
        value = _read_figure(figure)
        is_cents = in_cents and not re.search(r"[$£€]\s?$", text[: figure.start()])
        values.add(value / 100 if value and is_cents else value)
    # In "Ten and 50/100 Dollars ($10.50)", the fraction belongs to the words.
    if len(figures) == 2 and figures[0]["under"] == "100":
        return _read_figure(figures[1])
    words = text[: figures[0].start()] if figures else text
    if (spelled := _read_words(words)) is not None:
        scale = figures[0]["scale"] if figures else None
        values.add(spelled.scaleb(_SCALES[scale.lower()]) if scale and spelled < 1000 else spelled)
    # No decimal is a third, so "33.33" confirms one.
    if "third" in text.lower() and spelled and all(v and abs(v - spelled) < 0.01 for v in values):
        return spelled
    return values.pop() if len(values) == 1 else None


def _read_figure(figure: re.Match[str]) -> Decimal | None:
    if figure["over"]:
        value = int(figure["whole"] or 0) + Decimal(figure["over"]) / int(figure["under"])
    else:
        digits = re.sub("[ '’]", "", figure["digits"])
        # The same figures are a thousand and a half in Berlin.
        if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits) and re.search("€|EUR", figure.string):
            return None
        if re.fullmatch(r"\d{1,3}(?:\.\d{3}){2,}|(?:\d{1,3}(?:\.\d{3})+|\d+),\d\d?", digits):
            digits = digits.replace(".", "").replace(",", ".")
        if not re.fullmatch(r"(?:\d*|\d{1,3}(?:,\d{2,3})*,\d{3})(?:\.\d+)?", digits):
            return None
        value = Decimal(digits.replace(",", ""))
    return value.scaleb(_SCALES[figure["scale"].lower()]) if figure["scale"] else value


def _read_words(text: str) -> Decimal | None:
    text = _PERCENT.split(text)[0]
    whole, *rest = re.split(r"(?i)\b(?:dollars?|euros?|pounds?)\b", text, maxsplit=1)
    if not rest and _CENTS.search(whole):
        whole, rest = "zero", [whole]
    value = _spelled(whole)
    if value is None or not (rest and _CENTS.search(rest[0])):
        return value
    cents = _spelled(_CENTS.split(rest[0])[0].strip().removeprefix("and "))
    return value + (cents or Decimal()) / 100


def _spelled(text: str) -> Decimal | None:
    for pattern in (_CODE, _NAME, re.compile(rf"(?i)\b(?:{'|'.join(_DOLLARS.values())})\s*$")):
        text = pattern.sub(" ", text)
    words = " ".join(re.findall(r"[a-z]+", text.lower()))
    if fraction := _FRACTION.fullmatch(words):
        whole = parse_number(fraction[1] or "zero")
        over = 1 if fraction[2] in (None, "a") else parse_number(fraction[2])
        if whole is None or over is None:
            return None
        return Decimal(whole) + Decimal(over) / _PARTS[fraction[3]]
    try:
        return Decimal(text2num(re.sub(r"^a ", "one ", words), "en"))
    except ValueError:
        return None


def _plain(number: Decimal) -> int | float:
    return int(number) if number == int(number) and number < 2**53 else round(float(number), 8)
