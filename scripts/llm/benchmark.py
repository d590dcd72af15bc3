"""The paper's LLM protocol over a corpus's folds, scored like any other system."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from spacy_legalcore.annotations.conventions import is_verbs_only

from ..evaluation.folders import END_TO_END, SETTINGS, predictions_path, save_docs
from ..evaluation.folds import Folds, other_folds, read_folds, select_folds, write_notes
from ..evaluation.tables import build_tables, write_tables
from .client import Client
from .examples import choose_examples, opening
from .tasks import Annotator
from .usage import Usage, render_usage


@dataclass(frozen=True)
class Protocol:
    """No `folds` means all. `max_documents` (a fold) and `max_words` make a trial run."""

    shots: Sequence[int]
    settings: Sequence[str]
    folds: Sequence[int]
    example_words: int
    max_documents: int | None
    max_words: int | None


def run_benchmark(corpus: Path, output: Path, client: Client, protocol: Protocol) -> dict[str, Any]:
    """Write a prediction folder for each number of examples, and the tables, which are returned."""
    everything = read_folds(corpus)
    scored = {
        fold: _trim(docs, protocol)
        for fold, docs in select_folds(everything, protocol.folds, corpus).items()
    }
    # Chosen before the first request, so that a corpus too small for them costs nothing.
    annotators = {
        shots: {fold: _annotator(client, everything, fold, shots, protocol) for fold in scored}
        for shots in protocol.shots
    }
    folders, usage = {}, {}
    for shots, by_fold in annotators.items():
        name = f"{client.endpoint.model}, {shots}-shot"
        folders[name] = output / f"{shots}-shot"
        usage[name] = _predict(by_fold, scored, protocol.settings, folders[name])
        write_notes(folders[name], told_convention=True, description=_describe(name, protocol))
    first, *others = folders
    comparisons = [(name, first) for name in others]
    tables = build_tables(scored, folders, comparisons, quoted_shots=protocol.shots)
    tables["usage"] = usage
    write_tables(tables, output, appendix=f"\n## Requests\n\n{render_usage(usage)}\n")
    return tables


def _trim(docs: list[Doc], protocol: Protocol) -> list[Doc]:
    words = protocol.max_words
    return [doc if words is None else opening(doc, words) for doc in docs[: protocol.max_documents]]


def _annotator(
    client: Client, folds: Folds, fold: int, shots: int, protocol: Protocol
) -> Annotator:
    training = other_folds(folds, fold)
    examples = {
        verbs_only: choose_examples(
            training, shots, verbs_only=verbs_only, words=protocol.example_words
        )
        for verbs_only in set(map(is_verbs_only, folds[fold]))
    }
    return Annotator(client, examples, f"{shots}-shot, fold {fold}")


def _predict(
    annotators: dict[int, Annotator], folds: Folds, settings: Sequence[str], folder: Path
) -> dict[str, dict[str, int]]:
    """Fill the folder, and return the `Usage` of each task."""
    usage: defaultdict[str, Usage] = defaultdict(Usage)
    predictions = {}
    for fold, annotator in annotators.items():
        for setting in settings:
            docs = [doc.copy() for doc in folds[fold]]
            if setting == END_TO_END:
                annotator.detect(docs, usage["detection"])
            annotator.link(docs, usage[f"coreference, {setting}"])
            predictions[predictions_path(folder, fold, setting)] = docs
    # Files left by an earlier run may be another model's.
    for setting in SETTINGS:
        for stale in folder.glob(f"fold-*.{setting}.spacy"):
            stale.unlink()
    for path, docs in predictions.items():
        save_docs(path, docs)
    return {task: asdict(counts) for task, counts in usage.items()}


def _describe(name: str, protocol: Protocol) -> str:
    if protocol.max_words is None:
        return f"{name}."
    return f"{name}, on excerpts only: each document's first {protocol.max_words} words or so."
