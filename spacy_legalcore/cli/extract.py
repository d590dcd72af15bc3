"""`legalcore extract`: contracts to a summary, a workbook, a review page and other formats."""

import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from ..batch.correcting import Corrections
from ..batch.destination import claim
from ..batch.extractor import DEFAULT_MODEL, Failure, Settings
from ..batch.outputs import Format, Output
from ..batch.pool import extract_files
from ..batch.resume import Resumed
from ..batch.resume import resume as resume_output
from ..batch.sources import Sources, find_contracts
from ..errors import FormatError, LegalCoreError
from . import batch_options as options
from .app import app
from .batch_messages import tell, tell_about_sources, tell_totals, tell_warnings, with_progress

_FORMAT_BY_SUFFIX = {f".{format}": format for format in Format if format != Format.DUTY_CSV} | {
    "": Format.TEXT,
    ".txt": Format.TEXT,
    ".htm": Format.HTML,
}


@app.command()
def extract(
    paths: options.Paths,
    format: Annotated[
        Format | None,
        typer.Option("--format", "-f", help="Default: by the output's extension, or else text."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Default: standard output."),
    ] = None,
    duties: options.Duties = False,
    encoding: options.Encoding = None,
    jobs: Annotated[
        int, typer.Option("--jobs", "-j", min=1, metavar="N", help="Processes, a model to each.")
    ] = 1,
    resume: Annotated[
        bool, typer.Option("--resume", help="Finish a stopped run's JSONL or CSV file.")
    ] = False,
    model: options.Model = DEFAULT_MODEL,
    gpu: options.Gpu = False,
    max_length: options.MaxLength = None,
    skip_unreadable_pages: options.SkipUnreadablePages = False,
    calendar: options.Calendar = None,
    corrections: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Apply a file that the review page saved. Repeatable."),
    ] = None,
) -> None:
    """Find the events, duties and clusters of contracts."""
    output = None if output == Path("-") else output
    format = format or _format_of(output)
    if resume and (output is None or format not in (Format.JSONL, Format.CSV)):
        raise LegalCoreError("--resume needs -o with a JSONL or CSV file of events")
    if format in (Format.SPACY, Format.XLSX) and output is None:
        raise LegalCoreError(f"--format {format} is binary and needs -o")
    if format is Format.SPACY and duties:
        raise LegalCoreError("--format spacy keeps whole Docs; leave out --duties")

    reviewed = Corrections(corrections) if corrections else None
    sources = find_contracts(paths, output=output)
    tell_about_sources(sources)
    settings = Settings(model, gpu, max_length, encoding, duties, skip_unreadable_pages, calendar)
    with _exit_between_writes(), claim(output):
        todo = Resumed(sources.contracts)
        if resume and output is not None and sources.contracts:
            todo = resume_output(output, format, sources.contracts, duties_only=duties)
            finished = len(sources.contracts) - len(todo.remaining)
            tell(f"resuming: {finished:,} done already, {len(todo.remaining):,} to go")
        _run(sources, todo, settings, output, format, jobs, reviewed)


def _run(
    sources: Sources,
    todo: Resumed,
    settings: Settings,
    output: Path | None,
    format: Format,
    jobs: int,
    corrections: Corrections | None,
) -> None:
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
    if failures:
        raise typer.Exit(1)


def _format_of(output: Path | None) -> Format:
    suffix = "" if output is None else output.suffix.lower()
    if suffix not in _FORMAT_BY_SUFFIX:
        raise FormatError(f"no format goes by {suffix}; give --format {'|'.join(Format)}", output)
    return _FORMAT_BY_SUFFIX[suffix]


@contextmanager
def _exit_between_writes() -> Iterator[None]:
    """Left to its default, SIGTERM could end the process in the middle of a write."""
    previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous)
