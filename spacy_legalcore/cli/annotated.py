"""What the commands that read annotated documents have in common."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer
from spacy.tokens import Doc

from ..formats.ledger import Ledger
from ..formats.names import Format
from ..formats.reading import read_source
from ..pipeline.sections import ContractSections
from ..tokenizer import blank_pipeline

FromOption = Annotated[
    Format | None, typer.Option("--from", help="The format to read. By default, by extension.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
RepairOption = Annotated[
    bool, typer.Option("--repair", help="Undo the spacing and garbling of LegalCore's own files.")
]


def read_with_sections(source: Path, format: Format | None, repair: bool) -> list[Doc]:
    ledger = Ledger()
    docs = read_source(source, format, blank_pipeline(), ledger, repair=repair)
    print_ledger(ledger)
    return add_sections(docs)


def add_sections(docs: list[Doc]) -> list[Doc]:
    return list(map(ContractSections(), docs))


def print_ledger(ledger: Ledger) -> None:
    for line in ledger.lines():
        typer.echo(f"legalcore: {line}", err=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column is aligned left, and the others right."""
    lines = [list(headings), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *others in lines:
        cells = (cell.rjust(width) for cell, width in zip(others, widths[1:], strict=True))
        typer.echo("  ".join([first.ljust(widths[0]), *cells]))


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:z,.1f}"
    if isinstance(value, int):
        return f"{value:,}"
    return "-" if value is None else str(value)


def percent(share: float | None) -> float | None:
    return None if share is None else 100 * share
