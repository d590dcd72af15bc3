"""The signs, codes and names of currencies, from Unicode's CLDR as Babel holds it.

A mark is an ISO 4217 code, or a noun such as "dollar" that several currencies share.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache, cached_property

from babel import Locale
from babel.numbers import get_currency_name, get_territory_currencies

UNKNOWN = "unknown"
# What a bare sign or noun is in a contract that names no currency of its kind.
USUAL: Mapping[str, str | None] = {"dollar": "USD", "pound": "GBP", "rupee": "INR", "cent": "USD"}

_SIGNS = {"$": "dollar", "£": "pound", "¥": "¥", "￥": "¥", "€": "EUR", "₹": "INR", "₩": "KRW"}
_SIGNS |= {"₪": "ILS", "₱": "PHP", "₫": "VND", "₦": "NGN", "₺": "TRY", "₽": "RUB", "₴": "UAH"}
_SIGNS |= {"฿": "THB", "zł": "PLN", "Kč": "CZK"}
# Contracts use these, but the CLDR's English does not.
_SHORT = {"RMB": "CNY", "NIS": "ILS", "NTD": "TWD", "RM": "MYR", "Rp": "IDR", "SFr": "CHF"}
_SHORT |= {"DM": "DEM", "Rs": "rupee", "RS": "rupee", "kr": "krone", "Dhs": "dirham", "Ksh": "KES"}
_COUNTRIES = {"us": "USD", "usa": "USD", "american": "USD", "united states of america": "USD"}
_COUNTRIES |= {"cdn": "CAD", "can": "CAD", "cnd": "CAD", "aus": "AUD", "hk": "HKD", "nz": "NZD"}
_COUNTRIES |= {"nt": "TWD", "mex": "MXN", "hong kong": "HKD", "uk": "GBP", "gb": "GBP"}
_LETTERS = {"C": "CAD", "A": "AUD", "S": "SGD", "R": "BRL", "J": "JMD", "EC": "XCD", "RD": "DOP"}
_NAMES = {"sterling": "GBP", "pounds sterling": "GBP", "pound sterling": "GBP", "reais": "BRL"}
_NAMES |= {"british pounds sterling": "GBP", "renminbi": "CNY", "renminbi yuan": "CNY"}
_NAMES |= {"brazilian reais": "BRL", "korean won": "KRW", "roubles": "ruble", "shekels": "ILS"}
_NAMES |= {"deutsche marks": "DEM", "french francs": "FRF", "rmb yuan": "CNY"}
# Nouns and codes that are other words too.
_NO_NOUNS = {"gold", "mark", "real", "sol", "sole", "som", "colón", "colone", "leone", "kip"}
WORDLIKE = {"ALL", "TOP", "CUP", "PEN", "TRY", "MAD", "GEL", "BOB", "SOS", "MOP", "AMD", "SAR"}
WORDLIKE |= {"RM", "DM", "RS", "CRC", "BSD", "PHP", "COP", "RON", "RUB", "ERN", "SDG", "NAD"}
_DRAWINGS = re.compile(r"CAD(?:/CAM|[-\s]+(?i:draw|file|format|softw|design|mod|system|appl|data))")
_DEFINES = re.compile(
    r"(?:[\"“'‘]\s?(?:\$|dollars?)\s?,?[\"”'’]|(?:references?\s+(?:\w+\s+){0,4}to|sign|symbol)\s+"
    r"(?:\$|dollars)|all\s+(?:dollar|monetary|\$)\s+(?:amounts|figures|sums))"
    r"(?:[^.;]|\.(?=\w|\s*dollar)){0,160}",
    re.IGNORECASE,
)


def _key(words: str) -> str:
    return " ".join(words.lower().replace(".", "").split())


def _any_of(phrases: Iterable[str]) -> str:
    escaped = (re.escape(phrase) for phrase in sorted(phrases, key=len, reverse=True))
    return "|".join(escaped).replace(r"\ ", r"\s+").replace(r"us\s", r"u\.?\s?s\.?\s")


class Currencies:
    def __init__(self) -> None:
        english = Locale("en")
        self.kinds: dict[str, set[str]] = defaultdict(set, {"¥": {"JPY", "CNY"}})
        self.countries = dict(_COUNTRIES)
        self.letters = dict(_LETTERS)
        nouns: dict[str, set[str]] = defaultdict(set)
        for territory, country in english.territories.items():
            # Other countries that use a currency do not give it their name.
            for code in get_territory_currencies(territory):
                if code.startswith((territory, "X", "EUR")):
                    for count in (1, 2):
                        name = _key(get_currency_name(code, count, english))
                        adjective, _, noun = name.rpartition(" ")
                        nouns[code] |= {noun, noun.removesuffix("s")}
                        self.countries[adjective] = code
                if code.startswith(territory):
                    self.countries[_key(country)] = self.letters[territory] = code
        del self.countries[""]
        self.codes = {code: code for code in nouns} | _SHORT
        self.names = {
            f"{country} {noun}": code
            for country, code in self.countries.items()
            for noun in nouns[code]
        }
        for code, own in nouns.items():
            for noun in own:
                self.kinds[noun.removesuffix("s")].add(code)
        self.nouns = {
            noun: min(codes) if len(codes := self.kinds[kind]) == 1 else kind
            for noun in set().union(*nouns.values())
            if (kind := noun.removesuffix("s")) not in _NO_NOUNS
        } | _NAMES
        # Pesos are written with the same sign.
        self.kinds["dollar"] |= {"MXN", "ARS", "CLP", "COP", "UYU"}

    @cached_property
    def pattern(self) -> str:
        """Words that may be a currency, of which `mark` says which. It needs IGNORECASE."""
        spaced = r"u\.?\s?s\.?(?:a\.?|d\.?)?|(?:cdn|cnd|can|aus|mex|hk|nz|nt)\.?|canadian"
        return (
            rf"(?:(?:(?<![a-z.])(?:(?-i:(?=[A-Z]))(?:{spaced})\s{{0,3}}|(?-i:[A-Z][A-Za-z]{{0,2}})))?"
            rf"\$|{_any_of(_SIGNS)}|(?<![a-z])(?:(?-i:Rs|RS|Rp|SFr|Dhs|Ksh|kr)\.(?=\s*$)"
            rf"|(?:(?-i:{_any_of(self.codes)})|usd|u\.s\.d\.?|eur|gbp"
            rf"|(?:(?:{_any_of(self.countries)}|u\.?\s?s\.?|u\.k\.|[a-z]+(?:ian|ese|ish))\s+)?"
            rf"(?:{_any_of(self.nouns)}))(?![a-z])))"
        )

    def may_end(self, text: str) -> bool:
        """A quick test of whether the text can end in a currency."""
        word = re.split(r"[\W\d_]", text[-12:])[-1]
        is_name = word in self.codes or word.upper() in self.codes or word.lower() in self.nouns
        return is_name or text.endswith(tuple(_SIGNS))

    def mark(self, words: str) -> str:
        key = _key(words).replace("u s", "us")
        if words in _SIGNS:
            return _SIGNS[words]
        if words.endswith("$"):
            letters = words.rstrip("$. \xa0\n")
            code = self.letters.get(letters) or self.countries.get(key.rstrip("$ "))
            if code in self.kinds["dollar"] or code == "BRL" or letters in _LETTERS:
                return code or UNKNOWN
            return self.codes.get(key.rstrip("$ ").upper(), UNKNOWN)
        code = self.codes.get(words.rstrip(".")) or self.codes.get(key.upper())
        noun = self.nouns.get(key.rpartition(" ")[2], UNKNOWN)
        known = code or self.nouns.get(key) or self.names.get(key)
        return known or (noun if noun.isupper() else UNKNOWN)

    def named_in(self, text: str) -> set[str]:
        """The currencies that a text names beyond doubt."""
        found: set[str | None] = set()
        has_drawings = bool(_DRAWINGS.search(text))
        for cue in re.finditer(
            r"\$|\b(?=[A-Zdprfkyse])(?:[A-Z]{3}\b|(?i:dollar|pound|rupee|peso|franc|kron|dirham|dinar|rial|riyal"
            r"|yen|yuan|renminbi|sterling|shilling|ruble|euro)[a-zA-Z]{0,2}\b)",
            text,
        ):
            if cue[0] in self.codes:
                is_word = cue[0] in WORDLIKE
                if cue[0] == "CAD" and has_drawings:
                    around = text[max(cue.start() - 5, 0) : cue.end() + 2]
                    is_word = not re.search(r"(?:\d|\bin) \(?CAD|CAD ?[$\d]", around)
                found.add(None if is_word else self.codes[cue[0]])
            elif cue[0] == "$" or cue[0].lower() in self.nouns:
                words = self._ending.search(text, max(cue.start() - 30, 0), cue.end())
                found.add(words and self.mark(words[0]))
        for money in self._money_of.finditer(text):
            found.add(self.countries.get(_key(money[1] or money[2])))
        return {code for code in found if code and code.isupper()}

    @cached_property
    def _ending(self) -> re.Pattern[str]:
        return re.compile(f"{self.pattern}$", re.IGNORECASE)

    @cached_property
    def _money_of(self) -> re.Pattern[str]:
        return re.compile(
            rf"(?:money|currency)\s+of\s+(?:the\s+)?(?:commonwealth\s+of\s+)?"
            rf"({_any_of(self.countries)})\b"
            r"|\b(united\s+states|u\.s\.|canadian|australian)\s+(?:currency|funds)",
            re.IGNORECASE,
        )


@cache
def currencies() -> Currencies:
    return Currencies()


def infer_currencies(text: str) -> dict[str, str | None]:
    """What each bare sign or noun is in a contract: the currency of its kind that the contract
    defines it as, or else the only one that it names. None if it names several."""
    table = currencies()
    named = table.named_in(text)
    meanings = dict(USUAL)
    for kind, codes in table.kinds.items():
        if own := named & codes:
            meanings[kind] = min(own) if len(own) == 1 else None
    dollars = table.kinds["dollar"]
    defined = set().union(*(table.named_in(words) for words in _DEFINES.findall(text))) & dollars
    if len(defined) == 1:
        meanings["dollar"] = defined.pop()
    elif meanings["dollar"] != "USD" and not _is_said_of_all(text, meanings["dollar"]):
        meanings["dollar"] = None
    meanings["cent"] = None if "EUR" in named or "€" in text else meanings["dollar"]
    return meanings


def choose_currency(marks: Collection[str], meanings: Mapping[str, str | None]) -> str | None:
    """The one currency that all the marks of a sum allow."""
    codes: set[str | None] = {mark for mark in marks if mark.isupper()}
    codes = codes or {meanings.get(mark) for mark in set(marks) - {"cent"} or marks}
    return codes.pop() if len(codes) == 1 else None


def _is_said_of_all(text: str, code: str | None) -> bool:
    """ "Fees are in Canadian dollars" speaks of the bare sums. One sum of "C$5" does not."""
    general = re.findall(
        r"(?i)\b(?:amounts?|sums|pay\w*|paid|fees|prices|references?|figures)\b[^.;]{0,80}?"
        r"\s(?:in|are|means?)\s+(?=(\D{3,50}))",
        text,
    )
    return any(code in currencies().named_in(words) for words in general)
