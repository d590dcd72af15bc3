"""A contract's duties, parties and key dates as table rows, for the workbook, CSV and calendar."""

import datetime
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..annotations.parties import get_parties
from ..annotations.reviews import UNREVIEWED, review_statuses
from ..annotations.sections import SECTIONS, get_page, get_section, get_section_title
from ..annotations.span_rows import read_rows
from ..annotations.table import plain_text
from ..records import QUOTE_LIMIT, DutyRow, duty_rows, quote
from .inert import escape_controls, one_line
from .key_dates import key_dates

CAUTION = (
    "This is a model's reading. It can miss or misread a duty or a date: "
    "check each one against the contract."
)
SENSES = {
    "obligation": "must",
    "prohibition": "must not",
    "permission": "may",
    "exemption": "need not",
}
_PRONOUNS = ("we", "us", "our", "you", "your", "i", "me")


class DutyLine(NamedTuple):
    """`parties` names the parties bound, and `amount` and `percentage` are set if there is one."""

    contract: str
    section: str | None
    section_title: str | None
    page: int | None
    party: str | None
    modality: str
    topic: str
    action: str
    conditions: list[str]
    times: list[str]
    due: datetime.date | None
    amounts: list[str]
    amount: float | None
    currency: str | None
    percentage: float | None
    parties: list[str]
    review: str
    score: float | None
    clause: str


class PartyLine(NamedTuple):
    contract: str
    name: str
    aliases: list[str]
    duties: int


class DateLine(NamedTuple):
    contract: str
    what: str
    date: datetime.date | None
    value: str | None
    computed: bool
    section: str | None
    page: int | None
    clause: str | None


class ContractLine(NamedTuple):
    contract: str
    duties: int
    model: str
    warnings: list[str]


class Register(NamedTuple):
    contract: ContractLine
    duties: list[DutyLine]
    parties: list[PartyLine]
    dates: list[DateLine]


class NamedParty(NamedTuple):
    """`short` is what the contract's clauses call it, and `at` where it is introduced."""

    name: str
    short: str
    aliases: list[str]
    at: tuple[int, int]


def build_register(doc: Doc, source: str, model: str, warnings: Iterable[str] = ()) -> Register:
    contract = escape_controls(source)
    duties = duty_lines(doc, source)
    parties = []
    for party in named_parties(doc):
        name = one_line(party.name)
        total = sum(name in duty.parties for duty in duties)
        parties.append(PartyLine(contract, name, list(map(one_line, party.aliases)), total))
    about = ContractLine(contract, len(duties), one_line(model), list(map(one_line, warnings)))
    return Register(about, duties, parties, date_lines(doc, source))


def duty_lines(doc: Doc, source: str) -> list[DutyLine]:
    text = doc.text
    rows = duty_rows(doc)
    for row, title in zip(rows, _nearest_titles(doc, [row["start"] for row in rows]), strict=True):
        row["section_title"] = quote(text, title)
    pairs = zip(rows, review_statuses(doc), strict=True)
    return [_duty_line(text, escape_controls(source), row, status) for row, status in pairs]


def date_lines(doc: Doc, source: str) -> list[DateLine]:
    text = doc.text
    lines = []
    for row in key_dates(doc):
        section = page = clause = None
        words = doc.char_span(*row.at) if row.at else None
        if words is not None:
            outer = get_section(words)
            section, page = None if outer is None else one_line(outer.label_), get_page(words)
            clause = one_line(quote(text, _with_sentence(words)) or "")
        value = None if row.date else row.shown
        place = (section, page, clause)
        lines.append(
            DateLine(escape_controls(source), row.label, row.date, value, row.computed, *place)
        )
    return lines


def named_parties(doc: Doc) -> list[NamedParty]:
    parties = []
    for party in get_parties(doc):
        aliases = list(map(plain_text, party.aliases))
        short = next((alias for alias in aliases if alias.lower() not in _PRONOUNS), str(party))
        first = party.aliases[0] if party.name is None else party.name
        parties.append(NamedParty(str(party), short, aliases, (first.start_char, first.end_char)))
    return parties


def positive_party(words: str, modality: str) -> str:
    """The party as it reads before "must not": there, "Neither party" would say the opposite."""
    if modality not in ("prohibition", "exemption"):
        return words
    if re.match(r"(?i)neither .* nor ", words):
        return re.sub(r"(?i) nor ", " and ", words[len("neither ") :])
    return re.sub(r"(?i)^(?:neither|none|no|either) ", "Each ", words)


def _nearest_titles(doc: Doc, offsets: list[int]) -> Iterator[Span | None]:
    """For each of some ascending offsets, the title of the innermost section that has one."""
    ahead = sorted(read_rows(doc, SECTIONS), key=lambda row: (-row.start_char, row.end_char))
    opened: list[tuple[int, Span]] = []
    for offset in offsets:
        while ahead and ahead[-1].start_char <= offset:
            section = ahead.pop()
            if (title := get_section_title(section.to_span(doc))) is not None:
                opened.append((section.end_char, title))
        while opened and opened[-1][0] <= offset:
            opened.pop()
        yield opened[-1][1] if opened else None


def _with_sentence(words: Span) -> Span:
    """The sentence of some words, if it can be quoted whole."""
    doc = words.doc
    if not doc.has_annotation("SENT_START"):
        return words
    sentence = doc[words[0].sent.start : words[-1].sent.end]
    return sentence if sentence.end_char - sentence.start_char <= QUOTE_LIMIT else words


def _duty_line(text: str, contract: str, row: DutyRow, status: str) -> DutyLine:
    def whole(start: int, end: int) -> str:
        return one_line(text[start:end])

    conditions, times, amounts = (
        [whole(part["start"], part["end"]) for part in parts]
        for parts in (row["conditions"], row["times"], row["amounts"])
    )
    sums = {
        (part["value"], part["currency"]) for part in row["amounts"] if part["value"] is not None
    }
    amount, currency = sums.pop() if len(sums) == 1 else (None, None)
    shares = {part["percentage"] for part in row["amounts"] if part["percentage"] is not None}
    return DutyLine(
        contract,
        row["section"] and one_line(row["section"]),
        row["section_title"] and one_line(row["section_title"]),
        row["page"],
        row["party"] and positive_party(one_line(row["party"]), row["modality"]),
        SENSES[row["modality"]],
        row["topic"],
        whole(row["action_start"], row["action_end"]),
        conditions,
        times,
        datetime.date.fromisoformat(row["due"]) if row["due"] else None,
        amounts,
        amount,
        currency,
        round(shares.pop() / 100, 10) if len(shares) == 1 else None,
        list(map(one_line, row["parties"])),
        "model's reading, not reviewed" if status == UNREVIEWED else status,
        row["score"],
        one_line(row["clause"]) + " [part of a longer sentence]" * row["clause_cut"],
    )
