"""The arguments of benchmark."""

import json
from importlib.util import find_spec
from pathlib import Path

import typer

from spacy_legalcore.errors import LegalCoreError
from spacy_legalcore.safe_write import safe_write


def benchmark(
    contracts: Path = typer.Argument(help="A folder of real contracts."),
    stock: str = typer.Option("sentence-transformers/all-MiniLM-L6-v2", help="The stock encoder."),
    threads: int = typer.Option(2, min=1, help="For every contender."),
    timed: int = typer.Option(8, min=1, help="Contracts of about 2,500 words to time."),
    streamed: int = typer.Option(20, min=1, help="Contracts to watch the memory over."),
    long_words: int = typer.Option(50_000, min=10, help="The length of the long text."),
    repeats: int = typer.Option(3, min=1, help="The best of this many passes counts."),
    short: bool = typer.Option(False, "--short", help="Only speed and start-up, in a minute."),
    metrics: Path = typer.Option(Path("metrics"), help="The folder for benchmark.json and .md."),
) -> None:
    """Measure the speed and memory of both pipelines, beside a stock encoder."""
    if not find_spec("cpuinfo"):
        raise LegalCoreError('This needs the "benchmark" extra. Run: pip install -e ".[benchmark]"')
    from .run import Plan, render_benchmark, run_benchmark

    plan = Plan(
        stock=stock,
        threads=threads,
        n_timed=min(timed, 2) if short else timed,
        n_streamed=streamed,
        long_words=long_words,
        repeats=1 if short else repeats,
        is_short=short,
    )
    results = run_benchmark(contracts, plan)
    page = render_benchmark(results)
    metrics.mkdir(parents=True, exist_ok=True)
    for name, text in ("json", json.dumps(results, indent=1) + "\n"), ("md", page):
        with safe_write(metrics / f"benchmark.{name}") as file:
            file.write(text.encode())
    typer.echo(page)
