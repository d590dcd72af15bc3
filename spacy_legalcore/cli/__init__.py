"""The `legalcore` command: arguments and printing only."""

import sys

import typer

from .agree import agree
from .convert import convert
from .extract import extract
from .finetune import finetune
from .ray import extract_on_ray
from .running import APP_SETTINGS, run
from .score import score
from .stats import stats

app = typer.Typer(
    help="Find who must do what by when in contracts, and which mentions are the same event.",
    epilog="Start with: legalcore extract CONTRACT.pdf. Each command has its own --help.",
    **APP_SETTINGS,
)
app.command()(extract)
app.command("ray")(extract_on_ray)
app.command()(finetune)
app.command()(convert)
app.command()(stats)
app.command()(agree)
app.command()(score)


def main() -> None:
    run(app, sys.argv[1:], "legalcore")
