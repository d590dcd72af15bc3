"""legalcore agree"""

import json
from pathlib import Path
from typing import Annotated

import typer

from ..scoring.agreement import measure_agreement
from .annotated import (
    FromOption,
    JsonOption,
    RepairOption,
    percent,
    print_table,
    read_with_sections,
)

_STAGES = {
    "mentions": "Mentions",
    "local_links": "Local links",
    "cross_section_links": "Cross-section links",
}


def agree(
    a: Annotated[Path, typer.Argument(help="An annotated file or folder.")],
    b: Annotated[Path, typer.Argument(help="Another annotation of the same text.")],
    from_: FromOption = None,
    repair: RepairOption = False,
    as_json: JsonOption = False,
) -> None:
    """Measure how far two annotations agree: Cohen's kappa and F1."""
    results = measure_agreement(*(read_with_sections(path, from_, repair) for path in (a, b)))
    if as_json:
        typer.echo(json.dumps(results))
        return
    rows = []
    for stage, name in _STAGES.items():
        row = results[stage]
        rows.append(
            [name, row["a"], row["b"], row["both"], percent(row["f1"]), percent(row["kappa"])]
        )
    print_table(["Stage", "A", "B", "Both", "F1 %", "Kappa %"], rows)
