"""How many of the clauses that CUAD's lawyers marked hold a duty of the right topic and sense."""

import random
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import spacy
import srsly
import typer
from spacy.tokens import Doc
from tqdm import tqdm

from spacy_legalcore.annotations.duties import TRIGGERS, get_duties
from spacy_legalcore.errors import FormatError, LegalCoreError
from spacy_legalcore.readers import read_contract

from .evaluation.duty_tables import percent, pool_fraction
from .recipe.contracts import split_of

# CUAD's name for a kind of clause, with the topic and the modalities that are right for it.
# A right to audit is often worded as the other side's obligation to allow it.
KINDS = {
    "Termination For Convenience": ("termination", ("permission",)),
    "Audit Rights": ("audit", ("permission", "obligation")),
    "Insurance": ("insurance", ("obligation",)),
    "Anti-Assignment": ("assignment", ("prohibition",)),
}
ALL = "All four"

# For each kind, whether each of a contract's clauses holds its duty.
Hits = dict[str, list[bool]]


class Marked(NamedTuple):
    """A contract's file, and the character offsets of its clauses of each kind."""

    path: Path
    clauses: dict[str, list[tuple[int, int]]]


def read_marked(answers: Path, folder: Path, wanted: Callable[[str], bool]) -> Iterator[Marked]:
    """The wanted contracts that have such a clause. Their texts lie anywhere under `folder`."""
    try:
        rows: list[Any] = list(srsly.read_jsonl(answers))
        entries = [
            (row["contract"], {k: [(a, b) for a, b in row["clauses"].get(k, ())] for k in KINDS})
            for row in rows
        ]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise FormatError(f"Not a file of contracts and clauses ({error}).", answers) from error
    files = {path.name: path for path in folder.rglob("*.txt")}
    for name, clauses in entries:
        if wanted(name) and any(clauses.values()):
            if name not in files:
                raise FormatError(f"{name} is not under {folder}.", answers)
            yield Marked(files[name], clauses)


def find_hits(doc: Doc, marked: Marked) -> Hits:
    """A clause holds the duties whose triggers start in it."""
    if TRIGGERS not in doc.spans:
        raise LegalCoreError("This pipeline has no trained event_duties, so it finds no duties.")
    duties = get_duties(doc)
    hits = {}
    for kind, (topic, modalities) in KINDS.items():
        right = (duty for duty in duties if duty.topic == topic and duty.modality in modalities)
        starts = [duty.trigger.start_char for duty in right]
        hits[kind] = [any(a <= start < b for start in starts) for a, b in marked.clauses[kind]]
    return hits


def render_clause_table(contracts: Iterable[Hits]) -> str:
    """Markdown, with 95% intervals from resampling contracts.

    The lawyers often marked one provision as several passages, not all of which state a duty. So
    the first share counts a contract's passages of one kind together, and the second each alone.
    """
    counts = np.array(
        [[[(any(h), bool(h)), (sum(h), len(h))] for h in hits.values()] for hits in contracts],
        dtype=float,
    )
    by_kind = dict(zip(KINDS, counts.swapaxes(0, 1), strict=True)) | {ALL: counts.sum(axis=1)}
    rows = [["Kind", "Clauses", "With the duty", "Passages", "With the duty"], ["---"] * 5]
    for kind, table in by_kind.items():
        rows.append([kind])
        for fractions in table.swapaxes(0, 1):
            rows[-1] += [f"{fractions[:, 1].sum():,.0f}", percent(pool_fraction(fractions))]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


class Split(StrEnum):
    TRAIN = "train"
    DEV = "dev"
    TEST = "test"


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

    def is_wanted(name: str) -> bool:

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
