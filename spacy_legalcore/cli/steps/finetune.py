"""legalcore workflow finetune"""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..annotated import FromOption, percent, print_table, read_with_sections
from ..app import workflow

Name = Annotated[str, typer.Option(help="The name to give spacy.load, such as en_acme.")]
Version = Annotated[str, typer.Option(help="The package's version.")]
Packages = Annotated[Path, typer.Option(help="The folder to build the wheel in.")]
GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]


def _read(annotations: Path, source_format: FromOption) -> list[Any]:
    if source_format is not None or annotations.suffix.lower() != ".json":
        return read_with_sections(annotations, source_format, False)
    from ...corrections.applying import read_corrected_docs
    from ...tokenizer import blank_pipeline

    nlp = blank_pipeline()
    return [*map(nlp.add_pipe("contract_sections"), read_corrected_docs(annotations, nlp))]


@workflow.command()
def finetune(
    annotations: Path = typer.Argument(help="What convert reads, or a corrections file."),
    source_format: FromOption = None,
    base: str = typer.Option("en_legalcore", help="The pipeline to start from."),
    name: Name = "en_my_contracts",
    version: Version = "1.0.0",
    packages: Packages = Path("packages"),
    epochs: int = typer.Option(10, min=1, help="Passes over the training documents."),
    rate: float = typer.Option(2e-4, min=0, help="The encoder's learning rate."),
    held_out: float = typer.Option(0.2, min=0, max=1, help="The share of documents to score on."),
    gpu_id: GpuId = -1,
) -> None:
    """Train a pipeline further on your annotations, score it before and after, and package it."""
    import spacy

    from ...training import finetune as tuning
    from ...training.export import export_pipeline
    from ...training.packaging import check_package_name, package_pipeline
    from ...training.recipe import Recipe

    check_package_name(name, version)
    split = tuning.split_documents(_read(annotations, source_format), held_out)
    typer.echo(f"Documents: {len(split.train)} to train on, {len(split.held_out)} held out.")
    if not tuning.has_links(split.train):
        typer.echo("The training documents have no links, so coreference is kept as it is.")
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    nlp = export_pipeline(spacy.load(base))
    before = tuning.score_pipeline(nlp, split.held_out)
    recipe = Recipe(
        epochs=epochs, batch_size=1, encoder_rate=rate, head_rate=4 * rate, rounded_share=0.3
    )
    tuning.finetune(nlp, split.train, recipe)
    after = tuning.score_pipeline(nlp, split.held_out)
    rows = [[key, percent(before[key]), percent(after[key])] for key in before]
    print_table(["Held out", "before", "after"], rows)
    typer.echo(f"Run: pip install {package_pipeline(nlp, packages, name=name, version=version)}")
