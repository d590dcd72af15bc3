"""legalcore stats"""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from ..scoring.corpus_plots import HISTOGRAMS, plot_histograms
from ..scoring.corpus_stats import describe_corpus
from .annotated import (
    FromOption,
    JsonOption,
    RepairOption,
    percent,
    print_table,
    read_with_sections,
)


def stats(
    sources: Annotated[list[Path], typer.Argument(help="Annotated files or folders.")],
    from_: FromOption = None,
    plots: Annotated[
        Path | None, typer.Option(help="A folder for the two histograms, as PNG files.")
    ] = None,
    repair: RepairOption = False,
    as_json: JsonOption = False,
) -> None:
    """Count an annotated corpus's mentions, clusters and links."""
    figures = describe_corpus(
        doc for source in sources for doc in read_with_sections(source, from_, repair)
    )
    if as_json:
        typer.echo(json.dumps(figures))
    else:
        _print_tables(figures)
    for path in plot_histograms(figures, plots) if plots else ():
        typer.echo(f"Wrote {path}", err=True)


def _print_tables(figures: dict[str, Any]) -> None:
    size = [
        ["Documents", figures["documents"], None],
        ["Words", figures["words"], figures["words_per_document"]],
        ["Mentions", figures["mentions"], figures["mentions_per_document"]],
        ["Links", figures["links"], figures["links"] / figures["documents"]],
    ]
    print_table(["Size", "Total", "Per document"], size)
    typer.echo()
    clusters = [
        [scope.replace("_", "-").capitalize(), row["count"], row["mean_size"]]
        for scope, row in figures["clusters"].items()
    ]
    print_table(["Clusters of two or more", "Count", "Mentions each"], clusters)
    typer.echo()
    print_table(
        ["Link distance", "% under 50", "% 50 to 200", "% over 200", "Mean"],
        [["Words between", *map(percent, figures["distances"].values()), figures["mean_distance"]]],
    )
    for key, (_, x_label, y_label) in HISTOGRAMS.items():
        typer.echo()
        print_table([x_label, y_label], figures[key].items())
