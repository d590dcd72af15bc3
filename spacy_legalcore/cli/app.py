"""The group that the steps of project.yml register on."""

import typer

workflow = typer.Typer(help="The steps behind project.yml. Run them with weasel.")
