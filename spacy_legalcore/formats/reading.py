"""A file or a folder in any format, to Docs."""

from collections import Counter
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..annotations.duties import GROUP_KEYS, TRIGGERS, get_duties
from ..annotations.events import EVENTS, LINKS, EventIndex
from ..annotations.span_rows import read_rows
from ..errors import AnnotationError, FormatError, LegalCoreError
from . import brat, conll, inline, maven, offsets
from .files import Format, list_files, read_text
from .ledger import Ledger
from .repair import repair_characters, repair_spacing
from .standoff import Standoff, get_name, set_name

# In the order of guessing: a brat folder has .txt files too, and corpus/ a .jsonl file.
_ENDINGS = {
    Format.BRAT: ".ann",
    Format.SPACY: ".spacy",
    Format.CONLL: "conll",
    Format.MAVEN: ".jsonl",
    Format.OFFSETS: ".jsonl",
    Format.INLINE: ".txt",
}
_READERS = {
    Format.INLINE: inline.read,
    Format.BRAT: brat.read,
    Format.CONLL: conll.read,
    Format.MAVEN: maven.read,
    Format.OFFSETS: offsets.read,
}


def read_source(
    source: Path, format: Format | None, nlp: Language, ledger: Ledger, *, repair: bool = False
) -> list[Doc]:
    """repair (bool): Whether to undo the spacing and garbled characters of LegalCore's files."""
    paths = list_files(source)
    format = format or _guess_format(source, paths)
    if repair and format != Format.INLINE:
        raise LegalCoreError("--repair is for the inline format only.")
    if ledger.types and format not in (Format.BRAT, Format.MAVEN):
        raise LegalCoreError("--type is for the brat and maven formats only.")
    if source.is_dir():
        paths = _select(source, paths, format, ledger)
    if format == Format.BRAT and not ledger.types:
        ledger.types = brat.trigger_types(paths)
    if format == Format.SPACY:
        docs = _without_copies([_read_docbin(path, nlp.vocab) for path in paths], ledger)
    else:
        standoffs = []
        for path in paths:
            read = [read_repaired(path, ledger)] if repair else _READERS[format](path, ledger)
            for standoff in read:
                if format in (Format.INLINE, Format.BRAT) and source.is_dir():
                    standoff.name = path.relative_to(source).with_suffix("").as_posix()
                standoff.mentions = ledger.separate(standoff.mentions, standoff.text, path)
                standoffs.append(standoff)
        if format == Format.BRAT:
            brat.settle_empty_documents(standoffs)
        docs = [standoff.to_doc(nlp) for standoff in standoffs]
    if not docs:
        raise FormatError("There are no documents in it.", source)
    groups = [doc.spans[EVENTS] for doc in docs if EVENTS in doc.spans]
    ledger.count("documents without a mention", sum(not group for group in groups))
    labels = Counter(span.label_ for group in groups for span in group)
    if format == Format.BRAT and not ledger.types and len(labels) > 1:
        for label, number in labels.most_common():
            ledger.count(f"annotations of type {label!r} read as events (see --type)", number)
    return docs


def read_repaired(path: Path, ledger: Ledger) -> Standoff:
    """One of LegalCore's files, with its characters and spacing repaired."""
    return repair_spacing(inline.parse(repair_characters(read_text(path)), path, ledger))


def _has_format(path: Path, format: Format) -> bool:
    return path.name.lower().endswith(_ENDINGS[format])


def _guess_format(source: Path, paths: list[Path]) -> Format:
    if source.suffix.lower() == ".txt" and source.with_suffix(".ann").is_file():
        return Format.BRAT
    for format in _ENDINGS:
        if first := next((path for path in paths if _has_format(path, format)), None):
            is_offsets = format == Format.MAVEN and offsets.recognises(first)
            return Format.OFFSETS if is_offsets else format
    raise FormatError("No file here has the extension of a known format. Give --from.", source)


def _select(source: Path, paths: list[Path], format: Format, ledger: Ledger) -> list[Path]:
    selected = [path for path in paths if _has_format(path, format)]
    if not selected:
        raise FormatError(f"It has no {format} files (*{_ENDINGS[format]}).", source)
    others = set(paths) - set(selected)
    if format == Format.BRAT:
        stems = {path.with_suffix("") for path in selected}
        others = {p for p in others if p.with_suffix("") not in stems and p.suffix != ".conf"}
    ledger.count(f"files skipped, as not {format} documents", len(others))
    return selected


def _read_docbin(path: Path, vocab: Vocab) -> list[Doc]:
    try:
        docs = list(DocBin().from_disk(path).get_docs(vocab))
    except (ValueError, KeyError, TypeError) as error:
        raise FormatError("This is not a whole DocBin file.", path) from error
    for number, doc in enumerate(docs, 1):
        if EVENTS not in doc.spans and TRIGGERS not in doc.spans:
            message = f'Document {number} has no doc.spans["{EVENTS}"] or ["{TRIGGERS}"].'
            raise FormatError(message, path)
        try:
            EventIndex(doc)
            get_duties(doc)
        except AnnotationError as error:
            raise FormatError(f"Document {number}: {error}", path) from error
        if get_name(doc) is None:
            set_name(doc, path.stem if len(docs) == 1 else f"{path.stem}-{number}")
    return docs


def _without_copies(files: list[list[Doc]], ledger: Ledger) -> list[Doc]:
    """corpus/ holds each document twice: in its fold, and in the train, dev or test file."""
    docs: list[Doc] = []
    seen: set[tuple[object, ...]] = set()
    for file in files:
        keys = [
            (get_name(d), d.text, *(tuple(read_rows(d, k)) for k in (EVENTS, LINKS, *GROUP_KEYS)))
            for d in file
        ]
        docs += [doc for doc, key in zip(file, keys, strict=True) if key not in seen]
        seen.update(keys)
    ledger.count("documents skipped, as copies from another file", sum(map(len, files)) - len(docs))
    return docs
