"""How many threads torch may use for one operation."""

import multiprocessing
import os
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

import torch

_limited_pid = 0


def limit_worker_threads() -> None:
    """One thread in a worker: more would compete with its siblings, and hang after a fork."""
    global _limited_pid
    if multiprocessing.parent_process() is not None and _limited_pid != os.getpid():
        _limited_pid = os.getpid()
        torch.set_num_threads(1)


@contextmanager
def one_thread_each() -> Iterator[Executor]:
    """Torch runs each operation on one thread. Whole batches can go to the pool instead.

    The heads' operations are small. Threads that share one spin while they wait for each other,
    which is slow whenever the encoder or another program wants a core.
    """
    count = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with ThreadPoolExecutor(count, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            yield pool
    finally:
        torch.set_num_threads(count)
