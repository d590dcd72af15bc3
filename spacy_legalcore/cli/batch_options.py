"""The arguments that `extract` and `ray` share."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import LegalCoreError
from ..quantities.calendars import business_day_test


def _check_encoding(name: str | None) -> str | None:
    try:
        "".encode(name or "utf-8")
    except LookupError:
        raise typer.BadParameter(f"{name!r} is no text encoding; try cp1252 or utf-16.") from None
    return name


def _check_calendar(name: str | None) -> str | None:
    if name is None:
        return None
    try:
        business_day_test(name)
    except LegalCoreError as error:
        raise typer.BadParameter(str(error)) from None
    return name


Paths = Annotated[
    list[Path],
    typer.Argument(
        metavar="PATH",
        readable=False,  # An unreadable file is one failure among the rest, not a usage error.
        help="Contracts (text, Markdown, PDF, DOCX, HTML), or folders of them.",
    ),
]
Duties = Annotated[bool, typer.Option("--duties", help="Keep only events that have a modality.")]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", callback=_check_encoding, help="Of text files that are not UTF-8."
    ),
]
SkipUnreadablePages = Annotated[
    bool,
    typer.Option(
        "--skip-unreadable-pages", help="Warn of a PDF's pages that have no text, and go on."
    ),
]
Calendar = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        callback=_check_calendar,
        help="Whose business days to count, such as US, GB-ENG or NYSE.",
    ),
]
Model = Annotated[
    str, typer.Option(metavar="NAME_OR_PATH", help="An installed pipeline, or its folder.")
]
Fast = Annotated[
    bool, typer.Option("--fast", help="Use the smaller model: quicker, and less accurate.")
]
Gpu = Annotated[bool, typer.Option("--gpu", help="Run the model on a GPU.")]
MaxLength = Annotated[
    int | None,
    typer.Option(
        min=1, metavar="N", help="The most characters in a contract. Default: the model's limit."
    ),
]
