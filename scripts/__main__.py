"""Run these from the project's folder: python -m scripts COMMAND"""

import sys

import typer

from spacy_legalcore.cli.running import APP_SETTINGS, run

from .duty_clauses import duty_clauses
from .llm.command import benchmark_llm
from .section_recall import section_recall
from .speed.command import benchmark
from .tables import baselines, tables

app = typer.Typer(help="Train, score and time the pipeline.", **APP_SETTINGS)
app.command()(baselines)
app.command()(benchmark)
app.command()(benchmark_llm)
app.command()(duty_clauses)
app.command()(section_recall)
app.command()(tables)


def _unquoted(argument: str) -> str:
    """On Windows, weasel leaves the quotes of project.yml in the arguments."""
    return argument[1:-1] if len(argument) > 1 and argument[0] == argument[-1] == '"' else argument


if __name__ == "__main__":
    run(app, [*map(_unquoted, sys.argv[1:])], "python -m scripts")
