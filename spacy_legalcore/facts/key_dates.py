"""The dates that a contract counts from, and which of them words such as "the date hereof" name."""

import re
from datetime import date

from ..quantities.calendars import shift_date
from ..quantities.periods import BLANK
from .definitions import Site
from .signing import THIS_CONTRACT, find_cover_date, find_last_signature, read_opening
from .term_uses import Key, term_key
from .text import ContractText, Extent
from .values import Value, ValueReader

_FILLER = re.compile(
    r"(?:[\s,:(\"\[]|(?:the|this|as of|as at|as from|on|upon|from|with effect|with|and including"
    r"|effective(?! date)|date of(?= (?:the )?\w+ date)|"
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b)*",
    re.IGNORECASE,
)
_NAMED_DATE = re.compile(
    r"(?:[A-Z][\w-]* ){1,4}?(?:Date|DATE)\b|(?i:(?:effective|commencement|start) date)"
)
_OWN_DATE = re.compile(
    r"(?:date|day)(?: and year)? (?:(?:first|above|written|set forth|set out|stated|shown) ?){1,4}"
    r"(?<!written )(?<!forth )(?<!out )(?<!stated )(?<!shown )|date first|date here(?:of|in)"
    rf"|agreement date|date (?:of|set (?:forth|out) in) {THIS_CONTRACT}",
    re.IGNORECASE,
)
_SIGNATURE_DATE = re.compile(
    r"(?:[\w-]+ ){0,9}?(?:sign(?:s|ed|ing|at\w+)?|execut(?:ion|e[ds]?)|last (?:date )?"
    r"(?:written|set forth))\b(?P<other>(?: and delivery)? of (?!this|the (?:last|agreement"
    r"|contract|part)))?",
    re.IGNORECASE,
)
_LAST = re.compile(r"last|later|latest", re.IGNORECASE)
_BLANK = re.compile(BLANK)
_STARTS = re.compile(
    r"\b(?:commenc(?:es?|ing)|begin(?:s|ning)?|start(?:s|ing)?|effective(?! date)|takes? effect"
    r"|(?:comes?|enters?) into (?:full )?(?:force|effect)(?: and effect)?|(?P<from>from))\b",
    re.IGNORECASE,
)
_START_EVENT = re.compile(r" ((?:on|upon|as of|when|with) [^,;.]{3,120})")
_STATED_START = re.compile(
    r"(?:This|THIS) (?:\w+ ){0,2}?(?i:(?:agreement|contract|lease|amendment) "
    r"(?:shall|will|is|takes|comes|becomes|starts|begins|commences)\b)"
)
_LABEL = re.compile(
    r"\b(?i:(?P<name>(?:effective|commencement|start|expiration|expiry|end|termination) date)"
    r"(?: of this (?:\w+ )?\w+?)?(?: ?:| -| (?:is|shall be|will be):?))\s?"
)
_POINTS_TO_OPENING = re.compile(r"preamble|first|above|introduct|opening", re.IGNORECASE)
_ON = re.compile(r"\b(?:as of|on|upon|from)\b", re.IGNORECASE)
_IS = re.compile(r" (?:is|shall be|will be) ")
_CHOICE = re.compile(r"(?:later|earlier|latest|earliest) (?:of|to)|or such (?:other|later)", re.I)
_COUNTED = re.compile(r"(?:the (?:date|day) (?:(?:that|which) is |falling )?)?")
_AFTER = re.compile(r" (?:after|from|following)\b")

_EFFECTIVE = ("effective", "date")
_OTHER_STARTS = [("commencement", "date"), ("start", "date")]
_PHRASE = 160


class KeyDates:
    """When a contract is signed and takes effect, and the dates to which it gives names."""

    def __init__(self, values: ValueReader, sites: dict[Key, Site], introduction: Extent) -> None:
        self.values = values
        self.sites = sites
        self.contract: ContractText = values.contract
        self.text = self.contract.text
        made, self.effective = read_opening(values, introduction)
        self.last_signature = find_last_signature(values)
        cover = None if made else find_cover_date(values)
        # The date that the contract gives itself, to which "the date hereof" points.
        self.dated = made or self.effective or cover or self.last_signature
        self.signed = made or cover or self.last_signature or _inferred(self.effective)
        self.named: dict[Key, Value] = {}
        self._read_labels(sites, skip_attachments=made is not None)
        self._read_definitions(sites)
        amended = (self.named[key] for key in self.named if key[-3:] == ("amendment", *_EFFECTIVE))
        self.effective = next(amended, None) or self.named.get(_EFFECTIVE) or self.effective

    def resolve(self, position: int, limit: int) -> Value | None:
        """The date that the words at a position name. None if they name no date at all."""
        text = self.text
        limit = min(limit, position + _PHRASE)
        filler = _FILLER.match(text, position, limit)
        start = filler.end() if filler else position
        for written in self.values.dates(position, limit)[:1]:
            if written.source.start <= start:
                return written
        name = _NAMED_DATE.match(text, start, limit)
        if name and (known := self._by_name(term_key(name[0]))):
            return known
        if match := _OWN_DATE.match(text, start, limit):
            return self.dated or Value(None, Extent(start, start + len(match[0].rstrip())))
        if match := _SIGNATURE_DATE.match(text, start, limit):
            known = self.last_signature if _LAST.search(match[0]) else self.signed
            return known if known and not match["other"] else Value(None, Extent(*match.span()))
        unknown = name or _BLANK.search(text, max(position, start - 1), min(limit, start + 40))
        if unknown and unknown.start() <= start:
            return Value(None, Extent(*unknown.span()))
        return None

    def is_past(self, value: Value) -> bool:
        """Whether a day is no later than signing or taking effect, and so cannot be the end."""
        starts = (start.day for start in (self.signed, self.effective) if start and start.day)
        return any(value.day and value.day <= start for start in starts)

    def start_in(self, clause: Extent) -> Value | None:
        """What follows "shall commence on" in a clause, be it a date or an event."""
        for cue in _STARTS.finditer(self.text, *clause):
            if found := self.resolve(cue.end(), clause.end):
                return found
            if not cue["from"] and (event := _START_EVENT.match(self.text, cue.end(), clause.end)):
                return Value(None, Extent(*event.span(1)))
        return None

    def settle_start(self, clauses: list[Extent]) -> None:
        """Take the effective date from the clauses on the term, if the contract names none.

        A contract that is silent takes effect when it is signed.
        """
        if self.effective is None:
            starts = [
                *map(self.start_in, clauses),
                self._stated_start(),
                *map(self.named.get, _OTHER_STARTS),
                _inferred(self.signed),
            ]
            self.effective = next(filter(None, starts), None)

    def _stated_start(self) -> Value | None:
        """ "This Agreement takes effect on ...", wherever it stands."""
        for subject in _STATED_START.finditer(self.text):
            if self.contract.is_attached(subject.start()):
                continue
            cue = _STARTS.search(self.text, subject.start(), subject.end() + 24)
            end = min(self.contract.sentence_at(subject.start()).end, subject.end() + _PHRASE)
            if cue and not cue["from"] and (found := self.start_in(Extent(cue.start(), end))):
                return found
        return None

    def _by_name(self, key: Key) -> Value | None:
        if key in self.named:
            return self.named[key]
        return (self.effective or self.dated) if key == _EFFECTIVE else None

    def _read_labels(self, sites: dict[Key, Site], skip_attachments: bool) -> None:
        """`Start date: 1 May 2027`, as forms have it."""
        for label in _LABEL.finditer(self.text):
            key = term_key(label["name"])
            is_taken = key in self.named or (key in sites and not sites[key].is_pointer)
            if is_taken or (skip_attachments and self.contract.is_attached(label.start())):
                continue
            found = self.resolve(label.end(), len(self.text))
            if found and not _NAMED_DATE.match(self.text, found.source.start):
                self.named[key] = found

    def _read_definitions(self, sites: dict[Key, Site]) -> None:
        dates = [(site, key) for key, site in sites.items() if key[-1] == "date"]
        # A second pass settles those that rest on a later one, as in an alphabetical list.
        for site, key in sorted(dates, key=lambda pair: pair[0].term) * 2:
            if site.meaning is None:
                continue
            if site.is_pointer:
                if not _POINTS_TO_OPENING.search(self.text, *site.meaning):
                    self.named.setdefault(key, Value(None, site.meaning))
            elif _CHOICE.search(self.text, *site.meaning) and not self._is_signing(site.meaning):
                self.named[key] = Value(None, site.meaning)
            else:
                # Unknown until it is read, in case it rests on itself.
                self.named[key] = Value(None, site.meaning)
                found = self._date_before(site) or self._date_in(site, site.meaning)
                self.named[key] = found or Value(None, site.meaning)

    def _is_signing(self, meaning: Extent) -> bool:
        """Whether a choice is "the later of the dates of signature"."""
        choice = _CHOICE.search(self.text, *meaning)
        return bool(choice and _SIGNATURE_DATE.match(self.text, choice.start(), meaning.end))

    def _date_before(self, site: Site) -> Value | None:
        """The date in `as of 1 May 2027 (the "Start Date")`."""
        if site.bracket is None or site.meaning is None:
            return None
        start, end = site.meaning
        for written in self.values.dates(max(start, end - _PHRASE), end + 1)[-1:]:
            if end - written.source.end < 12:
                return written
        if link := _IS.match(self.text, site.bracket.end):
            return self.resolve(link.end(), len(self.text))
        cues = list(_ON.finditer(self.text, start, end))[-3:]
        return next(filter(None, (self.resolve(cue.end(), end) for cue in cues)), None)

    def _date_in(self, site: Site, meaning: Extent) -> Value | None:
        """The date in `"Start Date" means 1 May 2027`, or `30 days after the Effective Date`."""
        if site.bracket is not None:
            return None
        for period in self.values.periods(meaning.start, meaning.start + _PHRASE)[:1]:
            link = _AFTER.match(self.text, period.source.end, meaning.end)
            if link and _COUNTED.fullmatch(self.text, meaning.start, period.source.start):
                origin = self.resolve(link.end(), meaning.end)
                day = (
                    origin
                    and origin.day
                    and period.period
                    and shift_date(origin.day, period.period)
                )
                return Value(day if isinstance(day, date) else None, meaning, True)
        return self.resolve(*meaning)


def _inferred(value: Value | None) -> Value | None:
    return value and value._replace(computed=True)
