"""Run a group of commands as a program: one line for an error, and a whole output."""

import atexit
import gc
import io
import sys
from typing import Any

import typer

from ..errors import LegalCoreError

APP_SETTINGS: dict[str, Any] = {
    "no_args_is_help": True,
    "add_completion": False,
    "pretty_exceptions_enable": False,
    "rich_markup_mode": None,
    "context_settings": {"help_option_names": ["-h", "--help"], "max_content_width": 100},
}


def run(app: typer.Typer, arguments: list[str], name: str) -> None:
    _buffer_standard_output()
    # Searching all of torch and spaCy for garbage on the way out takes half a second.
    atexit.register(gc.freeze)
    try:
        app(arguments, prog_name=name)
    except KeyboardInterrupt:
        sys.exit(130)
    except (LegalCoreError, OSError) as error:
        sys.exit(f"legalcore: {error}")


def _buffer_standard_output() -> None:
    """Under PYTHONUNBUFFERED, Python drops what a short write leaves over. A buffer does not."""
    out = sys.stdout
    if isinstance(getattr(out, "buffer", None), io.FileIO):
        raw = io.FileIO(out.fileno(), "w", closefd=False)
        sys.stdout = io.TextIOWrapper(
            io.BufferedWriter(raw), out.encoding, out.errors, line_buffering=True
        )
