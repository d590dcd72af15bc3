"""The `legalcore` command: arguments and printing only."""

import atexit
import gc
import importlib
import io
import pkgutil
import sys

from ..errors import LegalCoreError
from .app import app

for _module in pkgutil.walk_packages(__path__, f"{__name__}."):
    importlib.import_module(_module.name)


def _unquoted(arguments: list[str]) -> list[str]:
    """On Windows, weasel leaves the quotes of project.yml in the arguments."""
    if arguments[:1] != ["workflow"]:
        return arguments
    return [own[1:-1] if len(own) > 1 and own[0] == own[-1] == '"' else own for own in arguments]


def main() -> None:
    _buffer_standard_output()
    # Searching all of torch and spaCy for garbage on the way out takes half a second.
    atexit.register(gc.freeze)
    try:
        app(_unquoted(sys.argv[1:]), prog_name="legalcore")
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
