"""Ctrl-C while the command is starting.

Importing the package takes seconds and comes before `main`, so the package imports this first.
In any other program it does nothing.
"""

import signal
import sys
from pathlib import Path


def _is_the_command() -> bool:
    if sys.argv[:1] == ["-m"]:  # Python is still looking for the module to run.
        return sys.orig_argv[-len(sys.argv)].removeprefix("-m") == "spacy_legalcore"
    return bool(sys.argv) and Path(sys.argv[0]).name in ("legalcore", "legalcore.exe")


_SILENCED = _is_the_command() and signal.getsignal(signal.SIGINT) is signal.default_int_handler
if _SILENCED:
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def restore_interrupts() -> None:
    """Let Ctrl-C raise KeyboardInterrupt again, now that there may be work to put away."""
    if _SILENCED:
        signal.signal(signal.SIGINT, signal.default_int_handler)
