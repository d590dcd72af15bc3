"""Numbers in figures or words: "1.250,75", "33 1/3", "one thousand and 50/100"."""

import re
from fractions import Fraction

from text_to_num import alpha2digit, text2num

from ..numerals import TENS, UNDER_TWENTY, ordinal

# A space to fill in, or words that were struck out: "____", "[***]", "[●]".
BLANK = r"(?:\[[^\[\]\w]{0,40}\]|\[(?:_{1,40}|(?i:x+|redacted))\]|\{\*+\}|_{2,80}|\*{2,80}|[●•])"
DASH = "-‐‑–"
LABEL = r"(?:section|article|clause|paragraph|phase|item|tier|level|priority|severity|no\.)s?"
TILDE = "~～〜"
SCALES = {"trillion": 10**12, "billion": 10**9, "crore": 10**7, "million": 10**6}
SCALES |= {"lakh": 10**5, "lac": 10**5, "thousand": 1000}

_PARTS = {"half": 2, "halve": 2, "quarter": 4, "hundredth": 100, "thousandth": 1000}
_PARTS |= {ordinal(number): number for number in (*range(3, 13), 16, 20)}
_VULGAR = dict(zip("½⅓⅔¼¾⅛⅜⅝⅞", "1/2 1/3 2/3 1/4 3/4 1/8 3/8 5/8 7/8".split(), strict=True))  # noqa: SIM905

_GAP = rf"[{DASH}\s]{{1,40}}"
_AND = rf"{_GAP}(?:and|&){_GAP}"
_TENS = "|".join([*TENS, "fourty", "ninty"])
_DIGIT = "|".join(UNDER_TWENTY[:9])
_SMALL = rf"(?:(?:{_TENS})(?:(?:{_GAP})?(?:{_DIGIT}))?|{'|'.join(UNDER_TWENTY)}|zero)\b"
_GROUP = (
    rf"(?:(?:(?:{_SMALL}|a){_GAP})?hundred\b(?:(?:{_AND}|{_GAP}){_SMALL}(?!{_GAP}hundred\b))?"
    rf"|{_SMALL})"
)
SCALE = rf"(?:{'|'.join(SCALES)})s?\b"
NUMBER_WORDS = (
    rf"(?:{_GROUP}|a(?={_GAP}{SCALE}))"
    rf"(?:{_GAP}{SCALE}(?:(?:,?{_AND}|,?{_GAP}){_GROUP})?){{0,4}}"
)
_ORDINAL = "|".join(map(ordinal, [*range(1, 20), *range(20, 100, 10)]))
ORDINAL_WORDS = rf"(?:(?:{_TENS}){_GAP})?(?:{_ORDINAL})\b"

_RATIO = rf"(?:\d{{1,3}}[/⁄]\d{{1,4}}(?![\d/])(?:ths?\b|rds?\b)?|[{''.join(_VULGAR)}])"
_PART = rf"(?:(?:{_SMALL}|an?){_GAP}(?:one{_GAP}(?=hundredth))?(?:{'|'.join(_PARTS)})s?\b)"
FIGURE = (
    rf"(?:(?:\d{{1,3}}(?:\s?[{DASH}]\s?|\s{{1,2}}|(?=[^\d])))?{_RATIO}"
    r"|\d{1,3}(?:[ \xa0\u2009\u202f]\d{3}){1,5}(?:[.,]\d\d?)?(?![.,]?\d|\s?%)"
    r"|(?:\d|(?<![\w.)\"”’])\.\d)(?:[.,'’]?\d|(?:,\s| ,)(?=0\d\d))*)"
)
NUMBER = (
    rf"(?:(?:half{_GAP}(?:of{_GAP})?a|(?:a{_GAP})?quarter{_GAP}of{_GAP}a)(?={_GAP}{SCALE})|{_PART}"
    rf"|(?:{NUMBER_WORDS}{_GAP})?point(?:{_GAP}{_SMALL}){{1,4}}"
    rf"|{NUMBER_WORDS}(?:(?:{_AND}|{_GAP})(?:{_PART}|{_RATIO}|(?:no|xx)/100(?:ths)?)|{_AND}half\b)?"
    rf"|{FIGURE}(?:{_AND}(?:{_PART}|{_RATIO}))?|half\b)"
)
OPENING_WORD = rf"{_TENS}|{'|'.join(UNDER_TWENTY)}|zero|hundred|half|quarter|point|an?\b"
# What stands before a number that is only the end of a longer, garbled one.
NUMBER_BEFORE = re.compile(rf"\b(?:{_SMALL}|hundred|{SCALE})(?:{_AND}|{_GAP})$", re.IGNORECASE)

_FRACTION = re.compile(
    r"(?:(?P<whole>.+) and |(?P<near>.+?) (?=\w+/|(?:one|a) half))?"
    rf"(?:(?P<over>\w+)/(?P<under>\d+)[a-z]*"
    rf"|(?:(?P<count>.+?) )??(?:one (?=hundredth))?(?P<part>{'|'.join(_PARTS)})s?(?: of)?(?: a)?)"
)
_LONGEST = 200


def read_number(text: str) -> set[Fraction]:
    """What a number can be: nothing if it is garbled, and both 1.5 and 1500 for "1.500".

    A comma before three digits groups them, as it does in English.
    """
    if len(text) > _LONGEST:
        return set()
    text = "".join(f" {_VULGAR[char]}" if char in _VULGAR else char for char in text.lower())
    text = " ".join(re.sub(f"[{DASH}]", " ", text).replace("⁄", "/").replace("&", "and").split())
    if re.fullmatch(r"[\d.,'’ ]+", text):
        return _read_figure(re.sub(", | ,", ",", text))
    text = text.replace(",", "").replace("fourty", "forty").replace("ninty", "ninety")
    try:
        return {_read_words(re.sub(rf"(?<=ty)(?={_DIGIT})", " ", text))}
    except (ValueError, ZeroDivisionError):
        return set()


def parse_number(text: str) -> int | float | None:
    """The value of "1,000", "2.5", "forty-five", "two and a half", "3rd" or "third"."""
    if re.fullmatch(ORDINAL_WORDS, text, re.IGNORECASE):
        text = alpha2digit(re.sub(_GAP, " ", text.lower()), "en", 0)
    return only_value(read_number(re.sub(r"(?i)^(\d+)(?:st|nd|rd|th)$", r"\1", text)))


def only_value(readings: set[Fraction]) -> int | float | None:
    if len(readings) != 1:
        return None
    (value,) = readings
    return int(value) if value.denominator == 1 and value < 2**53 else round(float(value), 8)


def _read_figure(text: str) -> set[Fraction]:
    readings = set()
    for point, group in ((".", "[,'’ ]"), (",", "[.'’ ]")):
        whole = rf"\d*|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
        match = re.fullmatch(rf"({whole})(?:[{point}](\d+))?", text)
        if match and not (point == "," and re.fullmatch(r"[1-9]\d*,\d{3,}", text)):
            readings.add(Fraction(f"0{re.sub('[^0-9]', '', match[1])}.{match[2] or 0}"))
    return readings


def _read_words(words: str) -> Fraction:
    for name, scale in SCALES.items():
        if match := re.fullmatch(rf"(.+?) {name}s?(?: (?:and )?(.+))?", words):
            rest = _read_words(match[2]) if match[2] else 0
            if rest >= scale or re.search(rf"\b{name}\b", match[2] or ""):
                raise ValueError(words)
            return _read_words(match[1]) * scale + rest
    if match := _FRACTION.fullmatch(words):
        over = match["over"] or match["count"] or "one"
        part = _read_words(over) / int(match["under"] or _PARTS[match["part"]])
        if part >= 1:  # "11/2" has lost its space, and "50/50" is no fraction.
            raise ValueError(words)
        return _read_words(match["whole"] or match["near"] or "zero") + part
    whole, point, decimals = words.partition("point ")
    if point:
        digits = re.sub(r"\D", "", alpha2digit(decimals, "en", 0))
        return _read_words(whole.strip() or "zero") + Fraction(f"0.{digits}")
    words = {"no": "0", "xx": "0", "an": "1", "a": "1"}.get(words, words)
    return Fraction(int(words) if words.isdecimal() else text2num(words.removeprefix("a "), "en"))
