"""A contract's duties, parties, key dates and key clauses, as the lines of a workbook."""

import datetime
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ..annotations.cause_rows import right_rows
from ..annotations.excerpts import QUOTE_LIMIT, quote
from ..annotations.fact_rows import FactFields, fact_fields
from ..annotations.facts import has_facts
from ..annotations.parties import get_parties
from ..annotations.sections import get_page
from ..annotations.sentences import sentence_around
from ..annotations.table import plain_text
from ..records import DutyRow, duty_rows
from .duty_lines import DutyLine, duty_lines
from .inert import escape_controls, one_line
from .intake import ClauseLine, RightLine, clause_lines, intake_line, right_lines
from .key_dates import key_dates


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
    corrected: bool


class Register(NamedTuple):
    contract: dict[str, Any]
    duties: list[DutyLine]
    rights: list[RightLine]
    parties: list[PartyLine]
    dates: list[DateLine]
    clauses: list[ClauseLine]


def build_register(
    doc: Doc,
    source: str,
    model: str,
    warnings: Iterable[str] = (),
    rows: Sequence[DutyRow] | None = None,
    filter: str | None = None,
) -> Register:
    """`rows` and `filter` are as for `duty_lines`."""
    contract = escape_controls(source)
    duties = duty_lines(doc, source, rows, filter)
    facts: FactFields = fact_fields(doc) if has_facts(doc) else {}
    parties = []
    for party in get_parties(doc):
        name, aliases = one_line(str(party)), [one_line(plain_text(own)) for own in party.aliases]
        total = sum(name in duty.parties for duty in duties)
        parties.append(PartyLine(contract, name, aliases, total))
    intake = {
        "contract": contract,
        "party_names": [party.name for party in parties],
        **intake_line(facts, key_dates(doc)),
        "duties": len(duties),
        "model": one_line(model),
        "warnings": list(map(one_line, warnings)),
    }
    rights = right_rows(doc)
    ended = right_lines(contract, rights, duty_rows(doc)) if rights else []
    dates, clauses = date_lines(doc, source), clause_lines(contract, facts)
    return Register(intake, duties, ended, parties, dates, clauses)


def date_lines(doc: Doc, source: str) -> list[DateLine]:
    text = doc.text
    lines = []
    for row in key_dates(doc):
        words = doc.char_span(*row.at) if row.at else None
        page = None if words is None else get_page(words)
        clause = None if words is None else one_line(quote(text, _with_sentence(words)) or "")
        value = None if row.date else row.shown
        place = (row.section, page, clause, row.corrected)
        lines.append(
            DateLine(escape_controls(source), row.label, row.date, value, row.computed, *place)
        )
    return lines


def _with_sentence(words: Span) -> Span:
    """The sentence of some words, if it can be quoted whole."""
    if not words.doc.has_annotation("SENT_START"):
        return words
    sentence = sentence_around(words)
    return sentence if sentence.end_char - sentence.start_char <= QUOTE_LIMIT else words
