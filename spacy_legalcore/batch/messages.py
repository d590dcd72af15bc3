"""What `extract` and `ray` say on standard error."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

from ..report.inert import escape_controls
from ..report.summary import count
from .sources import Sources

T = TypeVar("T")

_EXAMPLES = 3
_LOG_SECONDS = 10


def tell(message: str) -> None:
    print(f"legalcore: {escape_controls(message)}", file=sys.stderr, flush=True)


def tell_about_sources(sources: Sources) -> None:
    for message in sources.errors:
        tell(message)
    for files, kind in (
        (sources.passed_over, "of other kinds"),
        (sources.results, "that legalcore wrote"),
    ):
        if files:
            names = ", ".join(map(str, files[:_EXAMPLES])) + (", ..." if files[_EXAMPLES:] else "")
            tell(f"passed over {count(len(files), 'file')} {kind}: {names}")


def tell_warnings(source: str, warnings: Iterable[str]) -> None:
    for warning in warnings:
        tell(f"{source}: warning: {warning}")


def tell_totals(contracts: int, events: int, failures: int) -> None:
    tell(f"{count(contracts, 'contract')} done, {count(events, 'event')}, {failures:,} failed")


def with_progress(results: Iterable[T], total: int) -> Iterator[T]:
    """A bar on a terminal, and now and then a line in a log."""
    on_terminal = sys.stderr.isatty()
    logged = time.monotonic()
    with tqdm(
        total=total, unit="contract", leave=False, disable=total < 2 or not on_terminal
    ) as bar:
        for number, result in enumerate(results, 1):
            bar.clear()  # The caller may print now.
            yield result
            bar.update()
            bar.refresh()
            if not on_terminal and number < total and time.monotonic() - logged > _LOG_SECONDS:
                tell(f"{number:,} of {total:,} contracts")
                logged = time.monotonic()
