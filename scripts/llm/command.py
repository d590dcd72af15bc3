"""The arguments of benchmark-llm."""

from contextlib import closing
from enum import StrEnum
from pathlib import Path

import typer


class Setting(StrEnum):
    GOLD_MENTIONS = "gold-mentions"
    END_TO_END = "end-to-end"


def benchmark_llm(
    corpus: Path = typer.Argument(help="The folder of fold-K.spacy files."),
    url: str = typer.Option(help="An OpenAI-compatible endpoint. The contracts are sent to it."),
    model: str = typer.Option(help="The model's name at that endpoint."),
    output: Path = typer.Option(help="The folder for predictions, tables and cached replies."),
    shots: list[int] = typer.Option([0, 1, 2], min=0, max=2, help="Examples shown. Repeatable."),
    setting: list[Setting] = typer.Option([], help="Run only this setting."),
    fold: list[int] = typer.Option([], help="Run only this fold. Repeatable."),
    max_documents: int | None = typer.Option(None, min=1, help="Documents from each fold."),
    max_words: int | None = typer.Option(None, min=1, help="Use only each document's opening."),
    example_words: int = typer.Option(400, min=1, help="The length of a coreference example."),
    max_reply_tokens: int = typer.Option(2048, min=1, help="Where a reply is cut."),
    context_tokens: int | None = typer.Option(
        None, min=1, help="The model's context, for a server that trims prompts silently."
    ),
    jobs: int = typer.Option(1, min=1, help="Requests at a time."),
    timeout: float = typer.Option(300, min=0.1, help="Seconds to wait for a reply."),
    retries: int = typer.Option(6, min=0, help="After a rate limit, time-out or server error."),
) -> None:
    """Run the paper's LLM benchmark. A key, if one is needed, is read from LEGALCORE_LLM_KEY."""
    from .benchmark import Protocol, run_benchmark
    from .client import Client, Endpoint
    from .usage import render_usage

    endpoint = Endpoint(url, model, max_reply_tokens, context_tokens, timeout, retries, jobs)
    settings = [choice.value for choice in Setting if choice in setting or not setting]
    protocol = Protocol(sorted(set(shots)), settings, fold, example_words, max_documents, max_words)
    with closing(Client(endpoint, output / "cache")) as client:
        tables = run_benchmark(corpus, output, client, protocol)
    typer.echo(render_usage(tables["usage"]))
    typer.echo(f"Wrote {output / 'tables.md'} and {output / 'tables.json'}")
