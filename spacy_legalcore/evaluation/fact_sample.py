"""Score defined terms and cross-references on passages in which all of them are labelled."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import FormatError
from .fact_scores import Answers, Count


def read_passages(path: Path, folder: Path) -> Iterator[Answers]:
    """Each labelled passage, with the text of its whole contract."""
    files = {file.name: file for file in folder.rglob("*.txt")}
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        fields = json.loads(line)
        if fields["file"] not in files:
            raise FormatError(f"{fields['file']} is not under {folder}.", path, number)
        text = files[fields["file"]].read_text(encoding="utf-8")
        if hashlib.sha256(text.encode()).hexdigest() != fields["sha256"]:
            raise FormatError(f"{fields['file']} is not the text that was labelled.", path, number)
        yield Answers(text, fields)


def count_passage(doc: Doc, labels: dict[str, Any]) -> dict[str, Count]:
    """A term is right if its words are. A reference also needs the right status and sections."""
    start, end = labels["passage"]
    terms = [found.term for found in doc._.definitions if start <= found.term.start_char < end]
    right = sum(any(_has_words(term, *label) for label in labels["terms"]) for term in terms)
    references = [found for found in doc._.references if start <= found.span.start_char < end]
    right_references = sum(
        any(
            found.span.start_char < label["end"] <= found.span.end_char
            and label["status"] == found.status
            and label["sections"] == [section.label_ for section in found.sections]
            for label in labels["references"]
        )
        for found in references
    )
    return {
        "definitions": Count(right, len(terms), len(labels["terms"])),
        "references": Count(right_references, len(references), len(labels["references"])),
    }


def _has_words(span: Span, start: int, end: int) -> bool:
    """Whether a span is those characters, give or take a full stop in its last token."""
    return span.start_char == start and span.end_char - end in (0, 1)
