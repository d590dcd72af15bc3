"""Run these from the project's folder: python -m scripts COMMAND"""

import sys

import typer

from spacy_legalcore.cli.running import APP_SETTINGS, run

from .duty_clauses import duty_clauses
from .evaluation.commands import baselines, tables
from .fact_passages import fact_passages
from .facts import fact_calendar, facts
from .graphs import graphs
from .llm.command import benchmark_llm
from .picture import picture
from .recipe import commands, data_commands
from .section_recall import section_recall
from .speed.command import benchmark
from .usual_case import usual_case

app = typer.Typer(help="Train, score and time the pipeline.", **APP_SETTINGS)
app.command()(data_commands.fetch)
app.command()(data_commands.fetch_contracts)
app.command()(data_commands.corpus)
app.command()(commands.train)
app.command()(commands.calibrate)
app.command()(commands.distil)
app.command()(commands.evaluate)
app.command()(commands.package)
app.command()(commands.ship)
app.command()(graphs)
app.command()(commands.cross_validate)
app.command()(baselines)
app.command()(benchmark)
app.command()(benchmark_llm)
app.command()(duty_clauses)
app.command()(picture)
app.command()(fact_calendar)
app.command()(fact_passages)
app.command()(facts)
app.command()(section_recall)
app.command()(tables)
app.command()(usual_case)


def _unquoted(argument: str) -> str:
    """On Windows, weasel leaves the quotes of project.yml in the arguments."""
    return argument[1:-1] if len(argument) > 1 and argument[0] == argument[-1] == '"' else argument


if __name__ == "__main__":
    run(app, [*map(_unquoted, sys.argv[1:])], "python -m scripts")
