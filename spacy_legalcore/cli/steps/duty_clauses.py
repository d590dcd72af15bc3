"""legalcore workflow duty-clauses"""

import random
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ...errors import LegalCoreError
from ..app import workflow


class Split(StrEnum):
    TRAIN = "train"
    DEV = "dev"
    TEST = "test"


@workflow.command("duty-clauses")
def duty_clauses(
    answers: Annotated[Path, typer.Argument(help="JSONL of the lawyers' clauses, as offsets.")],
    folder: Annotated[Path, typer.Argument(help="A folder that holds CUAD's text files.")],
    model: Annotated[str, typer.Option(help="A pipeline's name or folder.")] = "en_legalcore",
    splits: Annotated[
        list[Split] | None,
        typer.Option("--split", help="Only the contracts of this split. Repeatable."),
    ] = None,
    sample: Annotated[
        int | None, typer.Option(min=1, help="Only this many contracts, drawn with a fixed seed.")
    ] = None,
) -> None:
    """Count the clauses marked by CUAD's lawyers that hold a duty of the right topic and sense."""
    import spacy
    from tqdm import tqdm

    from ...readers import read_contract
    from ...scoring.duty_clauses import find_hits, read_marked, render_clause_table

    def is_wanted(name: str) -> bool:
        from ...training.contracts import split_of

        return split_of(name) in (splits or ())

    contracts = list(read_marked(answers, folder, is_wanted if splits else lambda name: True))
    if not contracts:
        raise LegalCoreError(f"{answers}: none of the chosen contracts has such a clause.")
    if sample is not None and sample < len(contracts):
        contracts = random.Random(0).sample(contracts, sample)
    nlp = spacy.load(model)
    hits = [
        find_hits(nlp(read_contract(marked.path).to_doc(nlp)), marked)
        for marked in tqdm(contracts, "Reading contracts", mininterval=2, disable=None)
    ]
    typer.echo(f"{len(contracts)} contracts, with 95% intervals\n")
    typer.echo(render_clause_table(hits), nl=False)
