"""legalcore workflow section-recall"""

from pathlib import Path
from typing import Annotated

import typer

from ...errors import LegalCoreError
from ..app import workflow


@workflow.command("section-recall")
def section_recall(
    folder: Annotated[Path, typer.Argument(help="A folder of contracts.")],
    misses: Annotated[bool, typer.Option(help="List the sections that were not found.")] = False,
) -> None:
    """Measure how many of the sections that contracts cite and contain are found."""
    from ...readers import SUFFIXES, read_contract
    from ...scoring.section_recall import check_citations, pool_recall
    from ...structure import find_structure

    contracts = []
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() not in SUFFIXES:
            continue
        text = read_contract(path).text
        sections = find_structure(text).sections
        cited = check_citations(text, [(section.label, section.start) for section in sections])
        contracts.append(cited)
        if misses and (missed := [section.label for section in cited if not section.found]):
            typer.echo(f"{path.name!r}: {', '.join(missed)}")
    if not any(contracts):
        raise LegalCoreError(f"{folder}: no contract here cites a numbered section that it has.")
    typer.echo(f"{len(contracts)} contracts, {sum(map(any, contracts))} with citations")
    for name, is_item in (("Numbered sections", False), ("Lettered items", True)):
        selected = [[s for s in cited if s.is_item == is_item] for cited in contracts]
        if any(selected):
            found, total, low, high = pool_recall(selected)
            typer.echo(
                f"{name}: {found} of {total} found, {found / total:.1%} "
                f"(95% interval {low:.1%} to {high:.1%})"
            )
