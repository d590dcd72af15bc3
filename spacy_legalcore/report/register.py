"""A contract's duties, parties, key dates and key clauses, as the lines of a workbook."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc

from ..annotations.cause_rows import right_rows
from ..annotations.fact_rows import FactFields, fact_fields
from ..annotations.facts import has_facts
from ..annotations.parties import get_parties
from ..annotations.table import plain_text
from ..records import DutyRow, duty_rows
from .duty_lines import duty_lines
from .inert import escape_controls, one_line
from .intake import clause_lines, intake_line, right_lines
from .key_dates import key_dates

# The lines of each sheet, by its title. A line has a value for each of the sheet's columns.
Register = dict[str, list[dict[str, Any]]]


def build_register(
    doc: Doc,
    source: str,
    model: str,
    warnings: Iterable[str] = (),
    rows: Sequence[DutyRow] | None = None,
    filter: str | None = None,
) -> Register:
    """`rows` and `filter` are as for `duty_lines`."""
    duties, dates = duty_lines(doc, source, rows, filter), key_dates(doc)
    facts: FactFields = fact_fields(doc) if has_facts(doc) else {}
    rights, parties = right_rows(doc), get_parties(doc)
    names = [one_line(str(party)) for party in parties]
    intake = {"party_names": names, **intake_line(facts, dates), "duties": len(duties)}
    sheets: Register = {
        "Duties": [line._asdict() for line in duties],
        "Parties": [
            {
                "name": name,
                "aliases": [one_line(plain_text(own)) for own in party.aliases],
                "duties": sum(name in duty.parties for duty in duties),
            }
            for name, party in zip(names, parties, strict=True)
        ],
        "Key dates": [own._asdict() | {"value": None if own.date else own.shown} for own in dates],
        "Contracts": [intake | {"model": one_line(model), "warnings": [*map(one_line, warnings)]}],
        "Rights to terminate": right_lines(rights, duty_rows(doc)) if rights else [],
        "Key clauses": clause_lines(facts),
    }
    contract = {"contract": escape_controls(source)}
    return {title: [contract | line for line in lines] for title, lines in sheets.items()}
