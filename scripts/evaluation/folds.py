"""The folds of a corpus, and each system's predictions for them and notes on itself."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_legalcore.errors import FormatError
from spacy_legalcore.safe_write import safe_write
from spacy_legalcore.tokenizer import blank_pipeline

from .folders import predictions_path

Folds = dict[int, list[Doc]]


class SystemNotes(NamedTuple):
    """What a system says of itself. None is for a system that does not say."""

    told_convention: bool | None = None
    description: str = ""


def read_folds(corpus: Path) -> Folds:
    paths = {
        int(match[1]): path
        for path in corpus.glob("fold-*.spacy")
        if (match := re.fullmatch(r"fold-([0-9]+)", path.stem))
    }
    if not paths:
        raise FormatError("No fold-K.spacy files are here. Run: weasel run corpus", corpus)
    vocab = blank_pipeline().vocab
    return {fold: _read_docs(paths[fold], vocab) for fold in sorted(paths)}


def select_folds(folds: Folds, numbers: Iterable[int], corpus: Path) -> Folds:
    """The folds with those numbers, or all of them if there are no numbers."""
    wanted = sorted(set(numbers)) or list(folds)
    if missing := [fold for fold in wanted if fold not in folds]:
        raise FormatError(f"The corpus has no fold {missing[0]}.", corpus)
    return {fold: folds[fold] for fold in wanted}


def other_folds(folds: Folds, held_out: int) -> list[Doc]:
    return [doc for fold, docs in folds.items() if fold != held_out for doc in docs]


def read_predictions(
    folder: Path, folds: Folds, setting: str
) -> Iterator[tuple[Path, int, list[Doc]]]:
    """The file, number and Docs of each of the folds that the system has in this setting."""
    for fold, gold in folds.items():
        path = predictions_path(folder, fold, setting)
        if path.exists():
            docs = _read_docs(path, Vocab())
            if len(docs) != len(gold):
                raise FormatError(f"It has {len(docs)} documents; the fold has {len(gold)}.", path)
            yield path, fold, docs


def read_notes(folder: Path) -> SystemNotes:
    path = folder / "system.json"
    if not path.exists():
        return SystemNotes()
    expected = 'Expected {"told_convention": true or false, "description": "optional text"}.'
    try:
        notes = SystemNotes(**json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise FormatError(expected, path) from error
    if not (isinstance(notes.told_convention, bool | None) and isinstance(notes.description, str)):
        raise FormatError(expected, path)
    return notes


def write_notes(folder: Path, *, told_convention: bool, description: str = "") -> None:
    folder.mkdir(parents=True, exist_ok=True)
    notes = SystemNotes(told_convention, description)._asdict()
    with safe_write(folder / "system.json") as file:
        file.write(f"{json.dumps(notes)}\n".encode())


def _read_docs(path: Path, vocab: Vocab) -> list[Doc]:
    try:
        return list(DocBin().from_disk(path).get_docs(vocab))
    except ValueError as error:
        raise FormatError("This is not a whole DocBin file.", path) from error
