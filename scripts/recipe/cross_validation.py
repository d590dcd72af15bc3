"""The paper's protocol: training a config on four folds of LegalCore, and predicting the fifth."""

from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc, Span
from spacy.util import load_config

from spacy_legalcore.annotations.events import set_events
from spacy_legalcore.errors import FormatError
from spacy_legalcore.models.tagger import decode_mentions
from spacy_legalcore.models.words import Words

from ..evaluation.folders import END_TO_END, predictions_path, save_docs
from ..evaluation.folds import Folds, other_folds, write_notes
from .predictions import write_predictions
from .stage import run_stage

_FORCED = "The same, with its decoder fed the gold output, as in the paper. This is no prediction."


def cross_validate(path: Path, folds: Folds, fold: int, output: Path) -> None:
    """Write the predictions for one fold to a folder that has the config's name."""
    config, folder = load_config(path), output / path.stem
    if config["corpora"]["train"].get("labelled") or "frozen" in config["paths"]:
        raise FormatError(
            "This config learns from more than the folds, and so may know them.", path
        )
    if predictions_path(folder, fold, END_TO_END).exists():
        return
    run = folder / f"without-{fold}"
    save_docs(run / "train.spacy", other_folds(folds, fold))
    config["paths"]["corpus"] = str(run)
    nlp = spacy.load(run_stage(config, run))
    write_notes(folder, told_convention=True)
    if "t5_tagger" in nlp.pipe_names:
        teacher: Any = nlp.get_pipe("t5_tagger")
        forced = output / f"{path.stem}-forced"
        write_notes(forced, told_convention=True, description=_FORCED)
        docs = (_forced_copy(teacher.marker, doc) for doc in folds[fold])
        save_docs(predictions_path(forced, fold, END_TO_END), docs)
    write_predictions(nlp, folds[fold], folder, fold)


def _forced_copy(marker: Any, gold: Doc) -> Doc:
    doc = Doc(gold.vocab, [token.text for token in gold], [bool(t.whitespace_) for t in gold])
    mentions, _ = decode_mentions(marker.tag_forced(gold), 0.5)
    set_events(doc, [Span(doc, *bounds) for bounds in Words(doc).to_tokens(mentions).tolist()])
    return doc
