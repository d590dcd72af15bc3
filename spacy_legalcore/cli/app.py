"""The command groups that every command registers on."""

import typer

app = typer.Typer(
    help="Find the events in contracts, and tell which mentions are the same event.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
workflow = typer.Typer(help="The steps behind project.yml. Run them with weasel.")
app.add_typer(workflow, name="workflow", hidden=True)
