"""Read the end of a contract, its renewal and the notice that stops it, from their clauses."""

import re
from datetime import date, timedelta

from ..quantities.calendars import shift_date
from ..quantities.periods import BLANK, ORDINAL_WORDS, Period, find_periods, parse_number
from .key_dates import KeyDates, Value
from .term_clauses import Clause
from .text import Extent

_RENEWS = re.compile(
    r"\b(?:(?<!non)(?<!non-)(?<!non- )renew\w*|exten(?:d(?:ed|s|able)?|sions?)\b"
    r"(?! (?:through|until|to|from)\b)|successive|roll(?:s|ed)? over"
    r"|(?:month|year)[- ]to[- ](?:month|year)|thereafter,? (?:\w+ ){0,5}continue|continue\w* "
    r"(?:\w+ ){0,6}(?:additional|further|subsequent))",
    re.IGNORECASE,
)
_CUE = re.compile(
    r"\b(?:(?P<end>until|till|through|thru|to(?! (?:commence|begin|start))|end(?:s|ing)?|expir\w+"
    r"|terminat(?:es?|ing|ion date)|conclud\w+|ceases?)"
    r"|commenc\w+|begin\w*|start\w*|effective|from|as of|dated)\b|(?P<dash>(?<=\d) ?- ?$)",
    re.IGNORECASE,
)
_END_NAME = re.compile(r"\b(?:Expiration|Expiry|Termination|End|Maturity) Date\b")
_ANNIVERSARY = re.compile(
    rf"(?P<number>{ORDINAL_WORDS}|\b\d\d?(?:st|nd|rd|th)|\w+(?=[- ](?:\(\d+\)[- ])?year))"
    rf"(?: ?\([\w ]{{1,6}}\))?(?:[- ](?:year|annual))? anniversary(?: date)?(?: (?:of|from)\b)?",
    re.IGNORECASE,
)
_ORIGIN = re.compile(
    r"(?: (?:period|term))?(?: ?\([^()]{0,40}\))?,? (?:immediately )?(?:(?P<after>after|following)"
    r"|from(?: and after)?|(?:commencing|beginning|starting|to commence))\b"
    r"(?! (?:that|such|said) date)",
    re.IGNORECASE,
)
_NOTICE_AFTER = re.compile(
    r"(?:'s?|s')?,?(?: or more)? (?:of )?(?:(?:prior|advanced?|written|previous|calendar),? ){0,3}"
    r"(?:noti[cf]\w+|prior\b|before\b|in advance\b|preceding\b|ahead\b)",
    re.IGNORECASE,
)
_NOTICE_BEFORE = re.compile(
    r"(?:\b(?:within|(?:less|later|fewer) than|at least|notice of|notice period (?:of|is)|notice:)"
    r"|\bupon|\bgiving)\s$",
    re.IGNORECASE,
)
_MOST = re.compile(r"(?:more|earlier|sooner|greater) than $", re.IGNORECASE)
_ENDLESS = re.compile(
    r"\b(?:in perpetuity|perpetual\w*|indefinite\w*|unlimited (?:period|time|term)"
    r"|(?:until|unless and until),? (?:(?:it|this \w+) is |such time as )?(?:\w+ )?"
    r"(?:terminated|cancell?ed)|until (?:its )?termination(?! of)|until either party)",
    re.IGNORECASE,
)
_BLANK_LENGTH = re.compile(
    rf"\b(?:for|of|until|on|successive|additional) (?:a period of )?({BLANK})"
)
_EACH = re.compile(
    r"\b(?:(?P<month>month[- ]to[- ]month|monthly)|year[- ]to[- ]year|annual(?:ly)?|yearly|"
    r"(?:each|every|another|additional|further|successive) (?:calendar )?year)\b"
    r"|\b(?P<same>(?:same|like|equal) (?:duration|length|periods?)|(?:like|equal) terms?)\b",
    re.IGNORECASE,
)
_OPTIONAL = re.compile(
    r"\b(?:may|option|right to|elect\w*|renewable|extendable|mutual\w*|agree(?:s|d)?)\b",
    re.IGNORECASE,
)
_AUTOMATIC = re.compile(r"automatic|tacit|evergreen", re.IGNORECASE)
_CHOICE = re.compile(
    r"\b(?:(?P<later>later|latest|last to|longer)|earlier|earliest|sooner|first to) "
    r"(?:of|to occur|occur)\b",
    re.IGNORECASE,
)
_LONGEST_CLAUSE = 1500
_MOST_CLAUSES = 4


class TermReader:
    """The values of a contract's term, by the names of the fields of `Term`."""

    def __init__(
        self, dates: KeyDates, clauses: dict[str, list[Clause]], calendar: str | None
    ) -> None:
        self.dates = dates
        self.text = dates.text
        self.calendar = calendar
        self.clauses = {
            kind: [
                Extent(start, min(end, start + _LONGEST_CLAUSE))
                for (start, end), _ in found[:_MOST_CLAUSES]
            ]
            for kind, found in clauses.items()
        }
        self.values: dict[str, Value] = {}

    def read(self) -> dict[str, Value]:
        first_terms = [self._first_term(clause) for clause in self.clauses["expires"]]
        self.dates.find_start(next(filter(self.dates.start_in, first_terms[:2]), None))
        for name, value in (("signed", self.dates.signed), ("effective", self.dates.effective)):
            if value:
                self.values[name] = value
        self._read_end(first_terms)
        renewal_clause = self._read_renewal()
        self._read_notice(renewal_clause)
        return self.values

    def _first_term(self, clause: Extent) -> Extent:
        """A clause up to where it turns from the first term to renewals."""
        periods = self._periods(clause)
        written = self.dates.dates_in(*clause)
        stated = min(
            [p.source.end for p in periods[:1]] + [d.end for d in written[-1:]], default=clause.end
        )
        for cue in _RENEWS.finditer(self.text, *clause):
            if cue.start() >= stated or _AUTOMATIC.search(
                self.text, max(clause.start, cue.start() - 30), cue.end() + 15
            ):
                return Extent(clause.start, cue.start())
        return clause

    def _periods(self, clause: Extent) -> list[Value]:
        found = find_periods(self.text[slice(*clause)])
        return [
            Value(p, Extent(clause.start + start, clause.start + end)) for start, end, p in found
        ]

    def _is_notice(self, period: Value) -> bool:
        before = self.dates.contract.before(period.source.start, 24)
        return bool(
            _NOTICE_AFTER.match(self.text, period.source.end) or _NOTICE_BEFORE.search(before)
        )

    def _read_end(self, clauses: list[Extent]) -> None:
        for clause in clauses:
            length = next((p for p in self._periods(clause) if not self._is_notice(p)), None)
            endless = _ENDLESS.search(self.text, *clause)
            if (
                length
                and endless
                and endless.start() < length.source.start
                and "unless" not in endless[0]
            ):
                length = None
            ends = self._stated_ends(clause) or (
                [self._counted_end(clause, length)] if length else []
            )
            if ends:
                self.values["expires"] = self._choose(clause, ends)
                if length:
                    self.values["length"] = length
                return
            if endless:
                self.values["expires"] = self.values["perpetual"] = Value(
                    None, Extent(*endless.span())
                )
                return
            if blank := _BLANK_LENGTH.search(self.text, *clause):
                self.values["expires"] = Value(None, Extent(*blank.span(1)))
                return
        named = (
            value
            for key, value in self.dates.named.items()
            if _END_NAME.fullmatch(" ".join(key).title())
        )
        end = next((value for value in named if value.value), None)
        if end or clauses:
            self.values["expires"] = end or Value(
                None, self.dates.contract.trim(*clauses[0]) or clauses[0]
            )

    def _choose(self, clause: Extent, ends: list[Value]) -> Value:
        """One end of several. "The later of" a date and an event is not settled."""
        choice = _CHOICE.search(self.text, clause.start, ends[0].source.start)
        days = [end for end in ends if isinstance(end.value, date)]
        if choice and choice["later"]:
            if len(days) < 2:
                return Value(None, Extent(choice.start(), ends[-1].source.end))
            return max(days, key=lambda end: str(end.value))
        return min(days, key=lambda end: str(end.value)) if choice and days else ends[0]

    def _stated_ends(self, clause: Extent) -> list[Value]:
        """Ends that are given as dates, by name or as anniversaries."""
        text, ends = self.text, []
        reached = clause.start
        for written in self.dates.dates_in(*clause):
            cues = list(_CUE.finditer(text, max(reached, written.start - 90), written.start))
            is_counted = re.search(
                r"(?:anniversary of|after|following)(?: the)? $", text[reached : written.start]
            )
            if cues and cues[-1].lastgroup and not is_counted:
                ends.append(Value(written.value, Extent(*written[:2])))
            reached = written.end
        for match in _ANNIVERSARY.finditer(text, *clause):
            has_origin = match[0].lower().endswith((" of", " from"))
            origin = self._origin(clause, match.end() if has_origin else None)
            years = Period(parse_number(match["number"]), "year")
            is_eve = re.search(
                r"(?:day (?:immediately )?(?:before|preceding|prior to)) (?:the )?$",
                text[clause.start : match.start()],
            )
            day = origin and shift_date(origin, years)
            is_moved = re.search(
                r"(?:in which|following|after) (?:the )?$", text[clause.start : match.start()]
            )
            ends.append(
                Value(
                    None if is_moved else day and day - timedelta(bool(is_eve)),
                    self._phrase(match.start(), match.end(), clause),
                    True,
                )
            )
        if not ends and (name := _END_NAME.search(text, *clause)):
            found = self.dates.resolve(name.start(), clause.end)
            ends += [found] if found and found.value else []
        return ends

    def _counted_end(self, clause: Extent, length: Value) -> Value:
        assert isinstance(length.value, Period)
        link = _ORIGIN.match(self.text, length.source.end)
        origin = self._origin(clause, link and link.end())
        day = origin and shift_date(origin, length.value, calendar=self.calendar)
        # A term includes its first day, so that two years from 1 March end on the last of February.
        if day and origin and not (link and link["after"]):
            is_clipped = length.value.unit not in ("day", "week") and day.day < origin.day
            day -= timedelta(not is_clipped)
        source = self._phrase(length.source.start, link.end(), clause) if link else length.source
        return Value(day, source, True)

    def _origin(self, clause: Extent, position: int | None) -> date | None:
        """The day from which a term is counted: that at `position`, or else the term's start."""
        if position is None or re.match(
            r"(?i: (?:that|such|said) date| thereof| its (?:start|commencement))",
            self.text[position : position + 20],
        ):
            start = self.dates.start_in(clause) or self.dates.effective
        else:
            start = self.dates.resolve(position, clause.end)
        return start.value if start and isinstance(start.value, date) else None

    def _phrase(self, start: int, end: int, clause: Extent) -> Extent:
        rest = re.compile(r"(?:(?! (?:and|unless|or)\b)(?:[^,;.(\n]|, \d{4})){0,80}(?<! )").match(
            self.text, end, clause.end
        )
        return Extent(start, rest.end() if rest else end)

    def _read_renewal(self) -> Extent | None:
        for clause in self.clauses["renewal"]:
            cue = _RENEWS.search(
                self.text, self._first_term(clause).end, clause.end
            ) or _RENEWS.search(self.text, *clause)
            if cue is None or re.search(
                r"\b(?:not|no|never)(?: be)?(?: automatic\w*)? $",
                self.dates.contract.before(cue.start(), 24),
            ):
                continue
            rest = Extent(cue.start(), clause.end)
            renewal = self._renewal_period(rest)
            words = self.text[clause.start : cue.end() + 20]
            if renewal:
                self.values["renewal"] = renewal
                if _AUTOMATIC.search(words) or not _OPTIONAL.search(words[-90:]):
                    self.values["auto_renews"] = Value(None, Extent(*cue.span()))
                return clause
        return None

    def _renewal_period(self, rest: Extent) -> Value | None:
        periods = [
            p
            for p in self._periods(rest)
            if not self._is_notice(p)
            and not _MOST.search(self.dates.contract.before(p.source.start, 16))
        ]
        each = _EACH.search(self.text, *rest)
        if periods and not (each and each.end() + 25 < periods[0].source.start):
            return periods[0]
        if each and each["same"]:
            length = self.values.get("length")
            return Value(length and length.value, Extent(*each.span()), True)
        if each:
            return Value(Period(1, "month" if each["month"] else "year"), Extent(*each.span()))
        unsettled = _BLANK_LENGTH.search(self.text, *rest) or _ENDLESS.search(self.text, *rest)
        return unsettled and Value(None, Extent(*unsettled.span(unsettled.lastindex or 0)))

    def _read_notice(self, renewal_clause: Extent | None) -> None:
        clauses = self.clauses["notice"]
        if renewal_clause and "auto_renews" in self.values:
            following = self.dates.contract.sentence_at(renewal_clause.end)
            is_related = re.search(r"(?i:renew|expir|end of)", self.text[slice(*following)])
            clauses = [renewal_clause, *clauses, *[following] * bool(is_related)]
        for clause in clauses:
            periods = [
                p
                for p in self._periods(clause)
                if self._is_notice(p) and p != self.values.get("renewal")
            ]
            # Of "not more than 120 nor less than 90 days", the shorter sets the last day.
            periods = [
                p
                for p in periods
                if not _MOST.search(self.dates.contract.before(p.source.start, 16))
            ]
            blank = re.compile(rf"(?:than|least|upon|giving) ({BLANK})").search(self.text, *clause)
            if periods or blank:
                notice = periods[0] if periods else Value(None, Extent(*blank.span(1)))
                self.values["notice"] = notice
                end = self.values.get("expires")
                last_day = None
                if end and isinstance(end.value, date) and isinstance(notice.value, Period):
                    last_day = shift_date(
                        end.value, notice.value, before=True, calendar=self.calendar
                    )
                self.values["notice_by"] = Value(last_day, notice.source, True)
                return
