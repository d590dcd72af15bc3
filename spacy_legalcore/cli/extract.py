"""The commands on contracts: `legalcore extract`, and `ray` for a whole archive."""

from datetime import datetime
from pathlib import Path
from typing import Literal

import typer

from ..annotations.stored_causes import EVENT_TYPES
from ..batch.messages import (
    Tally,
)
from ..batch.outputs import WRITTEN_AT_THE_END
from ..batch.ray_cluster import connect
from ..batch.run import run_extraction
from ..batch.settings import OutputFormat, Settings
from ..batch.sources import find_contracts
from ..errors import FormatError, LegalCoreError
from . import batch_options as options

_FORMAT_BY_SUFFIX = {f".{own}": own for own in OutputFormat if own != OutputFormat.DUTY_CSV}
_FORMAT_BY_SUFFIX |= {"": OutputFormat.TEXT, ".txt": OutputFormat.TEXT, ".htm": OutputFormat.HTML}


def extract(
    paths: list[Path] = options.PATHS,
    format: OutputFormat | None = typer.Option(
        None, "--format", "-f", help="Default: by the output's extension, or else text."
    ),
    output: Path | None = typer.Option(
        None, "--output", "-o", metavar="FILE", help="Default: standard output."
    ),
    duties: bool = options.DUTIES,
    after: str | None = typer.Option(
        None, metavar="EVENT", help=f"Only what it sets off: {', '.join(EVENT_TYPES)}."
    ),
    on: datetime | None = typer.Option(
        None, formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="The day of that event."
    ),
    encoding: str | None = options.ENCODING,
    jobs: int = typer.Option(
        1, "--jobs", "-j", min=1, metavar="N", help="Processes, a model to each."
    ),
    resume: bool = typer.Option(
        False, "--resume", help="Finish a stopped run's text, JSONL or CSV file."
    ),
    overwrite: bool = typer.Option(
        False, "--overwrite", help="Replace the output even if it is no unchanged result."
    ),
    model: str = options.MODEL,
    fast: bool = options.FAST,
    gpu: bool = options.GPU,
    max_length: int | None = options.MAX_LENGTH,
    skip_unreadable_pages: bool = options.SKIP_UNREADABLE_PAGES,
    calendar: str | None = options.CALENDAR,
    corrections: list[Path] = typer.Option(
        [], metavar="FILE", help="Apply a file that the review page saved. Repeatable."
    ),
) -> None:
    """Find the parties, dates, duties and events of contracts.

    \b
    legalcore extract lease.pdf                     a summary, in the terminal
    legalcore extract contracts -o review.html      a page on which to check and correct
    legalcore extract contracts -o register.xlsx    a workbook of duties, parties and dates
    legalcore extract contracts -o dates.ics        a calendar of deadlines
    legalcore extract contracts -o records.jsonl    one record for each contract
    legalcore extract contracts -f duty-csv         one row for each duty (csv: for each event)
    legalcore extract lease.pdf --after termination --on 2028-05-03    what follows, and by when

    A contract that fails is named, the rest go on, and the exit status is 1.
    """
    output = None if output == Path("-") else output
    format = format or _format_of(output)
    if resume and (output is None or format in WRITTEN_AT_THE_END):
        raise LegalCoreError("--resume needs -o with a JSONL or CSV file, or a summary")
    if format in (OutputFormat.SPACY, OutputFormat.XLSX) and output is None:
        raise LegalCoreError(f"--format {format} is binary and needs -o")
    if format is OutputFormat.SPACY and duties:
        raise LegalCoreError("--format spacy keeps whole Docs; leave out --duties")
    if after not in (None, *EVENT_TYPES):
        raise LegalCoreError(f"--after {after!r} is not one of: {', '.join(EVENT_TYPES)}")
    if after and format is OutputFormat.CSV:
        format = OutputFormat.DUTY_CSV  # What follows is duties, and only their rows have dates.

    day = on.date().isoformat() if on else None
    settings = Settings(
        model, gpu, max_length, encoding, duties, skip_unreadable_pages, calendar, fast, after, day
    )
    if not run_extraction(paths, settings, output, format, jobs, resume, overwrite, corrections):
        raise typer.Exit(1)


def extract_on_ray(
    paths: list[Path] = options.PATHS,
    output: Path = typer.Option(
        ..., "--output", "-o", metavar="FOLDER", help="A new or empty folder."
    ),
    address: str | None = typer.Option(
        None, metavar="HOST:PORT", help="The cluster. Default: start one on this machine."
    ),
    format: Literal["parquet", "jsonl"] = typer.Option(
        "parquet", "--format", "-f", help="Of the parts."
    ),
    actors: int | None = typer.Option(
        None, min=1, metavar="N", help="Models at once. Default: one to each CPU or GPU."
    ),
    duties: bool = options.DUTIES,
    encoding: str | None = options.ENCODING,
    model: str = options.MODEL,
    fast: bool = options.FAST,
    gpu: bool = options.GPU,
    max_length: int | None = options.MAX_LENGTH,
    skip_unreadable_pages: bool = options.SKIP_UNREADABLE_PAGES,
    calendar: str | None = options.CALENDAR,
) -> None:
    """Run extract over an archive on a Ray cluster. It needs the [ray] extra."""
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise FormatError("the output must be a new or empty folder", output)
    sources = find_contracts(paths, output=output)
    tally = Tally(sources)
    if not sources.contracts:
        raise typer.Exit(1)
    settings = Settings(
        model, gpu, max_length, encoding, duties, skip_unreadable_pages, calendar, fast
    )
    with connect(address, actors):
        from ..batch.ray_job import write_parts

        results = write_parts(sources.contracts, output, format, settings, actors)
        list(tally.count(results, len(sources.contracts)))
    tally.tell_totals()
    if tally.failures:
        raise typer.Exit(1)


def _format_of(output: Path | None) -> OutputFormat:
    suffix = "" if output is None else output.suffix.lower()
    if suffix not in _FORMAT_BY_SUFFIX:
        raise FormatError(
            f"no format goes by {suffix}; give --format {'|'.join(OutputFormat)}", output
        )
    return _FORMAT_BY_SUFFIX[suffix]
