"""The dates that a contract counts from, and the values that its tagged words stand for."""

import re
from datetime import date
from typing import NamedTuple

from ..quantities.dates import find_dates
from ..quantities.days import read_day
from ..quantities.periods import Period, find_periods
from .definitions import Site
from .tags import SURE, Tags
from .term_uses import Key, term_key
from .text import ContractText, Extent

EFFECTIVE_DATE = ("effective", "date")
CHOICE = re.compile(
    r"\b(?:(?P<later>(?:later|latest|last|longer) (?:to occur|of)|(?:is|comes|occurs) (?:the )?"
    r"(?:later|last|longer))|(?:earlier|earliest|sooner|first) (?:to occur|of))\b",
    re.IGNORECASE,
)
_OF_THIS = re.compile(r" (?:hereof|of (?:this|the) (?:\w+ ){0,3}?(?:agreement|contract|lease))$")
_OWN_DATE = re.compile(
    r"(?:date|day)(?: and year)?(?: (?:first|above|written|set forth|stated))*|(?:agreement) date"
    r"|this agreement"
)
_SIGNING = re.compile(
    r"(?:(?:date|day|of|on|the|its?|is|which|when|this|agreement|last|latest|later|dates|both"
    r"|parties|party|and|sign|has|been|full|fully|final|most|recent) )*"
    r"(?:sign(?:s|ed|ing|atures?)|execut(?:ion|e[ds]?))"
    r"(?: date| below| (?:on |of )?this agreement)?|date last (?:signed|written)(?: below)?"
)
_LABEL = re.compile(r"\b((?:[A-Z][A-Za-z]+ ){1,2}(?:[Dd]ate|DATE)) ?:\s")
_POINTS_TO_OPENING = re.compile(
    r"(?:date|day)\b.{0,60}\b(?:above|cover|preamble|first (?:page|para))"
)
_COUNTED = re.compile(
    r"\b(?:(after|following|before|prior to|preceding|in which)|of) (?:the )?$", re.I
)
_WORD_END = re.compile(r"(?<=[\w\])])(?=[\s,;:.)\"]|$)")
_ENDS_PHRASE = re.compile(r"(?![ ,]+(?:or such|if|plus|less)\b)(?:$|[,;:.\n\")]| ?\(| [a-z])")
_AS_OF = re.compile(r"\b(?:as of|on|upon|from) ", re.IGNORECASE)
_PHRASE = 160
_OPENING = 3000
_BLOCK = 1500


class Value(NamedTuple):
    """A date or a period. The value is None if the words of its source do not settle it."""

    value: date | Period | None
    source: Extent
    computed: bool = False

    @property
    def day(self) -> date | None:
        return self.value if isinstance(self.value, date) else None

    @property
    def period(self) -> Period | None:
        return self.value if isinstance(self.value, Period) else None


class KeyDates:
    """When a contract is signed and takes effect, and the dates to which it gives names.

    opening (Extent): Where it introduces its parties.
    """

    def __init__(
        self,
        contract: ContractText,
        tags: Tags,
        sites: dict[Key, Site],
        opening: Extent,
        day_first: bool | None,
        calendar: str | None,
    ) -> None:
        self.contract, self.text, self.sites = contract, contract.text, sites
        self.day_first, self.calendar = day_first, calendar
        self._named: dict[Key, Value | None] = {}
        self.signed: Value | None = None
        self.last_signature: Value | None = None
        self.stated_start: Value | None = None
        self._labels: dict[Key, int] = {}
        for label in _LABEL.finditer(self.text):
            if not contract.is_attached(label.start()):
                self._labels.setdefault(term_key(label[1])[-2:], label.end())

        head = Extent(0, max(opening.end + _PHRASE, _OPENING))
        made, starts = (
            max(
                (t for t in tags.get(label, within=head) if not tags.score("term", t.extent)),
                key=lambda tag: (tag.start < opening.end + _PHRASE, tag.score),
                default=None,
            )
            for label in ("signed", "start")
        )
        late = self._last_signature(tags, head.end)
        # A short contract's signatures lie in its head too.
        self.last_signature = late or self._last_signature(tags, opening.end)
        is_stated = made and (late or made.start < opening.end)
        self.signed = self.written(made.extent) if made and is_stated else self.last_signature
        stated = starts and self.written(starts.extent)
        self.stated_start = stated if stated and stated.day else None
        if made and "effective" in contract.before(made.start, 30).lower():
            self.stated_start = self.stated_start or self.signed
        self.signed = self.signed or inferred(self.stated_start)
        self._named.clear()

    @property
    def effective(self) -> Value | None:
        """The date that the contract calls so, or that its opening gives."""
        return self.named(EFFECTIVE_DATE) or self.stated_start

    def named(self, key: Key) -> Value | None:
        """The date of a defined term or of a form's label. None if there is no such name."""
        if key not in self._named:
            site = self.sites.get(key)
            self._named[key] = site and Value(None, site.term)  # In case it rests on itself.
            self._named[key] = self._read_name(key, site)
        return self._named[key]

    def day_of(self, words: str, origin: date | None = None) -> date | None:
        """The day that words name as a whole. In them, "origin" stands for that day."""

        def resolve(name: str) -> date | None:
            return origin if name == "origin" else (found := self._by_name(name)) and found.day

        return read_day(words, resolve, day_first=self.day_first, calendar=self.calendar)

    def written(self, extent: Extent) -> Value:
        """The whole date that some words touch, or else the one that they name."""
        start = max(extent.start - _PHRASE, 0)
        window = self.text[start : extent.end + _PHRASE]
        for first, last, day in find_dates(window, day_first=self.day_first):
            if start + first < extent.end and extent.start < start + last:
                return Value(day, Extent(start + first, start + last))
        return Value(self.day_of(self.contract.words(extent).strip('"')), extent)

    def period(self, extent: Extent) -> Value:
        """The whole period that some words touch."""
        start = max(extent.start - _PHRASE, 0)
        for first, last, period in find_periods(self.text[start : extent.end + _PHRASE]):
            if start + first < extent.end and extent.start < start + last:
                return Value(period, Extent(start + first, start + last))
        return Value(None, extent)

    def counted(self, value: Value) -> Value:
        """A day with the words that move it: "the day before", "the month in which ... falls"."""
        start, end = value.source
        link = _COUNTED.search(self.text, max(start - 20, 0), start)
        if link is None or value.day is None:
            return value
        falls = re.match(r" (?:falls|occurs)\b", self.text[end : end + 8])
        rest = falls[0] if falls else ""
        for word in re.compile(r"\b\w").finditer(self.text, max(start - 100, 0), link.start()):
            if day := self.day_of(f"{self.text[word.start() : start]}origin{rest}", value.day):
                return Value(day, Extent(word.start(), end + len(rest)), True)
        return Value(None, value.source) if link[1] else value

    def leading(self, start: int, end: int) -> Value | None:
        """The day that the longest phrase from `start` names."""
        stops = list(_WORD_END.finditer(self.text, start, min(end, start + _PHRASE)))
        for stop in reversed(stops):
            words = self.text[start : stop.start()]
            if _ENDS_PHRASE.match(self.text, stop.start()) and (day := self.day_of(words)):
                rest = self.text[stop.start() : stop.start() + 4]
                is_cut = rest in (" of ", " on ", " whi", " tha") and not words[-1].isdigit()
                own = self.written(Extent(start, stop.start()))
                source = own.source if own.day == day else Extent(start, stop.start())
                return None if is_cut else Value(day, source, own.day != day)
        return None

    def is_past(self, value: Value, start: Value | None) -> bool:
        """Whether a day is no later than signing or taking effect, and so cannot be the end."""
        days = (own.day for own in (self.signed, start) if own and own.day)
        return any(value.day and value.day <= day for day in days)

    def _by_name(self, name: str) -> Value | None:
        name = _OF_THIS.sub("", name) if name != "date" else ""
        name = re.sub(r"^date of (?:the )?(?=\w+ date$)", "", name)
        if name.endswith(" date") and (found := self.named(term_key(name))):
            return found
        if name == "effective date":
            return self.stated_start or self.signed
        if _SIGNING.fullmatch(name):
            return self.last_signature if re.search("la[st]|final|recent", name) else self.signed
        return self.signed if _OWN_DATE.fullmatch(name) else None

    def _read_name(self, key: Key, site: Site | None) -> Value | None:
        defined = site and site.meaning and self._defined(site, site.meaning)
        if (defined and defined.day) or (position := self._labels.get(key)) is None:
            return defined or None
        found = self.written(Extent(position, position + 1))
        is_written = found.source.end > position + 1
        return found if is_written else defined or self.leading(position, len(self.text))

    def _defined(self, site: Site, meaning: Extent) -> Value:
        start, end = meaning
        unknown = Value(None, meaning)
        if CHOICE.search(self.text, start, end):
            return self.leading(start, end) or unknown  # "The later of the dates of signature"
        if site.bracket is None:
            is_pointer = _POINTS_TO_OPENING.search(self.text, start, min(end, start + 80))
            is_own = is_pointer and term_key(self.contract.words(site.term)) == EFFECTIVE_DATE
            opening = (self.stated_start or self.signed) if is_own else None
            return self.leading(start, end) or opening or unknown
        is_subject = self.text.startswith(" is ", site.bracket.end)
        if is_subject and (day := self.leading(site.bracket.end + len(" is "), len(self.text))):
            return day
        last = self.written(Extent(max(start, end - 10), end))
        if last.source.start < end - 10 or last.day:
            return self.counted(last)
        cues = list(_AS_OF.finditer(self.text, start, end))[-2:]
        return next(filter(None, (self.leading(cue.end(), end) for cue in cues)), unknown)

    def _last_signature(self, tags: Tags, after: int) -> Value | None:
        """The latest date in the first block of signatures that has one."""
        signed = (tag for tag in tags.get("signed") if tag.start >= after)
        found = [
            self.written(tag.extent) if tag.score >= SURE else Value(None, tag.extent)
            for tag in signed
        ]
        block = [value for value in found if value.source.start < found[0].source.end + _BLOCK]
        # One signature without a settled date leaves the last one unknown.
        return max(block, key=lambda value: value.day or date.max, default=None)


def inferred(value: Value | None) -> Value | None:
    return value and value._replace(computed=True)
