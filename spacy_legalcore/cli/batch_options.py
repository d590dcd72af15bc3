"""The arguments that `extract` and `ray` share."""

from pathlib import Path
from typing import Annotated

import typer


def _check_encoding(name: str | None) -> str | None:
    try:
        "".encode(name or "utf-8")
    except LookupError:
        raise typer.BadParameter(f"{name!r} is no text encoding; try cp1252 or utf-16.") from None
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
Model = Annotated[
    str, typer.Option(metavar="NAME_OR_PATH", help="An installed pipeline, or its folder.")
]
Gpu = Annotated[bool, typer.Option("--gpu", help="Run the model on a GPU.")]
MaxLength = Annotated[
    int | None,
    typer.Option(
        min=1, metavar="N", help="The most characters in a contract. Default: the model's limit."
    ),
]
