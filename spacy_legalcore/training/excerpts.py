"""Unlabelled contracts, cut into excerpts about as long as the gold documents."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy
from numpy.lib.stride_tricks import sliding_window_view
from spacy.tokens import Doc
from tqdm import tqdm

from ..batch.sources import find_contracts
from ..errors import FormatError, LegalCoreError
from ..models.windows import cut_parts
from ..models.words import Ints, Words
from ..readers import read_contract
from ..tokenizer import blank_pipeline

logger = logging.getLogger("spacy")

_MAX_WORDS = 3400
_PHRASE_WORDS = 8
# A contract that holds this share of a gold document's phrases is that contract, or its twin.
_COPY_SHARE = 0.5


def read_excerpts(folder: Path, gold: Sequence[Doc]) -> list[Words]:
    """Every contract in the folder, except copies of gold documents, which would leak."""
    nlp = blank_pipeline()
    sections = nlp.add_pipe("contract_sections")
    gold_phrases = [_phrases(Words(doc)) for doc in gold]
    excerpts: list[Words] = []
    sources = find_contracts([folder])
    if sources.errors:
        raise LegalCoreError(sources.errors[0])
    for path in tqdm(sources.contracts, "Reading contracts", mininterval=2):
        words = Words(sections(read_contract(path).to_doc(nlp)))
        phrases = _phrases(words)
        if any(len(known & phrases) > _COPY_SHARE * len(known) for known in gold_phrases):
            logger.warning("%s is left out, because the corpus has a copy of it.", path)
        else:
            excerpts += [words.excerpt(*cut) for cut in cut_parts(words, _MAX_WORDS)]
    if not excerpts:
        raise FormatError("There are no unlabelled contracts here for teachers to label.", folder)
    return excerpts


def _phrases(words: Words) -> set[int]:
    lower: Ints = words.column("lower")
    if len(lower) < _PHRASE_WORDS:
        return set()
    return set(
        (sliding_window_view(lower, _PHRASE_WORDS) @ 31 ** numpy.arange(_PHRASE_WORDS)).tolist()
    )
