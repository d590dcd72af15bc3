"""legalcore workflow fetch and fetch-contracts"""

from pathlib import Path

import typer

from ..app import workflow


@workflow.command()
def fetch(
    source: str = typer.Option(
        "", help="A folder of documents, or a git repository. By default, the manifest's."
    ),
    output: Path = typer.Option(Path("assets/legalcore"), help="Where to put the documents."),
    manifest: Path = typer.Option(Path("assets/legalcore.json"), help="Commit and checksums."),
) -> None:
    """Get LegalCore's documents and verify their checksums."""
    from ...training.fetch import fetch_corpus
    from ...training.manifest import Manifest

    contents = Manifest.read(manifest)
    typer.echo(f"Source: {source or contents.repository}")
    added = fetch_corpus(contents, output, source)
    typer.echo(f"{output} holds {len(contents.ids)} verified documents, {added} of them new.")


@workflow.command("fetch-contracts")
def fetch_contracts(
    cuad: str = typer.Option("", help="A folder or git repository. By default, the manifest's."),
    lexpredict: str = typer.Option("", help="The same, for LexPredict's samples."),
    output: Path = typer.Option(Path("assets/contracts"), help="Where to put the contracts."),
    manifest: Path = typer.Option(Path("assets/contracts.json"), help="Commits and checksums."),
    unless: str = typer.Option("", help="If this is set and no source is, stay offline."),
) -> None:
    """Get the whole contracts that the model-labelled data refers to, and that teachers label."""
    from ...training import fetch_contracts as fetching

    if unless and not (cuad or lexpredict):
        typer.echo("For the model-labelled data too, run: weasel run fetch-contracts")
        return
    added = fetching.fetch_contracts(manifest, output, {"cuad": cuad, "lexpredict": lexpredict})
    typer.echo(f"{output} holds the verified contracts, {added} of them new.")
