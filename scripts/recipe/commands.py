"""python -m scripts train, calibrate, distil, ship, evaluate, package and cross-validate"""

import shutil
from importlib import metadata
from pathlib import Path
from typing import Annotated

import spacy
import typer
from spacy.language import Language

from spacy_legalcore.training.export import export_pipeline
from spacy_legalcore.training.packaging import check_package_name, package_pipeline
from spacy_legalcore.training.vectors import StoredVectors

from ..evaluation.baselines import write_baselines
from ..evaluation.folds import read_folds, select_folds, write_notes
from ..evaluation.tables import build_tables, write_tables
from . import cross_validation
from .contracts import read_docs
from .predictions import write_predictions
from .reading import Reading
from .scores import render_passage_scores, score_passages
from .stage import save_whole
from .stages import HEADS, Recipe

Corpus = Annotated[Path, typer.Option(help="The folder that `corpus` wrote.")]
Metrics = Annotated[Path, typer.Option(help="The folder for tables.json and tables.md.")]
GpuId = Annotated[int, typer.Option(help="The GPU to use, or -1 for the CPU.")]
Encoder = Annotated[str, typer.Option(help="A pretrained encoder. By default, the config's.")]
_STAGES_HELP = f"Any of: encoder, t5, {', '.join(HEADS)}."


def _use_gpu(gpu_id: int) -> None:
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)


def _recipe(encoder: str, gpu_id: int) -> Recipe:
    _use_gpu(gpu_id)
    return Recipe(paths={"encoder": encoder} if encoder else {})


def train(
    stages: list[str] = typer.Argument(help=_STAGES_HELP),
    encoder: Encoder = "",
    gpu_id: GpuId = -1,
) -> None:
    """Run stages of the recipe, and whatever they need. It resumes."""
    if unknown := set(stages) - {"encoder", "t5", *HEADS}:
        raise typer.BadParameter(f"There is no stage {min(unknown)!r}.")
    recipe = _recipe(encoder, gpu_id)
    for stage in stages:
        if stage in HEADS:
            recipe.train_head(stage)
        elif stage == "encoder":
            recipe.train_encoder()
        else:
            recipe.train(stage)


def calibrate(encoder: Encoder = "", gpu_id: GpuId = -1) -> None:
    """Join the trained heads, and fit their scores and thresholds on development data."""
    typer.echo(f"Wrote {_recipe(encoder, gpu_id).pipeline()}")


def distil(encoder: Encoder = "", gpu_id: GpuId = -1) -> None:
    """Train and calibrate the fast pipeline. It resumes."""
    typer.echo(f"Wrote {_recipe(encoder, gpu_id).fast_pipeline()}")


def write_shipped(trained: Language, path: Path) -> None:
    nlp, version = export_pipeline(trained), metadata.version("en_legalcore")
    nlp.meta |= {"name": "legalcore", "version": version, "license": "MIT", "requirements": []}
    path.parent.mkdir(exist_ok=True)
    save_whole(nlp, path)


def ship(encoder: Encoder = "", gpu_id: GpuId = -1) -> None:
    """Replace both pipelines of the en_legalcore package."""
    recipe, package = _recipe(encoder, gpu_id), Path("en_legalcore")
    for name, path in {"fast": recipe.fast_pipeline(), "pipeline": recipe.pipeline()}.items():
        write_shipped(spacy.load(path), package / name)
    shutil.copy(package / "pipeline" / "meta.json", package)
    typer.echo(f"Wrote {package}")


def evaluate(
    model: str = typer.Argument(help="A trained pipeline that never saw the split."),
    split: str = typer.Option("test", help="dev or test."),
    corpus: Corpus = Path("corpus"),
    metrics: Metrics = Path("metrics/test"),
    vectors: Path | None = typer.Option(None, help="This pipeline's stored vectors, to save time."),
    gpu_id: GpuId = -1,
) -> None:
    """Write the paper's tables, and the scores on labelled passages, for a pipeline in 8 bits."""
    if split not in ("dev", "test") or not (gold := [*read_docs(corpus / f"{split}.spacy")]):
        raise typer.BadParameter(f"{corpus} has no held-out {split}.spacy. Run: weasel run corpus")
    _use_gpu(gpu_id)
    nlp, folder = export_pipeline(spacy.load(model)), metrics / "predictions"
    write_predictions(nlp, gold, folder, 0)
    write_notes(folder, told_convention=True, description=f"{model} on the {split} split")
    stored = StoredVectors(vectors) if vectors else None
    passages = score_passages(Reading(nlp, stored), corpus, split)
    tables = build_tables({0: gold}, {"pipeline": folder}, skip_studied=True)
    page = write_tables(
        tables | {"passages": passages}, metrics, appendix=render_passage_scores(passages)
    )
    typer.echo(page.read_text(encoding="utf-8") + f"\nWrote {page}")


def package(
    model: str = typer.Argument(help="A trained pipeline."),
    name: str = typer.Option("en_my_contracts", help="The name to give spacy.load."),
    version: str = typer.Option("1.0.0", help="The package's version."),
    packages: Path = typer.Option(Path("packages"), help="The folder to build the wheel in."),
) -> None:
    """Build an installable wheel that uses the CPU fast path."""
    check_package_name(name, version)
    wheel = package_pipeline(spacy.load(model), packages, name=name, version=version)
    typer.echo(f"Run: pip install {wheel}")


def cross_validate(
    names: list[str] = typer.Argument(metavar="CONFIG...", help="Names of files in configs/."),
    fold: list[int] = typer.Option([], help="Hold out only this fold. Repeatable."),
    corpus: Corpus = Path("corpus"),
    metrics: Metrics = Path("metrics/cross-validation"),
    gpu_id: GpuId = -1,
) -> None:
    """Train configs on LegalCore without each fold, and score them on it. It resumes."""
    _use_gpu(gpu_id)
    folds, output = read_folds(corpus), Path("training/cross-validation")
    chosen = select_folds(folds, fold, corpus)
    for name in names:
        for held_out in chosen:
            cross_validation.cross_validate(Path(f"configs/{name}.cfg"), folds, held_out, output)
    write_baselines(folds, output / "rules")
    variants = [name + suffix for name in names for suffix in ("", "-forced")]
    scored = {name: output / name for name in [*variants, "rules"] if (output / name).is_dir()}
    comparisons = [(name, names[0]) for name in scored if name != names[0]]
    typer.echo(f"Wrote {write_tables(build_tables(chosen, scored, comparisons), metrics)}")
