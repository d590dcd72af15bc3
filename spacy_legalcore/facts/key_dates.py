"""The dates on which a contract is signed and takes effect, and the dates that it names."""

import re
from datetime import date
from typing import NamedTuple

from ..quantities.calendars import shift_date
from ..quantities.dates import DateMatch, find_dates
from ..quantities.periods import BLANK, Period, find_periods
from .definitions import Site
from .term_uses import Key, term_key
from .text import ContractText, Extent

_THIS = r"(?:this|the) (?:[\w-]+ ){0,4}?(?:agreement|contract|lease|amendment|addendum|letter)"
_OWN_DATE = re.compile(
    r"(?:date|day)(?: and year)? "
    r"(?:first|(?:written|set (?:forth|out)|stated|shown) (?:first )?above|above|hereof"
    rf"|(?:of|set (?:forth|out) in) {_THIS}(?! is| shall| becomes))|agreement date",
    re.IGNORECASE,
)
_SIGNATURE_DATE = re.compile(
    r"(?:[\w-]+ ){0,9}?(?:sign(?:ed|s|ing|at\w+)|execut(?:ion|ed|es)|last (?:date )?"
    r"(?:written|set forth))\b",
    re.IGNORECASE,
)
_NAMED_DATE = re.compile(
    r"(?:[A-Z][\w-]* ){1,4}?(?:Date|DATE)\b|(?i:(?:effective|commencement) date)"
)
_FILLER = re.compile(
    r"(?:[\s,:(]|(?i:the|this|as of|as at|as from|on|upon|from|with|and including|effective"
    r"(?! date))\b)*"
)
_MADE = re.compile(r"\b(?:made|entered|dated?|executed|signed|concluded|agreed)\b", re.IGNORECASE)
_EFFECTIVE = re.compile(r"\b(?:effective|effect|commenc\w+)\b", re.IGNORECASE)
_OTHER_DOCUMENT = re.compile(
    r"(?:that certain|whereas|amends|pursuant to|under (?:the|an?)|\bto (?:the|an?)) [^\"]{0,160}$"
    r"|source: .*$|filed .*$",
    re.IGNORECASE,
)
_BLANK_DATE = re.compile(
    rf"(?i:as of|dated|made on|effective|entered into on):? (?:the |this )?({BLANK})"
)
_STARTS = re.compile(
    r"\b(?:commenc(?:es?|ing)|begin(?:s|ning)?|start(?:s|ing)?|effective(?! date)|takes? effect"
    r"|(?:comes?|enters?) into (?:full )?(?:force|effect)(?: and effect)?|from)\b",
    re.IGNORECASE,
)
_LABEL = re.compile(
    r"(?<![a-z] )\b((?:[A-Z][a-z]+ ){1,2}Date|[A-Z]+ DATE)(?: of this \w+)? ?"
    r"(?::|-|is|shall be|will be|(?= [A-Z\d]))\s?"
)
_SIGNING_CUE = re.compile(
    r"(?:\b(?:Dated?|DATED?)\b(?: [Ss]igned)?(?: ?:|(?<=d) as of|(?<=[dD]) this)|"
    r"(?i:in witness whereof|(?:signed|executed) (?:and \w+ )?(?:this|on|at|as of|in)\b"
    r"|this agreement is dated))"
)
PAGE_FOOTER = re.compile(r"Source: [^\n]{1,90}?\d/\d\d?/\d{4}")
_START_NAMES = [("effective", "date"), ("commencement", "date"), ("start", "date")]
_COVER = 1500


class Value(NamedTuple):
    """A date or a period, with its words. The value is None if they do not settle it."""

    value: date | Period | None
    source: Extent
    computed: bool = False


class KeyDates:
    """The dates that other clauses count from.

    dated: The date that the contract gives itself at its head, to which "the date hereof" points.
    """

    def __init__(
        self,
        contract: ContractText,
        sites: dict[Key, Site],
        introduction: Extent,
        day_first: bool | None,
    ) -> None:
        self.contract = contract
        self.text = contract.text
        self.day_first = day_first
        self.named: dict[Key, Value] = {}
        made, stated_start = self._read_opening(introduction)
        self.last_signature = self._last_signature()
        self.dated = made or stated_start or self._cover_date() or self.last_signature
        self.signed = made or (None if stated_start else self._cover_date()) or self.last_signature
        if self.signed is None and stated_start:
            self.signed = stated_start._replace(computed=True)
        self._name_dates(sites)
        own_start = [
            key
            for key in self.named
            if key[-2:] == _START_NAMES[0] and key[0] in ("amendment", "addendum")
        ]
        keys = [key for key in (*own_start, _START_NAMES[0]) if key in self.named]
        self.effective = self.named[keys[0]] if keys else stated_start

    def dates_in(self, start: int, end: int) -> list[DateMatch]:
        found = find_dates(self.text[start:end], day_first=self.day_first)
        return [DateMatch(start + first, start + last, value) for first, last, value in found]

    def resolve(self, position: int, limit: int) -> Value | None:
        """The date that the words at a position name. None if they name no date at all."""
        text = self.text
        limit = min(limit, position + 160)
        filler = _FILLER.match(text, position, limit)
        start = filler.end() if filler else position
        written = self.dates_in(start, limit)
        if written and (
            written[0].start <= start
            or re.fullmatch(r"\w+day,? |date of |\[", text[start : written[0].start])
        ):
            return Value(written[0].value, Extent(*written[0][:2]))
        if name := _NAMED_DATE.match(text, start, limit):
            key = term_key(name[0])
            known = self.named.get(key)
            if known is None and key == _START_NAMES[0]:
                known = getattr(self, "effective", None) or self.dated
            if known or not (_OWN_DATE.match(text, start) or _SIGNATURE_DATE.match(name[0])):
                return _through(known, Extent(*name.span()))
        if match := _OWN_DATE.match(text, start, limit):
            return _through(self.dated, Extent(*match.span()))
        if match := _SIGNATURE_DATE.match(text, start, limit):
            is_other = re.match(
                r"(?: and delivery)? of (?!this|the (?:last|agreement|contract|part))",
                text[match.end() : limit],
                re.I,
            )
            is_last = re.search(r"(?i:last|later|latest)", match[0])
            known = self.last_signature if is_last or not self.signed else self.signed
            return _through(None if is_other else known, Extent(*match.span()))
        if blank := re.compile(BLANK).match(text, start, limit):
            return Value(None, Extent(*blank.span()))
        return None

    def start_in(self, clause: Extent) -> Value | None:
        """What follows "shall commence on" in a clause, be it a date or an event."""
        for cue in _STARTS.finditer(self.text, *clause):
            if found := self.resolve(cue.end(), clause.end):
                return found
            event = re.compile(r" (?:on|upon|as of|when|with) [^,;.]{3,120}").match(
                self.text, cue.end(), clause.end
            )
            if event and cue[0].lower() != "from":
                return Value(None, Extent(event.start() + 1, event.end()))
        return None

    def find_start(self, clause: Extent | None) -> None:
        """Settle the effective date from the clause on the term, if nothing else has."""
        if self.effective is None:
            others = (self.named[key] for key in _START_NAMES if key in self.named)
            self.effective = (clause and self.start_in(clause)) or next(others, None)
        if self.effective is None and self.signed:
            self.effective = self.signed._replace(computed=True)

    def _read_opening(self, introduction: Extent) -> tuple[Value | None, Value | None]:
        """The dates after "made" and after "effective" in the sentence that opens the contract."""
        text = self.text
        first = re.compile(
            rf"\b(?=T){_THIS}\b[^\n]{{0,200}}?\b(?:made|entered|dated|effective)\b", re.I
        ).search(text, 0, max(introduction.end, 2 * _COVER))
        stretches = (
            [Extent(introduction.start, self.contract.sentence_at(introduction.end - 1).end)]
            if introduction.end
            else []
        )
        if first:
            stretches.append(Extent(first.start(), self.contract.sentence_at(first.end()).end))
        for start, end in stretches:
            end = min(end, start + 2 * _COVER)
            found = self.dates_in(start, end)
            found += [
                DateMatch(*m.span(1), None)
                for m in _BLANK_DATE.finditer(text, start, end)
                if not any(d.start <= m.start(1) + 1 <= d.end for d in found)
            ]
            made = effective = None
            reached = start
            for written in sorted(found, key=lambda match: match.start):
                lead = text[reached : written.start]
                reached = written.end
                value = Value(written.value, Extent(*written[:2]))
                is_effective = _EFFECTIVE.search(lead[-45:])
                if _OTHER_DOCUMENT.search(lead[-200:]) and not re.search(
                    r"\bis\b|\(|\"", lead[-60:]
                ):
                    continue
                if is_effective:
                    effective = effective or value
                if _MADE.search(lead[-70:]) or (
                    not is_effective
                    and re.search(r"(?i:as of|on|this)(?: the| this)? $", lead)
                    and not effective
                ):
                    made = made or value
            if made or effective:
                return made, effective
        return None, None

    def _cover_date(self) -> Value | None:
        """A date that stands at the head of a letter, or on a cover page."""
        for written in self.dates_in(0, _COVER):
            lead = self.contract.before(written.start, 120)
            is_dated = re.search(
                r"(?i:(?<!\w )date:?|dated(?: as of)?:?|agreement date:?)\s$", lead
            )
            is_alone = not re.search(r"\b[a-z]+,? $|(?i:date:?)\s$", lead)
            if (is_dated or is_alone) and not _OTHER_DOCUMENT.search(lead):
                return Value(written.value, Extent(*written[:2]))
        return None

    def _last_signature(self) -> Value | None:
        """The latest date in the first block of signatures that has one."""
        block: list[DateMatch] = []
        for cue in _SIGNING_CUE.finditer(self.text):
            if block and cue.start() > block[-1].end + 600:
                break
            is_label = cue[0].endswith(":")
            if is_label and not re.search(
                r"(?i:by|title|name|its|signature)\b ?[:_]|/s/",
                self.text[max(cue.start() - 300, 0) : cue.end() + 200],
            ):
                continue
            if is_label and re.search(
                r"(?i:effective|start|end|\w+tion|\w+ment|expiry|due) $",
                self.contract.before(cue.start(), 15),
            ):
                continue
            end = min(self.contract.sentence_at(cue.start()).end, cue.end() + 220)
            found = self.dates_in(cue.end(), cue.end() + 60 if is_label else end)[:1]
            if found and (found[0].start - cue.end() < 6 or not is_label):
                between = self.text[cue.end() : found[0].start]
                block += [] if "dated" in between or "Source:" in between else found
        if not block:
            return None
        # One signature without a settled date leaves the last one unknown.
        last = max(block, key=lambda match: match.value or date.max)
        return Value(last.value, Extent(*last[:2]))

    def _name_dates(self, sites: dict[Key, Site]) -> None:
        for label in _LABEL.finditer(self.text):
            key = term_key(label[1])[-2:]
            if (
                key not in self.named
                and key not in sites
                and (found := self.resolve(label.end(), len(self.text)))
            ) and not _NAMED_DATE.match(self.text, found.source.start):
                self.named[key] = found
        for key, site in sorted(sites.items(), key=lambda item: item[1].term):
            if (
                key[-1] == "date"
                and site.meaning
                and not (
                    site.is_pointer
                    and key == _START_NAMES[0]
                    and re.search(
                        r"(?i:preamble|first|above|introduct)", self.text[slice(*site.meaning)]
                    )
                )
            ):
                self.named[key] = self._defined_date(site, site.meaning) or Value(
                    None, site.meaning
                )

    def _defined_date(self, site: Site, meaning: Extent) -> Value | None:
        if site.bracket is None:
            return self._counted(meaning) or self.resolve(*meaning)
        written = self.dates_in(max(meaning.start, meaning.end - 120), meaning.end + 1)
        if (
            written
            and meaning.end - written[-1].end < 12
            and not re.search(r"(?i:later|earlier) (?:of|to)", self.text[slice(*meaning)])
        ):
            return Value(written[-1].value, Extent(*written[-1][:2]))
        cues = list(re.compile(r"(?i:\b(?:as of|on|upon|from)\b)").finditer(self.text, *meaning))
        return next(filter(None, (self.resolve(cue.end(), meaning.end) for cue in cues[-3:])), None)

    def _counted(self, meaning: Extent) -> Value | None:
        """A date defined as "30 days after the Effective Date"."""
        words = self.text[meaning.start : min(meaning.end, meaning.start + 200)]
        for start, end, period in find_periods(words)[:1]:
            link = re.compile(r" (?:after|from|following)\b").match(words, end)
            if link and re.fullmatch(
                r"(?:the (?:date|day) (?:(?:that|which) is |falling )?)?", words[:start]
            ):
                origin = self.resolve(meaning.start + link.end(), meaning.end)
                day = origin and origin.value
                return Value(
                    shift_date(day, period) if isinstance(day, date) else None, meaning, True
                )
        return None


def _through(known: Value | None, words: Extent) -> Value:
    return known or Value(None, words)
