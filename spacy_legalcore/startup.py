"""Keeping the command quick to start. Importing spaCy and torch takes seconds."""

import gc
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def is_the_command() -> bool:
    if sys.argv[:1] == ["-m"]:  # Python is still looking for the module to run.
        return sys.orig_argv[-len(sys.argv)].removeprefix("-m") == "spacy_legalcore"
    return bool(sys.argv) and Path(sys.argv[0]).name in ("legalcore", "legalcore.exe")


@contextmanager
def without_collection() -> Iterator[None]:
    """Imports make many objects and no garbage, and the collector would keep searching them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def importing() -> Iterator[None]:
    """Ctrl-C ends the process at once: inside an import, it could surface as any error."""
    previous = signal.getsignal(signal.SIGINT)
    if previous is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        with without_collection():
            yield
    finally:
        signal.signal(signal.SIGINT, previous)
