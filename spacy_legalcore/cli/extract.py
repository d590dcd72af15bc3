"""`legalcore extract`: contracts to a summary, a workbook, a review page and other formats."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from ..annotations.stored_causes import EVENT_TYPES
from ..batch.outputs import WRITTEN_AT_THE_END
from ..batch.run import run_extraction
from ..batch.settings import DEFAULT_MODEL, OutputFormat, Settings
from ..errors import FormatError, LegalCoreError
from . import batch_options as options

_FORMAT_BY_SUFFIX = {
    f".{format}": format for format in OutputFormat if format != OutputFormat.DUTY_CSV
} | {
    "": OutputFormat.TEXT,
    ".txt": OutputFormat.TEXT,
    ".htm": OutputFormat.HTML,
}


def extract(
    paths: options.Paths,
    format: Annotated[
        OutputFormat | None,
        typer.Option("--format", "-f", help="Default: by the output's extension, or else text."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Default: standard output."),
    ] = None,
    duties: options.Duties = False,
    after: Annotated[
        str | None,
        typer.Option(metavar="EVENT", help=f"Only what it sets off: {', '.join(EVENT_TYPES)}."),
    ] = None,
    on: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="The day of that event."),
    ] = None,
    encoding: options.Encoding = None,
    jobs: Annotated[
        int, typer.Option("--jobs", "-j", min=1, metavar="N", help="Processes, a model to each.")
    ] = 1,
    resume: Annotated[
        bool, typer.Option("--resume", help="Finish a stopped run's text, JSONL or CSV file.")
    ] = False,
    overwrite: Annotated[
        bool,
        typer.Option("--overwrite", help="Replace the output even if it is no unchanged result."),
    ] = False,
    model: options.Model = DEFAULT_MODEL,
    fast: options.Fast = False,
    gpu: options.Gpu = False,
    max_length: options.MaxLength = None,
    skip_unreadable_pages: options.SkipUnreadablePages = False,
    calendar: options.Calendar = None,
    corrections: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Apply a file that the review page saved. Repeatable."),
    ] = None,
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
    if not run_extraction(
        paths,
        settings,
        output,
        format,
        jobs=jobs,
        resume=resume,
        overwrite=overwrite,
        corrections=corrections or (),
    ):
        raise typer.Exit(1)


def _format_of(output: Path | None) -> OutputFormat:
    suffix = "" if output is None else output.suffix.lower()
    if suffix not in _FORMAT_BY_SUFFIX:
        raise FormatError(
            f"no format goes by {suffix}; give --format {'|'.join(OutputFormat)}", output
        )
    return _FORMAT_BY_SUFFIX[suffix]
