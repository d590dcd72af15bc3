"""The paper's tables for folders of predictions, and the rule baselines' predictions."""

from pathlib import Path

import typer

from .baselines import write_baselines
from .folds import read_folds, select_folds
from .tables import build_tables, write_tables


def tables(
    corpus: Path = typer.Argument(help="The folder of fold-K.spacy files."),
    systems: list[str] = typer.Argument(metavar="NAME=FOLDER...", help="Prediction folders."),
    output: Path = typer.Option(help="The folder for tables.json and tables.md."),
    compare: list[str] = typer.Option(
        [],
        metavar="NAME=BASELINE",
        help="Two systems to subtract. Repeatable. Default: each other system less the first.",
    ),
    fold: list[int] = typer.Option([], help="Score only this fold. Repeatable."),
) -> None:
    """Write the paper's tables for systems' predictions, as JSON and Markdown."""
    folders = {name: Path(folder) for name, folder in map(_split, systems)}
    if len(folders) < len(systems):
        raise typer.BadParameter("Two systems have the same name.")
    first, *others = folders
    comparisons = [_split(pair) for pair in compare] or [(name, first) for name in others]
    folds = select_folds(read_folds(corpus), fold, corpus)
    page = write_tables(build_tables(folds, folders, comparisons), output)
    typer.echo(f"Wrote {page} and {page.with_suffix('.json')}")


def _split(argument: str) -> tuple[str, str]:
    name, _, value = argument.partition("=")
    if not (name and value):
        raise typer.BadParameter(f"Expected two parts joined by '=', not {argument!r}.")
    return name, value


def baselines(
    corpus: Path = typer.Argument(help="The folder of fold-K.spacy files."),
    output: Path = typer.Option(help="The prediction folder to write."),
) -> None:
    """Predict every fold with the rule baselines: a word list, and the same stem nearby."""
    write_baselines(read_folds(corpus), output)
    typer.echo(f"Wrote {output}")
