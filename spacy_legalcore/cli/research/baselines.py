"""legalcore workflow baselines"""

from pathlib import Path

import typer

from ..app import workflow


@workflow.command()
def baselines(
    corpus: Path = typer.Argument(help="The folder of fold-K.spacy files."),
    output: Path = typer.Option(help="The prediction folder to write."),
) -> None:
    """Predict every fold with the rule baselines: a word list, and the same stem nearby."""
    from ...research.baselines import write_baselines
    from ...scoring.folders import read_folds

    write_baselines(read_folds(corpus), output)
    typer.echo(f"Wrote {output}")
