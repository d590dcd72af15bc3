"""python -m scripts fetch, fetch-contracts and corpus"""

from collections import defaultdict
from pathlib import Path

import typer
from spacy.tokens import DocBin

from spacy_legalcore.cli.annotated import print_table

from . import contracts as whole
from . import fetch_contracts as fetching
from .corpus import build_corpus, summarise, write_corpus
from .fetch import fetch_corpus
from .labels import read_rows
from .manifest import Manifest
from .passages import CONTRACTS, write_passages


def fetch(
    source: str = typer.Option(
        "", help="A folder of documents, or a git repository. By default, the manifest's."
    ),
    output: Path = typer.Option(Path("assets/legalcore"), help="Where to put the documents."),
    manifest: Path = typer.Option(Path("assets/legalcore.json"), help="Commit and checksums."),
) -> None:
    """Get LegalCore's documents and verify their checksums."""
    contents = Manifest.read(manifest)
    typer.echo(f"Source: {source or contents.repository}")
    added = fetch_corpus(contents, output, source)
    typer.echo(f"{output} holds {len(contents.ids)} verified documents, {added} of them new.")


def fetch_contracts(
    cuad: str = typer.Option("", help="A folder or git repository. By default, the manifest's."),
    lexpredict: str = typer.Option("", help="The same, for LexPredict's samples."),
    output: Path = typer.Option(Path("assets/contracts"), help="Where to put the contracts."),
    manifest: Path = typer.Option(Path("assets/contracts.json"), help="Commits and checksums."),
    unless: str = typer.Option("", help="If this is set and no source is, stay offline."),
) -> None:
    """Get the whole contracts that the labels refer to."""
    if unless and not (cuad or lexpredict):
        typer.echo("For the model-labelled data too, run: weasel run fetch-contracts")
        return
    added = fetching.fetch_contracts(manifest, output, {"cuad": cuad, "lexpredict": lexpredict})
    typer.echo(f"{output} holds the verified contracts, {added} of them new.")


def corpus(
    source: Path = typer.Option(Path("assets/legalcore"), help="The fetched documents."),
    output: Path = typer.Option(Path("corpus"), help="Where to write the DocBins."),
    manifest: Path = typer.Option(Path("assets/legalcore.json"), help="Checksums and groups."),
    originals: str = typer.Option(
        "", help="A folder with annotated.tsv and annotated/: use the originals' own spacing."
    ),
    contracts: Path = typer.Option(Path("assets/contracts"), help="The fetched contracts."),
    labels: Path = typer.Option(Path("assets/model-labelled"), help="Their labels."),
    key_clauses: str = typer.Option("", help="JSONL of the clauses that CUAD's lawyers marked."),
    dev_fold: int = typer.Option(1, min=0, max=4, help="The fold that becomes dev.spacy."),
    test_fold: int = typer.Option(0, min=0, max=4, help="The fold that becomes test.spacy."),
) -> None:
    """Repair the marked documents, and write five folds, a split and the labelled passages."""
    if key_clauses and not Path(key_clauses).is_file():
        raise typer.BadParameter(f"{key_clauses} is no file.")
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
        _write_contracts(contracts, labels, output)
        counts = write_passages(labels, Path(key_clauses) if key_clauses else None, output)
        print_table(["Passages", "split", "tokens"], ([*key, n] for key, n in counts.items()))
    else:
        typer.echo(f"There is no model-labelled data: that needs both {labels} and {contracts}.")
    typer.echo(f"Wrote {output}: fold {test_fold} is test, fold {dev_fold} is dev, the rest train.")


def _write_contracts(folder: Path, labels: Path, corpus: Path) -> None:
    gold = {split: [*whole.read_docs(corpus / f"{split}.spacy")] for split in whole.SPLITS}
    kept = {row["contract"] for row in read_rows(labels / "chains-test.jsonl")}
    bins: dict[str, DocBin] = defaultdict(lambda: DocBin(["SENT_START"], True))
    for split, doc in whole.read_contracts(whole.list_contracts(folder), gold, kept):
        bins[split].add(doc)
    (corpus / CONTRACTS).mkdir(exist_ok=True)
    for split, docs in bins.items():
        docs.to_disk(whole.docs_path(corpus, CONTRACTS, split))
