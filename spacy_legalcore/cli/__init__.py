"""The `legalcore` command: arguments and printing only."""

import sys

import typer

from .annotated import agree, convert, score, stats
from .extract import extract, extract_on_ray
from .finetune import finetune
from .running import APP_SETTINGS, run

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
