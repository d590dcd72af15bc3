"""legalcore workflow cross-validate, train-final, evaluate and unless-present"""

import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import LegalCoreError
from .app import workflow

Corpus = Annotated[Path, typer.Option(help="The folder of fold-K.spacy files.")]
Systems = Annotated[Path, typer.Option(help="The folder of system configs.")]
Training = Annotated[Path, typer.Option(help="The folder for models, labels and predictions.")]
Contracts = Annotated[Path, typer.Option(help="Unlabelled contracts, for teachers to label.")]
Metrics = Annotated[Path, typer.Option(help="The folder for tables.json and tables.md.")]
GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]


def use_gpu(gpu_id: int) -> None:
    import spacy

    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)


@workflow.command("cross-validate")
def cross_validate(
    names: list[str] = typer.Argument(metavar="SYSTEM...", help="Configs in --systems."),
    fold: list[int] = typer.Option([], help="Hold out only this fold. Repeatable."),
    corpus: Corpus = Path("corpus"),
    systems: Systems = Path("configs/systems"),
    training: Training = Path("training"),
    contracts: Contracts = Path("assets/contracts"),
    metrics: Metrics = Path("metrics/cross-validation"),
    gpu_id: GpuId = -1,
) -> None:
    """Train systems and their teachers without each fold, and score them on it. It resumes."""
    from ..evaluation.baselines import write_baselines
    from ..evaluation.folders import select_folds
    from ..evaluation.tables import build_tables, write_tables
    from ..training.experiment import Experiment

    use_gpu(gpu_id)
    experiment = Experiment(corpus, systems, training, contracts)
    folds = select_folds(experiment.folds, fold, corpus)
    for system in [experiment.system(name) for name in names]:
        for held_out in folds:
            experiment.cross_validate(system, held_out)
    write_baselines(experiment.folds, training / "rules")
    variants = [name + suffix for name in names for suffix in ("", "-float", "-forced")]
    scored = {name: training / name for name in [*variants, "rules"] if (training / name).is_dir()}
    comparisons = [(name, names[0]) for name in scored if name != names[0]]
    typer.echo(f"Wrote {write_tables(build_tables(folds, scored, comparisons), metrics)}")


@workflow.command("train-final")
def train_final(
    name: str = typer.Argument(metavar="SYSTEM", help="A config in --systems."),
    corpus: Corpus = Path("corpus"),
    systems: Systems = Path("configs/systems"),
    training: Training = Path("training"),
    contracts: Contracts = Path("assets/contracts"),
    gpu_id: GpuId = -1,
) -> None:
    """Train a system on every fold, with the teachers of every fold. It resumes."""
    from ..training.experiment import Experiment

    use_gpu(gpu_id)
    experiment = Experiment(corpus, systems, training, contracts)
    system = experiment.system(name)
    experiment.model(system, None)
    typer.echo(f"Wrote {experiment.folder(system, None) / 'model'}")


@workflow.command()
def evaluate(
    model: str = typer.Argument(help="A trained pipeline that never saw the documents."),
    documents: Path = typer.Argument(help="A DocBin of gold documents."),
    metrics: Metrics = Path("metrics/test"),
    gpu_id: GpuId = -1,
) -> None:
    """Write the paper's tables for a pipeline, quantised as `package` would ship it."""
    import spacy

    from ..evaluation.folders import write_notes
    from ..evaluation.tables import build_tables, write_tables
    from ..training.export import export_pipeline
    from ..training.predictions import write_predictions
    from .annotated import read_with_sections

    use_gpu(gpu_id)
    gold = read_with_sections(documents, None, repair=False)
    trained = spacy.load(model)
    is_legalcore = any("verbs_only" in doc.cats for doc in gold)
    if trained.meta["name"] == "legalcore" and is_legalcore and documents.stem != "fold-0":
        raise LegalCoreError(
            "en_legalcore was trained on LegalCore's folds 1 to 4, so this score would mean "
            "nothing. Score it on corpus/fold-0.spacy, or run: weasel run cross-validate"
        )
    folder = metrics / "predictions"
    write_predictions(export_pipeline(trained), gold, folder, 0, tell_convention=True)
    write_notes(folder, told_convention=True, description=f"{model} on {documents}")
    page = write_tables(build_tables({0: gold}, {"pipeline": folder}), metrics)
    typer.echo(page.read_text(encoding="utf-8") + f"\nWrote {page}")


@workflow.command("unless-present")
def unless_present(path: Path, arguments: list[str]) -> None:
    """Run Python with the arguments if the path is missing. Weasel has no such step."""
    if not path.exists():
        typer.echo(f"There is no {path} yet, so that comes first.")
        raise typer.Exit(subprocess.run([sys.executable, *arguments], check=False).returncode)
