"""The `legalcore` command: arguments and printing only."""

import importlib
import pkgutil
import sys

from ..errors import LegalCoreError
from .app import app

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")


def main() -> None:
    try:
        app(prog_name="legalcore")
    except (LegalCoreError, OSError) as error:
        sys.exit(f"legalcore: {error}")
