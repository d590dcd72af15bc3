"""Read in a process of its own, which is stopped if a file takes too much time or memory.

Nothing else can stop a parser amid its C code, or outlive its crash.
"""

import atexit
import json
import os
import signal
import subprocess
import sys
import threading
import traceback
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TextIO

import psutil

from ..errors import FormatError
from . import limits
from .limits import MEGABYTE

_POLL_SECONDS = 0.02
# The package's own __init__ is not run, since its import of spaCy would take seconds.
_START = """
import importlib.util, json, sys
sys.path[:], parent = json.loads(input())
package = importlib.util.find_spec("spacy_legalcore")
sys.modules[package.name] = importlib.util.module_from_spec(package)
from spacy_legalcore.readers import files, guard
guard.serve(files.read_unguarded, parent)
"""


def guarded(arguments: list[Any], size: int) -> Any:
    """What `read_unguarded` returns for a file of so many bytes."""
    reader = _take_reader()
    try:
        reply = reader.ask(arguments, size)
        # What a large file leaves behind must not count against the next.
        is_reusable = reader.process.memory_info().rss < limits.MAX_READING_BYTES / 4
    except BaseException:
        reader.stop()
        raise
    if is_reusable:
        _idle[os.getpid()].append(reader)
    else:
        reader.stop()
    if "refusal" in reply:
        raise FormatError(*reply["refusal"])
    if "fault" in reply:
        error = FormatError(f"cannot be read: {reply['fault']}")
        raise error from RuntimeError(reply["traceback"])
    return reply["result"]


class _Reader:
    def __init__(self) -> None:
        self._pages = 0
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is the parent's to handle.
        )
        # On Windows, the child may be a launcher that starts the real process.
        self.process = psutil.Process(self._exchange([[*map(str, sys.path)], os.getpid()]))

    def ask(self, arguments: list[Any], size: int) -> dict[str, Any]:
        started, self._pages = self._seconds_used(), 0
        with ThreadPoolExecutor(1) as pool:
            reply = pool.submit(self._exchange, arguments)
            try:
                while wait([reply], _POLL_SECONDS).not_done:
                    with suppress(psutil.NoSuchProcess):
                        self._check(started, size)
            except BaseException:
                self._kill()
                raise
            return reply.result()

    def is_alive(self) -> bool:
        return self._child.poll() is None

    def stop(self) -> None:
        self._kill()
        with suppress(BrokenPipeError), self._child:  # Closes the pipes, and waits.
            pass

    def _check(self, started: float, size: int) -> None:
        if self.process.memory_info().rss > limits.MAX_READING_BYTES:
            limit = limits.MAX_READING_BYTES // MEGABYTE
            raise FormatError(f"too complex: reading it takes over {limit:,} MB of memory")
        seconds = min(
            limits.MAX_READING_SECONDS,
            limits.READING_SECONDS
            + limits.READING_SECONDS_PER_MEGABYTE * size / MEGABYTE
            + limits.READING_SECONDS_PER_PAGE * self._pages,
        )
        if self._seconds_used() - started > seconds:
            raise FormatError(f"too complex: reading it takes over {seconds:.0f} seconds")

    def _exchange(self, request: Any) -> Any:
        assert self._child.stdin and self._child.stdout
        with suppress(BrokenPipeError):
            self._child.stdin.write(json.dumps(request).encode() + b"\n")
            self._child.stdin.flush()
        while (line := self._child.stdout.readline()).isspace():
            self._pages += 1
        if not line.endswith(b"\n"):
            raise FormatError("damaged or too complex: the process that read it died")
        return json.loads(line)

    def _seconds_used(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def _kill(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self.process.kill()


# By the process that started them: a fork must not share its parent's.
_idle: defaultdict[int, list[_Reader]] = defaultdict(list)


def _take_reader() -> _Reader:
    with suppress(IndexError):
        while not (reader := _idle[os.getpid()].pop()).is_alive():
            reader.stop()
        return reader
    return _Reader()


@atexit.register
def _stop_idle() -> None:
    for reader in _idle.pop(os.getpid(), ()):
        reader.stop()


_replies: TextIO | None = None


def note_page() -> None:
    """A reader's word that it has got through one more page."""
    if _replies is not None:
        print(file=_replies)


def serve(read: Callable[..., Any], parent: int) -> None:
    """The other process's side: a line of JSON in, and a line of JSON out."""
    global _replies
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after, args=[psutil.Process(parent)], daemon=True).start()
    _replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # What a library prints is no reply.
    print(os.getpid(), file=_replies)
    for line in sys.stdin:
        try:
            reply = {"result": read(*json.loads(line))}
        except FormatError as error:
            reply = {"refusal": [error.message, None, error.line]}
        except Exception as error:
            reply = {"fault": repr(error), "traceback": traceback.format_exc()}
        print(json.dumps(reply), file=_replies)


def _exit_after(parent: psutil.Process) -> None:
    parent.wait()
    os._exit(1)
