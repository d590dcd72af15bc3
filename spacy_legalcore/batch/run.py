"""One run of `legalcore extract`: from the paths that the user gave to the finished output."""

import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ..errors import FormatError
from .correcting import Corrections
from .destination import claim
from .extractor import Failure
from .messages import tell, tell_about_sources, tell_totals, tell_warnings, with_progress
from .outputs import Output
from .pool import extract_files
from .resume import Resumed
from .resume import resume as resume_output
from .settings import OutputFormat, Settings
from .sources import Sources, find_contracts


def run_extraction(
    paths: list[Path],
    settings: Settings,
    output: Path | None,
    format: OutputFormat,
    jobs: int,
    resume: bool,
    corrections: list[Path] | None,
) -> bool:
    """RETURNS (bool): Whether nothing failed."""
    reviewed = Corrections(corrections) if corrections else None
    sources = find_contracts(paths, output=output)
    tell_about_sources(sources)
    with _exit_between_writes(), claim(output):
        todo = Resumed(sources.contracts)
        if resume and output is not None and sources.contracts:
            todo = resume_output(
                output, format, sources.contracts, duties_only=settings.duties_only
            )
            finished = len(sources.contracts) - len(todo.remaining)
            tell(f"resuming: {finished:,} done already, {len(todo.remaining):,} to go")
        return _run(sources, todo, settings, output, format, jobs, reviewed)


def _run(
    sources: Sources,
    todo: Resumed,
    settings: Settings,
    output: Path | None,
    format: OutputFormat,
    jobs: int,
    corrections: Corrections | None,
) -> bool:
    extract_each = extract_files if corrections is None else corrections.extract_files
    done, events, failures = 0, 0, len(sources.errors)
    with (
        closing(Output(output, format, append=todo.append)) as writer,
        closing(extract_each(todo.remaining, settings, format, jobs)) as results,
    ):
        for result in with_progress(results, len(todo.remaining)):
            if isinstance(result, Failure):
                tell(result.message)
                failures += 1
                continue
            if todo.model not in (None, result.model):
                message = f"cannot resume: it was written by {todo.model}, not {result.model}"
                raise FormatError(message, output)
            tell_warnings(result.source, result.warnings)
            writer.add(result)
            done += 1
            events += result.events
        writer.finish()
    if len(sources.contracts) > 1:
        tell_totals(done, events, failures)
    # A resumed run does not see the contracts that are done.
    if corrections is not None and not todo.append:
        for message in corrections.unapplied():
            tell(message)
        failures += corrections.has_unused_file
    return not failures


@contextmanager
def _exit_between_writes() -> Iterator[None]:
    """Left to its default, SIGTERM could end the process in the middle of a write."""
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
