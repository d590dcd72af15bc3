"""The whole contracts that labels refer to, each in the split that it belongs to."""

import hashlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

import numpy
from numpy.lib.stride_tricks import sliding_window_view
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from tqdm import tqdm

from spacy_legalcore.batch.sources import find_contracts
from spacy_legalcore.errors import LegalCoreError
from spacy_legalcore.models.lexicon import SYMBOL
from spacy_legalcore.models.words import Words
from spacy_legalcore.pipeline import sections  # noqa: F401  (registers contract_sections)
from spacy_legalcore.readers import read_contract
from spacy_legalcore.tokenizer import blank_pipeline
from spacy_legalcore.training.vectors import CONTRACT, FIRST_TOKEN

TRAIN, DEV, TEST = SPLITS = ("train", "dev", "test")
# A contract that holds this share of a gold document's phrases is that contract, or its twin.
_COPY_SHARE = 0.5
_PHRASE_WORDS = 8


def filer_of(name: str) -> str:
    return "".join(filter(str.isalnum, name.partition("_")[0])).lower()


def split_of(name: str) -> str:
    """By the filer, which starts the file's name, so that related contracts stay together."""
    digest = hashlib.sha256(filer_of(name).encode()).hexdigest()
    return {0: TEST, 1: DEV}.get(int(digest, 16) % 10, TRAIN)


def list_contracts(folder: Path) -> list[Path]:
    sources = find_contracts([folder])
    if sources.errors:
        raise LegalCoreError(sources.errors[0])
    return sources.contracts


def phrases(words: Words) -> set[int]:
    """A hash of each run of eight words."""
    lower = words.column("lower")[words.column("case") != SYMBOL]
    if len(lower) < _PHRASE_WORDS:
        return set()
    hashes = sliding_window_view(lower, _PHRASE_WORDS) @ 31 ** numpy.arange(_PHRASE_WORDS)
    return set(hashes.tolist())


def read_contracts(
    paths: Sequence[Path], gold: Mapping[str, Sequence[Doc]], kept: Collection[str]
) -> Iterator[tuple[str, Doc]]:
    """Each contract with its split. One that could tie two splits together is left out.

    gold: The gold documents of each split. A contract that copies one goes with it.
    kept: The names or paths of further test contracts.
    """
    nlp = blank_pipeline()
    nlp.max_length = 5_000_000
    nlp.add_pipe("contract_sections")
    known = [(split, phrases(Words(doc))) for split, docs in gold.items() for doc in docs]
    kept = {Path(name).name for name in kept}
    kept_filers = {*map(filer_of, kept)}
    for path in tqdm(paths, "Reading contracts", mininterval=2):
        doc = nlp(read_contract(path).to_doc(nlp))
        doc.user_data = {CONTRACT: path.name, FIRST_TOKEN: 0}
        own = phrases(Words(doc))
        copied = {split for split, some in known if len(some & own) > _COPY_SHARE * len(some)}
        split = TEST if filer_of(path.name) in kept_filers else split_of(path.name)
        split = max(split, *copied, TRAIN, key=SPLITS.index)
        if path.name in kept or copied <= {split}:
            yield split, doc


def docs_path(corpus: Path, kind: str, split: str) -> Path:
    return corpus / kind / f"{split}.spacy"


def read_docs(path: Path, vocab: Vocab | None = None) -> Iterator[Doc]:
    """Nothing if the file is missing: most labels need contracts, which are optional."""
    if path.exists():
        vocab = blank_pipeline().vocab if vocab is None else vocab
        yield from DocBin(store_user_data=True).from_disk(path).get_docs(vocab)
