"""The folders in which systems leave their predictions for the folds of a corpus.

A system's folder holds `fold-K.gold-mentions.spacy` and `fold-K.end-to-end.spacy` for any folds,
with Docs in the corpus's order, and `system.json`.
"""

from collections.abc import Iterable
from pathlib import Path

from spacy.tokens import Doc, DocBin

from spacy_legalcore.safe_write import safe_write

GOLD_MENTIONS = "gold-mentions"
END_TO_END = "end-to-end"
SETTINGS = (GOLD_MENTIONS, END_TO_END)


def predictions_path(folder: Path, fold: int, setting: str) -> Path:
    return folder / f"fold-{fold}.{setting}.spacy"


def save_docs(path: Path, docs: Iterable[Doc]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with safe_write(path) as file:
        file.write(DocBin(docs=docs).to_bytes())
