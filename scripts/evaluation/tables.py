"""The paper's tables for any number of systems, as plain data."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spacy.tokens import Doc

from spacy_legalcore.annotations.conventions import is_studied, is_verbs_only
from spacy_legalcore.errors import AnnotationError, FormatError, LegalCoreError
from spacy_legalcore.safe_write import safe_write

from .bootstrap import RESAMPLES, estimate, estimate_difference
from .figures import Tallies, tally_document
from .folders import SETTINGS
from .folds import Folds, read_notes, read_predictions
from .markdown import render_markdown
from .paper import quote_paper


class _Document(NamedTuple):
    verbs_only: bool
    tallies: Tallies


# One system's documents, by setting, then by fold and position in the fold.
_Run = dict[str, dict[tuple[int, int], _Document]]


def evaluate_pairs(pairs: Iterable[tuple[Doc, Doc]]) -> dict[str, Any]:
    """Every figure of the tables for one system in one setting.

    pairs (Iterable[Tuple[Doc, Doc]]): Gold and predicted Docs. The gold ones need sections.
    RETURNS (dict): Figures under "full" (the full convention, if any document has it) and "all",
        as in `result["full"]["muc"]["f1"]["value"]`, with "low" and "high" beside "value".
    """
    return _estimate([_score(gold, predicted) for gold, predicted in pairs])


def build_tables(
    folds: Folds,
    systems: Mapping[str, Path],
    comparisons: Sequence[tuple[str, str]] = (),
    *,
    quoted_shots: Sequence[int] = (2,),
    skip_studied: bool = False,
) -> dict[str, Any]:
    """Score prediction folders, each on the folds and settings that it has.

    comparisons: Pairs of names. The second is subtracted from the first, on shared documents.
    quoted_shots: Which of the paper's few-shot runs to quote.
    skip_studied: For systems that learnt from model-labelled links.
    """
    if unknown := [name for pair in comparisons for name in pair if name not in systems]:
        raise LegalCoreError(f"Cannot compare {unknown[0]!r}: no system has that name.")
    runs = {name: _score_folder(folder, folds, skip_studied) for name, folder in systems.items()}
    return {
        "resamples": RESAMPLES,
        "systems": {
            name: read_notes(systems[name])._asdict() | _results(runs[name]) for name in runs
        },
        "differences": [
            {"system": name, "baseline": baseline, **_differences(runs[name], runs[baseline])}
            for name, baseline in comparisons
        ],
        "paper": quote_paper(quoted_shots),
    }


def write_tables(tables: dict[str, Any], output: Path, *, appendix: str = "") -> Path:
    """Write tables.json and tables.md, and return the path of the second."""
    output.mkdir(parents=True, exist_ok=True)
    pages = {"json": json.dumps(tables, indent=1) + "\n", "md": render_markdown(tables) + appendix}
    for suffix, page in pages.items():
        with safe_write(output / f"tables.{suffix}") as file:
            file.write(page.encode())
    return output / "tables.md"


def _score(gold: Doc, predicted: Doc) -> _Document:
    return _Document(is_verbs_only(gold), tally_document(gold, predicted))


def _score_folder(folder: Path, folds: Folds, skip_studied: bool) -> _Run:
    run: _Run = {}
    for setting in SETTINGS:
        for path, fold, docs in read_predictions(folder, folds, setting):
            for i, pair in enumerate(zip(folds[fold], docs, strict=True)):
                if skip_studied and is_studied(pair[0]):
                    continue
                try:
                    run.setdefault(setting, {})[fold, i] = _score(*pair)
                except AnnotationError as error:
                    raise FormatError(f"Document {i + 1}: {error}", path) from error
    if not run:
        names = " or ".join(f"fold-K.{setting}.spacy" for setting in SETTINGS)
        raise FormatError(f"No {names} is here, for K in {list(folds)}.", folder)
    return run


def _subsets(documents: Sequence[_Document]) -> dict[str, list[Tallies]]:
    subsets = {
        "full": [document.tallies for document in documents if not document.verbs_only],
        "all": [document.tallies for document in documents],
    }
    return {name: tallies for name, tallies in subsets.items() if tallies}


def _estimate(documents: Sequence[_Document]) -> dict[str, Any]:
    return {name: estimate(tallies) for name, tallies in _subsets(documents).items()}


def _results(run: _Run) -> dict[str, Any]:
    return {
        setting: {"folds": sorted({fold for fold, _ in documents})}
        | _estimate(list(documents.values()))
        for setting, documents in run.items()
    }


def _differences(run: _Run, baseline: _Run) -> dict[str, Any]:
    differences = {}
    for setting, documents in run.items():
        if shared := [key for key in documents if key in baseline.get(setting, {})]:
            first, second = (_subsets([r[setting][key] for key in shared]) for r in (run, baseline))
            differences[setting] = {
                subset: estimate_difference(first[subset], second[subset]) for subset in first
            }
    return differences
