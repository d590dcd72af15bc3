"""The arguments of benchmark."""

import json
from importlib.util import find_spec
from pathlib import Path

import typer

from spacy_legalcore.errors import LegalCoreError
from spacy_legalcore.safe_write import safe_write


def benchmark(
    contracts: Path = typer.Argument(help="A folder of real contracts."),
    model: str = typer.Option("en_legalcore", help="The pipeline to time."),
    stock: str = typer.Option("sentence-transformers/all-MiniLM-L6-v2", help="The stock encoder."),
    t5: str = typer.Option("google-t5/t5-small", help="The paper's tagger."),
    roberta: str = typer.Option("FacebookAI/roberta-base", help="The paper's encoder."),
    threads: int = typer.Option(2, min=1, help="For every contender."),
    timed: int = typer.Option(8, min=1, help="Contracts to time."),
    streamed: int = typer.Option(400, min=1, help="Contracts to watch the memory over."),
    long_words: int = typer.Option(50_000, min=10, help="The length of the long text."),
    repeats: int = typer.Option(3, min=1, help="The best of this many passes counts."),
    metrics: Path = typer.Option(Path("metrics"), help="The folder for benchmark.json and .md."),
) -> None:
    """Measure speed and memory, beside a stock encoder and the paper's pipeline."""
    if not find_spec("cpuinfo"):
        raise LegalCoreError('This needs the "benchmark" extra. Run: pip install -e ".[benchmark]"')
    from .run import Plan, render_benchmark, run_benchmark

    plan = Plan(
        model=model,
        stock=stock,
        paper=[t5, roberta],
        threads=threads,
        n_timed=timed,
        n_streamed=streamed,
        long_words=long_words,
        repeats=repeats,
    )
    results = run_benchmark(contracts, plan)
    page = render_benchmark(results)
    metrics.mkdir(parents=True, exist_ok=True)
    for name, text in ("json", json.dumps(results, indent=1) + "\n"), ("md", page):
        with safe_write(metrics / f"benchmark.{name}") as file:
            file.write(text.encode())
    typer.echo(page)
