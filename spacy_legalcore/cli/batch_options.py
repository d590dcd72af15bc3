"""The arguments that `extract` and `ray` share."""

import typer

from ..batch.settings import DEFAULT_MODEL
from ..errors import LegalCoreError
from ..quantities.calendars import business_day_test


def _check_encoding(name: str | None) -> str | None:
    try:
        "".encode(name or "utf-8")
    except LookupError:
        raise typer.BadParameter(f"{name!r} is no text encoding; try cp1252 or utf-16.") from None
    return name


def _check_calendar(name: str | None) -> str | None:
    try:
        if name is not None:
            business_day_test(name)
    except LegalCoreError as error:
        raise typer.BadParameter(str(error)) from None
    return name


PATHS = typer.Argument(
    metavar="PATH",
    readable=False,  # An unreadable file is one failure among the rest, not a usage error.
    help="Contracts (text, Markdown, PDF, DOCX, HTML), or folders of them.",
)
DUTIES = typer.Option(False, "--duties", help="Keep only events that have a modality.")
ENCODING = typer.Option(
    None, metavar="NAME", callback=_check_encoding, help="Of text files that are not UTF-8."
)
SKIP_UNREADABLE_PAGES = typer.Option(
    False, "--skip-unreadable-pages", help="Warn of a PDF's pages that have no text, and go on."
)
CALENDAR = typer.Option(
    None,
    metavar="NAME",
    callback=_check_calendar,
    help="Whose business days to count, such as US, GB-ENG or NYSE.",
)
MODEL = typer.Option(
    DEFAULT_MODEL, metavar="NAME_OR_PATH", help="An installed pipeline, or its folder."
)
FAST = typer.Option(False, "--fast", help="Use the smaller model: quicker, and less accurate.")
GPU = typer.Option(False, "--gpu", help="Run the model on a GPU.")
MAX_LENGTH = typer.Option(
    None, min=1, metavar="N", help="The most characters in a contract. Default: the model's limit."
)
