"""A folder of whole contracts, and which of them a held-out run must leave alone."""

import hashlib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc
from tqdm import tqdm

from ..batch.sources import find_contracts
from ..errors import LegalCoreError
from ..models.fingerprints import phrases
from ..models.windows import cut_parts
from ..models.words import Words
from ..pipeline import sections  # noqa: F401  (registers contract_sections)
from ..readers import read_contract
from ..scoring.folders import Folds
from ..tokenizer import blank_pipeline

TRAIN, DEV, TEST = "train", "dev", "test"
# About as long as the gold documents.
_EXCERPT_WORDS = 3400
# A contract that holds this share of a gold document's phrases is that contract, or its twin.
_COPY_SHARE = 0.5


class Origin(NamedTuple):
    """split: A tenth of the contracts are for testing, and a tenth for development.

    folds: Those with a gold document that this contract copies.
    """

    split: str
    folds: frozenset[int]

    def may_teach(self, unseen_folds: Collection[int]) -> bool:
        """A run that holds out folds also holds out the development and test contracts."""
        return not unseen_folds or (self.split == TRAIN and self.folds.isdisjoint(unseen_folds))


class Excerpt(NamedTuple):
    words: Words
    origin: Origin


def split_of(name: str) -> str:
    """By the filer, which starts the file's name, so that related contracts stay together."""
    filer = "".join(filter(str.isalnum, name.partition("_")[0])).lower()
    return {0: TEST, 1: DEV}.get(int(hashlib.sha256(filer.encode()).hexdigest(), 16) % 10, TRAIN)


def list_contracts(folder: Path) -> list[Path]:
    sources = find_contracts([folder])
    if sources.errors:
        raise LegalCoreError(sources.errors[0])
    return sources.contracts


def read_contracts(paths: list[Path], gold: Folds) -> Iterator[tuple[Path, Doc, Origin]]:
    nlp = blank_pipeline()
    nlp.max_length = 5_000_000
    nlp.add_pipe("contract_sections")
    known = [(fold, phrases(Words(doc))) for fold, docs in gold.items() for doc in docs]
    for path in tqdm(paths, "Reading contracts", mininterval=2):
        doc = nlp(read_contract(path).to_doc(nlp))
        own = phrases(Words(doc))
        folds = (fold for fold, some in known if len(some & own) > _COPY_SHARE * len(some))
        yield path, doc, Origin(split_of(path.name), frozenset(folds))


def read_excerpts(paths: list[Path], gold: Folds) -> list[Excerpt]:
    """All of each contract, in parts for teachers to label."""
    return [
        Excerpt(words.excerpt(*cut), origin)
        for _, doc, origin in read_contracts(paths, gold)
        for words in [Words(doc)]
        for cut in cut_parts(words, _EXCERPT_WORDS)
    ]
