"""legalcore workflow duties"""

from pathlib import Path
from typing import Annotated

import typer

from ..app import workflow


@workflow.command("duties")
def duties(
    folder: Annotated[Path, typer.Argument(help="A folder that holds CUAD's text files.")],
    labels: Annotated[Path, typer.Option(help="The labels.")] = Path("assets/duties/test.jsonl"),
    model: Annotated[
        str | None, typer.Option(help="A pipeline's name or folder. By default, the rules alone.")
    ] = None,
) -> None:
    """Score the modality, party and deadline of mentions against labels."""
    import spacy

    from ...scoring.mention_readings import count_contract, pool_scores, read_labelled
    from ...tokenizer import blank_pipeline

    if model is None:
        nlp = blank_pipeline()
        nlp.add_pipe("contract_sections")
        nlp.add_pipe("event_duties")
    else:
        nlp = spacy.load(model, exclude=["event_tagger", "event_coref"])
    contracts = list(read_labelled(labels, folder))
    scores = pool_scores([count_contract(nlp, text, mentions) for text, mentions in contracts])
    n_mentions = sum(len(mentions) for _, mentions in contracts)
    typer.echo(f"{n_mentions} mentions from {len(contracts)} contracts, with 95% intervals\n")
    typer.echo("| Field | Labels | Precision | Recall | F1 |\n|---|---|---|---|---|")
    for field, score in scores.items():
        cells = [
            f"{100 * value:.1f} ({100 * low:.1f}-{100 * high:.1f})"
            for value, low, high in (score.precision, score.recall, score.f1)
        ]
        typer.echo(f"| {field.capitalize()} | {score.labelled} | {' | '.join(cells)} |")
