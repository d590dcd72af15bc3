"""Run contracts in order, in this process or in several, whatever happens to one of them."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from .extractor import PROCESS_DIED, Extractor, Failure, SetupError, describe_failure
from .outputs import Extracted, render
from .settings import OutputFormat, Settings
from .sources import file_checksum, source_name

# Enough waiting work that one long contract does not leave the other processes idle.
_AHEAD_PER_JOB = 16


def extract_files(
    paths: Iterable[Path], settings: Settings, format: OutputFormat, jobs: int = 1
) -> Generator[Extracted | Failure, None, None]:
    """Yield one result for each path, in the order given."""
    if jobs == 1:
        extractor = Extractor(settings)
        yield from (_extract(extractor, path, format) for path in paths)
        return
    # Workers inherit these. By the time their own code runs, torch and NumPy have read them.
    os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", RAYON_NUM_THREADS="1")
    waiting = deque(paths)
    while waiting:
        yield from _until_a_crash(waiting, settings, format, jobs)
        # Any contract in hand may have ended its process. One at a time, the culprit shows.
        suspects = deque(waiting.popleft() for _ in range(min(len(waiting), jobs * _AHEAD_PER_JOB)))
        while suspects:
            yield from _until_a_crash(suspects, settings, format, 1)
            if suspects:
                source = source_name(suspects.popleft())
                yield Failure(f"{source}: {PROCESS_DIED}")


def _until_a_crash(
    waiting: deque[Path], settings: Settings, format: OutputFormat, jobs: int
) -> Generator[Extracted | Failure, None, None]:
    """Take paths off `waiting` as their results are yielded. Stop early if a process dies."""
    others = set(multiprocessing.active_children())
    # Spawned, since forking a process that has threads can leave the child stuck.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _prepare_worker)
    running: deque[Future[Extracted | Failure]] = deque()
    ahead = 1 if jobs == 1 else jobs * _AHEAD_PER_JOB
    try:
        while waiting:
            while len(running) < min(ahead, len(waiting)):
                path = waiting[len(running)]
                with _interrupts_held():
                    running.append(pool.submit(_extract_in_worker, settings, path, format))
            result = running.popleft().result()
            waiting.popleft()
            yield result
    except BrokenProcessPool:
        return
    finally:
        # Workers write nothing, so there is no reason to wait for the contracts in hand.
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        pool.shutdown()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker started here inherits the mask, so Ctrl-C cannot reach it amid its imports."""
    if sys.platform == "win32":
        yield
        return
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)


def _extract(extractor: Extractor, path: Path, format: OutputFormat) -> Extracted | Failure:
    source = source_name(path)
    try:
        # Taken first, so that an edit during the run does not pass for what was read.
        checksum = file_checksum(path)
        result = render(*extractor(extractor.read(path), source), format)
        return result._replace(source_checksum=checksum)
    except SetupError:
        raise
    except Exception as error:
        return describe_failure(source, error)


_worker_extractor = cache(Extractor)


def _extract_in_worker(settings: Settings, path: Path, format: OutputFormat) -> Extracted | Failure:
    return _extract(_worker_extractor(settings), path, format)


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    # A killed parent cannot stop its workers, which would wait for ever with their models.
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
