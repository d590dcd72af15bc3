"""The commands on annotated documents: `legalcore convert`, `stats`, `agree` and `score`."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import typer
from spacy.tokens import Doc

from ..annotations.duties import TRIGGERS
from ..annotations.events import EVENTS, LINKS
from ..formats.files import Format
from ..formats.ledger import Ledger
from ..formats.reading import read_source
from ..formats.writing import WITH_DUTIES, write_target
from ..pipeline.sections import ContractSections
from ..scoring.agreement import measure_agreement
from ..scoring.conll import score_conll
from ..scoring.corpus_stats import HISTOGRAMS, describe_corpus, plot_histograms
from ..tokenizer import blank_pipeline

FROM = typer.Option(None, "--from", help="The format to read. By default, by extension.")
_JSON = typer.Option(False, "--json", help="Print one JSON object.")
_REPAIR = typer.Option(
    False, "--repair", help="Undo the spacing and garbling of LegalCore's files."
)
_STAGES = {
    "mentions": "Mentions",
    "local_links": "Local links",
    "cross_section_links": "Cross-section links",
}


def convert(
    source: Path = typer.Argument(help="A file or a folder."),
    target: Path = typer.Argument(help="A folder for inline and brat, or else a file."),
    to: Format = typer.Option(help="The format to write."),
    from_: Format | None = FROM,
    types: list[str] = typer.Option(
        [],
        "--type",
        metavar="TYPE",
        help="Keep only this type of brat or maven annotation. Repeatable.",
    ),
    drop_unsupported: bool = typer.Option(
        False, "--drop-unsupported", help="Drop and count overlapping and discontinuous mentions."
    ),
    repair: bool = _REPAIR,
    overwrite: bool = typer.Option(False, "--overwrite", help="Replace existing files."),
) -> None:
    """Convert annotations from one format to another.

    Mentions, links and duties move between inline, brat, CoNLL, MAVEN, JSONL and DocBin.
    """
    ledger = Ledger(drop_unsupported, types)
    docs = read_source(source, from_, blank_pipeline(), ledger, repair=repair)
    if to not in (Format.INLINE, Format.BRAT, Format.OFFSETS):
        docs = list(map(ContractSections(), docs))
    write_target(docs, target, to, ledger, overwrite=overwrite)
    print_ledger(ledger)
    keys = {"mentions": EVENTS, "links": LINKS}
    if to in WITH_DUTIES and any(TRIGGERS in doc.spans for doc in docs):
        keys["duties"] = TRIGGERS
    counts = (
        f"{name}: {sum(len(doc.spans.get(key, ())) for doc in docs):,}"
        for name, key in keys.items()
    )
    typer.echo(f"Wrote {target} (documents: {len(docs):,}, {', '.join(counts)})")


def stats(
    sources: list[Path] = typer.Argument(help="Annotated files or folders."),
    from_: Format | None = FROM,
    plots: Path | None = typer.Option(None, help="A folder for the two histograms, as PNG files."),
    repair: bool = _REPAIR,
    as_json: bool = _JSON,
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


def agree(
    a: Path = typer.Argument(help="An annotated file or folder."),
    b: Path = typer.Argument(help="Another annotation of the same text."),
    from_: Format | None = FROM,
    repair: bool = _REPAIR,
    as_json: bool = _JSON,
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


def score(
    key: Path = typer.Argument(help="The gold CoNLL-2012 file."),
    response: Path = typer.Argument(help="The system's CoNLL-2012 file."),
    as_json: bool = _JSON,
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


def read_with_sections(source: Path, format: Format | None, repair: bool) -> list[Doc]:
    ledger = Ledger()
    docs = read_source(source, format, blank_pipeline(), ledger, repair=repair)
    print_ledger(ledger)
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
