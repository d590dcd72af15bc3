"""Annotated documents in inline marks, brat, CoNLL-2012, MAVEN-ERE, offsets and DocBin."""

import warnings
from collections.abc import Collection, Iterable
from os import PathLike
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import LegalCoreError
from ..tokenizer import blank_pipeline
from .files import Format
from .ledger import Ledger
from .reading import read_source
from .writing import write_target

__all__ = ["read_docs", "write_docs"]


def read_docs(
    path: str | PathLike[str],
    format: str | None = None,
    nlp: Language | None = None,
    *,
    types: Collection[str] = (),
    drop_unsupported: bool = False,
) -> list[Doc]:
    """Read a file or a folder into Docs with mentions, links and duties. Warns of what is lost.

    format (Optional[str]): inline, brat, conll, maven, offsets or spacy. By default, by extension.
    nlp (Optional[Language]): Gives the vocabulary and the tokenizer. No component is run.
    types (Collection[str]): For brat and maven, the types of annotation to keep. By default, all.
    drop_unsupported (bool): Whether to drop overlapping and discontinuous mentions, or raise.
    """
    ledger = Ledger(drop_unsupported, [types] if isinstance(types, str) else types)
    known = None if format is None else _to_format(format)
    docs = read_source(Path(path), known, nlp or blank_pipeline(), ledger)
    _warn(ledger, path)
    return docs


def write_docs(
    docs: Doc | Iterable[Doc], path: str | PathLike[str], format: str, *, overwrite: bool = False
) -> None:
    """Write a folder (inline, brat) or a file. Warns of all that the format cannot hold."""
    ledger = Ledger()
    docs = [docs] if isinstance(docs, Doc) else list(docs)
    write_target(docs, Path(path), _to_format(format), ledger, overwrite=overwrite)
    _warn(ledger, path)


def _to_format(name: str) -> Format:
    if name not in list(Format):
        raise LegalCoreError(f"{name!r} is not a format. Choose from {', '.join(Format)}.")
    return Format(name)


def _warn(ledger: Ledger, path: str | PathLike[str]) -> None:
    if ledger.counts:
        warnings.warn(f"{path}: {'; '.join(ledger.lines())}", stacklevel=3)
