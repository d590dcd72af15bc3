"""legalcore score"""

import json
from pathlib import Path

import typer

from ..scoring.conll import score_conll


def score(
    key: Path = typer.Argument(help="The gold CoNLL-2012 file."),
    response: Path = typer.Argument(help="The system's CoNLL-2012 file."),
    as_json: bool = typer.Option(False, "--json", help="Print one JSON object."),
) -> None:
    """Score coreference with MUC, B3, CEAFe and BLANC, from 0 to 1."""
    scores, warnings = score_conll(key, response)
    for warning in warnings:
        typer.echo(f"legalcore: {warning}", err=True)
    if as_json:
        typer.echo(json.dumps(scores))
        return
    typer.echo(f"{'metric':<6}{'precision':>11}{'recall':>11}{'f1':>11}")
    for metric, values in scores.items():
        typer.echo(f"{metric:<6}" + "".join(f"{value:>11.4f}" for value in values.values()))
    mean = sum(values["f1"] for values in scores.values()) / len(scores)
    typer.echo(f"{'mean':<6}{mean:>33.4f}")
