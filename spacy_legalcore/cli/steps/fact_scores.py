"""legalcore workflow facts, fact-sample and train-term-clauses"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..app import workflow

if TYPE_CHECKING:
    from spacy.language import Language

    from ...scoring.facts import Score

Answers = Annotated[Path, typer.Argument(help="CUAD's answers and clause offsets, as JSONL.")]
Folder = Annotated[Path, typer.Argument(help="A folder with the contracts' text files under it.")]


@workflow.command("facts")
def facts(
    answers: Answers,
    folder: Folder,
    held_out: Annotated[bool, typer.Option(help="Score the held-out contracts.")] = False,
) -> None:
    """Score the parties and the term against the lawyers' answers."""
    from ...scoring.facts import count_contract, pool_scores, read_answers

    nlp = _pipeline()
    contracts = read_answers(answers, folder, held_out=held_out)
    counts = [count_contract(nlp(text), fields) for text, fields in contracts]
    _print_scores(pool_scores(counts), len(counts))


@workflow.command("fact-sample")
def fact_sample(
    folder: Folder,
    labels: Annotated[Path, typer.Option(help="The labels.")] = Path("assets/facts/test.jsonl"),
) -> None:
    """Score defined terms and cross-references against the labelled passages."""
    from ...scoring.fact_sample import count_passage, read_passages
    from ...scoring.facts import pool_scores

    nlp = _pipeline()
    counts = [count_passage(nlp(text), fields) for text, fields in read_passages(labels, folder)]
    _print_scores(pool_scores(counts), len(counts))


@workflow.command("train-term-clauses")
def train_term_clauses(
    answers: Answers,
    folder: Folder,
    output: Annotated[Path, typer.Argument(help="Where to write the weights, as JSON.")],
    examples: Annotated[Path, typer.Option(help="More sentences, with their kinds.")] = Path(
        "assets/facts/term-sentences.tsv"
    ),
) -> None:
    """Train the model that finds the clauses on the term, on the development contracts."""
    from ...scoring.facts import read_answers
    from ...training.term_clauses import (
        label_sentences,
        read_examples,
        train_weights,
        write_weights,
    )

    nlp = _pipeline()
    contracts = read_answers(answers, folder, held_out=False)
    texts = [*((text, fields["clauses"]) for text, fields in contracts), *read_examples(examples)]
    sentences = [
        sentence
        for text, clauses in texts
        for sentence in label_sentences(nlp(text, disable=["contract_facts"]), clauses)
    ]
    weights = train_weights(sentences)
    write_weights(weights, output)
    typer.echo(f"Wrote {len(weights)} features, from {len(sentences)} sentences, to {output}")


def _pipeline() -> "Language":
    from ...pipeline import facts, sections  # noqa: F401
    from ...tokenizer import blank_pipeline

    nlp = blank_pipeline()
    nlp.add_pipe("contract_sections")
    nlp.add_pipe("contract_facts")
    return nlp


def _print_scores(scores: dict[str, "Score"], n_contracts: int) -> None:
    typer.echo(f"{n_contracts} contracts, with 95% intervals\n")
    typer.echo("| Field | Labels | Precision | Recall |\n|---|---|---|---|")
    for field, (given, precision, recall) in scores.items():
        cells = [
            f"{100 * value:.1f} ({100 * low:.1f}-{100 * high:.1f})"
            for value, low, high in (precision, recall)
        ]
        typer.echo(f"| {field.capitalize()} | {given} | {' | '.join(cells)} |")
