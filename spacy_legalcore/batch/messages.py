"""What `extract` and `ray` say on standard error."""

import sys
import time
from collections.abc import Iterable, Iterator

from tqdm import tqdm

from ..report.inert import escape_controls
from ..report.summary import count
from .extractor import Failure
from .outputs import Extracted
from .sources import Sources

_EXAMPLES = 3
_LOG_SECONDS = 10


def tell(message: str) -> None:
    print(f"legalcore: {escape_controls(message)}", file=sys.stderr, flush=True)


class Tally:
    """Says what was passed over and what becomes of each contract, and keeps the totals."""

    def __init__(self, sources: Sources) -> None:
        self.done, self.events, self.failures = 0, 0, len(sources.errors)
        for message in sources.errors:
            tell(message)
        kinds = {"of other kinds": sources.passed_over, "that legalcore wrote": sources.results}
        for kind, files in kinds.items():
            names = ", ".join(map(str, files[:_EXAMPLES])) + (", ..." if files[_EXAMPLES:] else "")
            if files:
                tell(f"passed over {count(len(files), 'file')} {kind}: {names}")

    def count(self, results: Iterable[Extracted | Failure], total: int) -> Iterator[Extracted]:
        """Yield those that did not fail. A terminal gets a bar, and a log a line now and then."""
        on_terminal, logged = sys.stderr.isatty(), time.monotonic()
        is_hidden = total < 2 or not on_terminal
        with tqdm(total=total, unit="contract", leave=False, disable=is_hidden) as bar:
            for number, result in enumerate(results, 1):
                bar.clear()
                if isinstance(result, Failure):
                    tell(result.message)
                    self.failures += 1
                else:
                    for warning in result.warnings:
                        tell(f"{result.source}: warning: {warning}")
                    yield result
                    self.done += 1
                    self.events += result.events
                bar.update()
                bar.refresh()
                if not on_terminal and number < total and time.monotonic() - logged > _LOG_SECONDS:
                    tell(f"{number:,} of {total:,} contracts")
                    logged = time.monotonic()

    def tell_totals(self) -> None:
        done, events = count(self.done, "contract"), count(self.events, "event")
        tell(f"{done} done, {events}, {self.failures:,} failed")
