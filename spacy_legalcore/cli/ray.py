"""`legalcore ray`: a whole archive to Parquet or JSONL, on a Ray cluster."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..batch.extractor import Failure
from ..batch.messages import tell, tell_about_sources, tell_totals, tell_warnings, with_progress
from ..batch.ray_cluster import connect
from ..batch.settings import DEFAULT_MODEL, Settings
from ..batch.sources import find_contracts
from ..errors import FormatError
from . import batch_options as options


class PartFormat(StrEnum):
    PARQUET = "parquet"
    JSONL = "jsonl"


def extract_on_ray(
    paths: options.Paths,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="A new or empty folder.")
    ],
    address: Annotated[
        str | None,
        typer.Option(metavar="HOST:PORT", help="The cluster. Default: start one on this machine."),
    ] = None,
    format: Annotated[
        PartFormat, typer.Option("--format", "-f", help="Of the parts.")
    ] = PartFormat.PARQUET,
    actors: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Models at once. Default: one to each CPU or GPU."),
    ] = None,
    duties: options.Duties = False,
    encoding: options.Encoding = None,
    model: options.Model = DEFAULT_MODEL,
    fast: options.Fast = False,
    gpu: options.Gpu = False,
    max_length: options.MaxLength = None,
    skip_unreadable_pages: options.SkipUnreadablePages = False,
    calendar: options.Calendar = None,
) -> None:
    """Run extract over an archive on a Ray cluster. It needs the [ray] extra."""
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise FormatError("the output must be a new or empty folder", output)
    sources = find_contracts(paths, output=output)
    tell_about_sources(sources)
    if not sources.contracts:
        raise typer.Exit(1)
    settings = Settings(
        model, gpu, max_length, encoding, duties, skip_unreadable_pages, calendar, fast
    )
    done, events, failures = 0, 0, len(sources.errors)
    with connect(address, actors):
        from ..batch.ray_job import write_parts

        results = write_parts(sources.contracts, output, format.value, settings, actors)
        for result in with_progress(results, len(sources.contracts)):
            if isinstance(result, Failure):
                tell(result.message)
                failures += 1
            else:
                tell_warnings(result.source, result.warnings)
                done += 1
                events += result.events
    tell_totals(done, events, failures)
    if failures:
        raise typer.Exit(1)
