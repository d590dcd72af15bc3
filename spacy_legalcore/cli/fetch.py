"""legalcore workflow fetch"""

from pathlib import Path

import typer

from .app import workflow


@workflow.command()
def fetch(
    source: str = typer.Option(
        "", help="A folder of documents, or a git repository. By default, the manifest's."
    ),
    output: Path = typer.Option(Path("assets/legalcore"), help="Where to put the documents."),
    manifest: Path = typer.Option(Path("assets/legalcore.json"), help="Commit and checksums."),
) -> None:
    """Get LegalCore's documents and verify their checksums."""
    from ..training.fetch import fetch_corpus
    from ..training.manifest import Manifest

    contents = Manifest.read(manifest)
    typer.echo(f"Source: {source or contents.repository}")
    added = fetch_corpus(contents, output, source)
    typer.echo(f"{output} holds {len(contents.ids)} verified documents, {added} of them new.")
