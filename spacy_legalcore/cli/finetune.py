"""legalcore finetune"""

from pathlib import Path
from typing import Any

import typer

from ..corrections.applying import read_corrected_docs
from ..formats.files import Format
from ..tokenizer import blank_pipeline
from .annotated import FROM, percent, print_table, read_with_sections


def finetune(
    annotations: Path = typer.Argument(help="What convert reads, or a corrections file."),
    source_format: Format | None = FROM,
    base: str = typer.Option("en_legalcore", help="The pipeline to start from."),
    name: str = typer.Option("en_my_contracts", help="The name to give spacy.load."),
    version: str = typer.Option("1.0.0", help="The package's version."),
    packages: Path = typer.Option(Path("packages"), help="The folder to build the wheel in."),
    epochs: int = typer.Option(10, min=1, help="Passes over the training documents."),
    rate: float = typer.Option(1e-4, min=0, help="The learning rate. A lower one changes less."),
    held_out: float = typer.Option(0.2, min=0, max=1, help="The share of documents to score on."),
    gpu_id: int = typer.Option(-1, help="The GPU to use, or -1 for the CPU."),
) -> None:
    """Train further on your annotations, and package the result."""
    import spacy

    from ..training import finetune as tuning
    from ..training import packaging
    from ..training.export import export_pipeline
    from ..training.held_out import HeldOut

    packaging.check_package_name(name, version)
    split = tuning.split_documents(_read(annotations, source_format), held_out)
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)
    nlp = export_pipeline(spacy.load(base))
    heads = tuning.find_learners(nlp, split.train)
    packages.mkdir(parents=True, exist_ok=True)
    typer.echo(f"Documents: {len(split.train)} to train on, {len(split.held_out)} held out.")
    typer.echo(f"Training {', '.join(head.name for head in heads)}. The rest stays as it is.")
    scored = HeldOut(nlp, split.held_out)
    before = scored.score(heads)
    tuning.finetune(nlp, split.train, epochs=epochs, rate=rate)
    after = scored.score(heads)
    rows = [[key, percent(before[key]), percent(after[key])] for key in before]
    print_table(["Held out", "before", "after"], rows)
    wheel = packaging.package_pipeline(nlp, packages, name=name, version=version)
    typer.echo(f"Run: pip install {wheel}")


def _read(annotations: Path, source_format: Format | None) -> list[Any]:
    if source_format is not None or annotations.suffix.lower() != ".json":
        return read_with_sections(annotations, source_format, False)
    return read_corrected_docs(annotations, blank_pipeline())
