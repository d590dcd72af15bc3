"""legalcore workflow cross-validate, calibrate, train-final, ship, evaluate and unless-present"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from ...errors import LegalCoreError
from ..app import workflow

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
    from ...research.baselines import write_baselines
    from ...research.tables import build_tables, write_tables
    from ...scoring.folders import select_folds
    from ...training.experiment import PASSAGE_SCORES, Experiment
    from ...training.passage_scores import render_passage_scores

    use_gpu(gpu_id)
    experiment = Experiment(corpus, systems, training, contracts)
    folds = select_folds(experiment.folds, fold, corpus)
    chosen = {system.name: system for system in map(experiment.system, names)}
    passages = {}
    for name, system in chosen.items():
        for held_out in folds:
            experiment.cross_validate(system, held_out)
        if (path := experiment.folder(system, min(folds)) / PASSAGE_SCORES).exists():
            passages[name] = json.loads(path.read_bytes())
    write_baselines(experiment.folds, training / "rules")
    variants = [name + suffix for name in chosen for suffix in ("", "-forced")]
    scored = {name: training / name for name in [*variants, "rules"] if (training / name).is_dir()}
    comparisons = [(name, variants[0]) for name in scored if name != variants[0]]
    tables = build_tables(folds, scored, comparisons, skip_studied=True) | {"passages": passages}
    typer.echo(f"Wrote {write_tables(tables, metrics, appendix=render_passage_scores(passages))}")


@workflow.command()
def calibrate(
    name: str = typer.Argument(metavar="SYSTEM", help="A config in --systems."),
    fold: int = typer.Option(0, help="The fold to report on. The next one is used here."),
    corpus: Corpus = Path("corpus"),
    systems: Systems = Path("configs/systems"),
    training: Training = Path("training"),
    contracts: Contracts = Path("assets/contracts"),
    gpu_id: GpuId = -1,
) -> None:
    """Fit link probabilities and choose thresholds on development data. It resumes."""
    from ...training.experiment import Experiment

    use_gpu(gpu_id)
    experiment = Experiment(corpus, systems, training, contracts)
    for setting, value in experiment.link_settings(experiment.system(name), fold).items():
        typer.echo(f"{setting} = {value}")


@workflow.command("train-final")
def train_final(
    name: str = typer.Argument(metavar="SYSTEM", help="A config in --systems."),
    corpus: Corpus = Path("corpus"),
    systems: Systems = Path("configs/systems"),
    training: Training = Path("training"),
    contracts: Contracts = Path("assets/contracts"),
    gpu_id: GpuId = -1,
) -> None:
    """Train a system and its teachers on everything. It resumes."""
    from ...training.experiment import Experiment

    use_gpu(gpu_id)
    experiment = Experiment(corpus, systems, training, contracts)
    system = experiment.system(name)
    experiment.model(system, None)
    typer.echo(f"Wrote {experiment.folder(system, None) / 'model'}")


@workflow.command()
def ship(
    name: str = typer.Argument(metavar="SYSTEM", help="A config in --systems."),
    package: Path = typer.Option(Path("en_legalcore"), help="The package to put it in."),
    corpus: Corpus = Path("corpus"),
    systems: Systems = Path("configs/systems"),
    training: Training = Path("training"),
    contracts: Contracts = Path("assets/contracts"),
    gpu_id: GpuId = -1,
) -> None:
    """Make the system, trained on everything and calibrated, the pipeline of en_legalcore."""
    from ...training.experiment import Experiment
    from ...training.packaging import write_shipped

    use_gpu(gpu_id)
    experiment = Experiment(corpus, systems, training, contracts)
    write_shipped(experiment.pipeline(experiment.system(name), None), package)
    typer.echo(f"Wrote {package}")


@workflow.command()
def evaluate(
    model: str = typer.Argument(help="A trained pipeline that never saw the documents."),
    documents: Path = typer.Argument(help="A DocBin of gold documents."),
    metrics: Metrics = Path("metrics/test"),
    gpu_id: GpuId = -1,
) -> None:
    """Write the paper's tables for a pipeline, quantised as `package` would ship it."""
    import spacy

    from ...models.fingerprints import is_among
    from ...pipeline.head import TRAINED_ON
    from ...research.tables import build_tables, write_tables
    from ...scoring.folders import write_notes
    from ...training.export import export_pipeline
    from ...training.network import heads_of
    from ...training.predictions import write_predictions
    from ..annotated import read_with_sections

    use_gpu(gpu_id)
    gold = read_with_sections(documents, None, repair=False)
    trained = spacy.load(model)
    marks = {mark for head in heads_of(trained) for mark in head.cfg.get(TRAINED_ON, ())}
    if seen := sum(is_among(doc, marks) for doc in gold):
        raise LegalCoreError(
            f"{model} was trained on {seen} of these {len(gold)} documents, so this score would "
            "mean nothing. To score a recipe on held-out folds, run: weasel run cross-validate"
        )
    folder = metrics / "predictions"
    write_predictions(export_pipeline(trained), gold, folder, 0)
    write_notes(folder, told_convention=True, description=f"{model} on {documents}")
    page = write_tables(build_tables({0: gold}, {"pipeline": folder}, skip_studied=True), metrics)
    typer.echo(page.read_text(encoding="utf-8") + f"\nWrote {page}")


@workflow.command("unless-present")
def unless_present(path: Path, arguments: list[str]) -> None:
    """Run Python with the arguments if the path is missing. Weasel has no such step."""
    if not path.exists():
        typer.echo(f"There is no {path} yet, so that comes first.")
        raise typer.Exit(subprocess.run([sys.executable, *arguments], check=False).returncode)
