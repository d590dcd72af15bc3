"""Score defined terms and cross-references on passages in which all of them are labelled."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc

from spacy_legalcore import FormatError
from spacy_legalcore.facts.term_uses import term_key

from .facts import Count, print_scores


def read_passages(path: Path, folder: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each labelled passage, with the text of its whole contract."""
    files = {file.name: file for file in folder.rglob("*.txt")}
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        fields = json.loads(line)
        if fields["file"] not in files:
            raise FormatError(f"{fields['file']} is not under {folder}.", path, number)
        text = files[fields["file"]].read_text(encoding="utf-8")
        if hashlib.sha256(text.encode()).hexdigest() != fields["sha256"]:
            raise FormatError(f"{fields['file']} is not the text that was labelled.", path, number)
        yield text, fields


def count_passage(doc: Doc, labels: dict[str, Any]) -> dict[str, Count]:
    return {"definitions": _count_terms(doc, labels), "references": _count_references(doc, labels)}


def _count_terms(doc: Doc, labels: dict[str, Any]) -> Count:
    """A term is listed once, so a labelled one also counts if it is listed from another place."""
    start, end = labels["passage"]
    text = doc.text
    given = {term_key(text[first:last]) for first, last in labels["terms"]}
    found = {
        key
        for term, *_ in doc._.definitions
        if (key := term_key(term.text)) in given or start <= term.start_char < end
    }
    return Count(len(found & given), len(found), len(given))


def _count_references(doc: Doc, labels: dict[str, Any]) -> Count:
    """A reference needs the right status and exactly the right sections."""
    start, end = labels["passage"]
    found = [
        reference for reference in doc._.references if start <= reference.span.start_char < end
    ]
    right = sum(
        any(
            span.start_char < label["end"] <= span.end_char
            and (status, [section.label_ for section in sections])
            == (label["status"], label["sections"])
            for label in labels["references"]
        )
        for span, sections, status in found
    )
    return Count(right, len(found), len(labels["references"]))


def fact_passages(labels: Path, folder: Path, model: str = "en_legalcore") -> None:
    """Score the defined terms and references of the passages in LABELS."""
    nlp = spacy.load(model)
    print_scores([count_passage(nlp(text), own) for text, own in read_passages(labels, folder)])
