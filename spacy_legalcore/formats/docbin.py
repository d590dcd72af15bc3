"""spaCy's DocBin, with the span groups that the annotations package describes."""

from pathlib import Path

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..annotations.duties import TRIGGERS, get_duties
from ..annotations.events import EVENTS, EventIndex
from ..errors import AnnotationError, FormatError
from .standoff import get_name, set_name


def read(path: Path, vocab: Vocab) -> list[Doc]:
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
