"""legalcore workflow corpus"""

from pathlib import Path

import typer

from ..annotated import print_table
from ..app import workflow


@workflow.command()
def corpus(
    source: Path = typer.Option(Path("assets/legalcore"), help="The fetched documents."),
    output: Path = typer.Option(Path("corpus"), help="Where to write the DocBins."),
    manifest: Path = typer.Option(Path("assets/legalcore.json"), help="Checksums and groups."),
    originals: str = typer.Option(
        "", help="A folder with annotated.tsv and annotated/: use the originals' own spacing."
    ),
    contracts: Path = typer.Option(Path("assets/contracts"), help="The fetched contracts."),
    labels: Path = typer.Option(Path("assets/model-labelled"), help="Their labels."),
    dev_fold: int = typer.Option(1, min=0, max=4, help="The fold that becomes dev.spacy."),
    test_fold: int = typer.Option(0, min=0, max=4, help="The fold that becomes test.spacy."),
) -> None:
    """Repair the marked documents, and write five folds and a train, dev and test split."""
    from ...scoring.folders import read_folds
    from ...training.contracts import list_contracts
    from ...training.corpus import build_corpus, summarise, write_corpus
    from ...training.labelled import write_labelled
    from ...training.manifest import Manifest

    if not originals and (contracts / "cuad" / "annotated.tsv").exists():
        originals = str(contracts / "cuad")
    entries = build_corpus(source, Manifest.read(manifest), Path(originals) if originals else None)
    write_corpus(entries, output, dev_fold=dev_fold, test_fold=test_fold)
    columns = ("documents", "mentions", "clusters", "links", "lost")
    rows = ([part, *(counts[c] for c in columns)] for part, counts in summarise(entries).items())
    print_table(["", *columns], rows)
    for entry in entries:
        for note in entry.notes:
            typer.echo(f"Document {entry.id}: {note}")
    if labels.is_dir() and contracts.is_dir():
        counts = write_labelled(labels, list_contracts(contracts), read_folds(output), output)
        print_table(["Model-labelled", "passages"], counts.items())
    else:
        typer.echo(f"There is no model-labelled data: that needs both {labels} and {contracts}.")
    typer.echo(f"Wrote {output}: fold {test_fold} is test, fold {dev_fold} is dev, the rest train.")
