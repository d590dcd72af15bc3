"""One run of `legalcore extract`: from the paths that the user gave to the finished output."""

import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from ..errors import FormatError
from .correcting import Corrections
from .destination import ResultFile, open_destination
from .messages import Tally, tell
from .outputs import HEADERS, WRITTEN_AT_THE_END, Extracted, join
from .pool import extract_files
from .resume import describe_run, take_over
from .settings import OutputFormat, Settings
from .sources import find_contracts, source_name


def run_extraction(
    paths: list[Path],
    settings: Settings,
    output: Path | None,
    format: OutputFormat,
    jobs: int,
    resume: bool,
    overwrite: bool,
    corrections: Sequence[Path],
) -> bool:
    """RETURNS (bool): Whether nothing failed."""
    reviewed = Corrections(corrections) if corrections else None
    extract_each = extract_files if reviewed is None else reviewed.extract_files
    sources = find_contracts(paths, output=output)
    tally = Tally(sources)
    if not (todo := sources.contracts):
        return False
    header, run = HEADERS.get(format, "").encode(), describe_run(settings, format, corrections)
    held: list[Extracted] = []
    with _exit_between_writes(), open_destination(output, header, run, overwrite=overwrite) as sink:
        if resume:
            if not isinstance(sink, ResultFile):
                raise FormatError("cannot resume: it is not a file", output)
            todo = take_over(sink, todo)
            tell(f"resuming: {len(sink.done):,} done already, {len(todo):,} to go")
        with closing(extract_each(todo, settings, format, jobs)) as results:
            for result in tally.count(results, len(todo)):
                if format in WRITTEN_AT_THE_END:
                    held.append(result)
                else:
                    sink.add(result.piece, result.source, result.source_checksum)
        if held:
            sink.write_whole(join(held, format))
        sink.finish([*map(source_name, sources.contracts)])
    if len(sources.contracts) > 1:
        tally.tell_totals()
    # A resumed run does not see the contracts that are done.
    if reviewed is not None and todo == sources.contracts:
        for message in reviewed.unapplied():
            tell(message)
        tally.failures += reviewed.has_unused_file
    return not tally.failures


@contextmanager
def _exit_between_writes() -> Iterator[None]:
    """Left to its default, SIGTERM could end the process in the middle of a write."""
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
