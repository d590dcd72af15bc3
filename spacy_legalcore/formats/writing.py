"""Docs, to a file or a folder in any format."""

from pathlib import Path

from spacy.tokens import Doc, DocBin

from ..annotations.duties import GROUP_KEYS, TRIGGERS
from ..annotations.events import EVENTS, LINKS
from ..annotations.sections import SECTION_TITLES, SECTIONS
from ..annotations.stored_readings import STORED_READINGS
from ..errors import AnnotationError, FormatError
from . import brat, conll, inline, maven, offsets
from .files import Format, file_stems, write_files
from .ledger import Ledger
from .standoff import SOURCE, Standoff, get_name, trim

# Sections are no loss: contract_sections finds them again in the text.
_KEPT_GROUPS = (EVENTS, LINKS, SOURCE, SECTIONS, SECTION_TITLES)
WITH_DUTIES = (Format.BRAT, Format.OFFSETS, Format.SPACY)
_FILE_WRITERS = {
    Format.CONLL: conll.render,
    Format.MAVEN: maven.render,
    Format.OFFSETS: offsets.render,
}
_TOKEN_ANNOTATIONS = ("TAG", "POS", "MORPH", "LEMMA", "DEP", "ENT_IOB")


def write_target(
    docs: list[Doc], target: Path, format: Format, ledger: Ledger, *, overwrite: bool = False
) -> None:
    """Nothing is written unless all of it can be."""
    is_folder = format in (Format.INLINE, Format.BRAT)
    if target.exists() and target.is_dir() != is_folder:
        kinds = "a folder and this is a file" if is_folder else "one file and this is a folder"
        raise FormatError(f"The {format} format is written as {kinds}.", target)
    for number, doc in enumerate(docs, 1):
        if EVENTS not in doc.spans and TRIGGERS not in doc.spans:
            raise AnnotationError(
                f'Document {number} has no doc.spans["{EVENTS}"] or ["{TRIGGERS}"].'
            )
        if EVENTS not in doc.spans and format not in WITH_DUTIES:
            raise AnnotationError(
                f"Document {number} has only duties, which {format} cannot hold. "
                f"Choose from {', '.join(WITH_DUTIES)}."
            )
    if format == Format.SPACY:
        stored = DocBin(docs=docs, store_user_data=any(doc.user_data for doc in docs))
        write_files({target: stored.to_bytes()}, overwrite=overwrite)
        return
    names = [get_name(doc) or f"document-{number}" for number, doc in enumerate(docs, 1)]
    stems = file_stems(names)
    if is_folder or len(set(names)) < len(names):
        ledger.count("documents renamed", sum(a != b for a, b in zip(names, stems, strict=True)))
        names = stems
    standoffs = [_to_standoff(doc, name, ledger) for doc, name in zip(docs, names, strict=True)]
    for standoff in standoffs:
        _check_duties(standoff, format, ledger)
    if is_folder:
        render_files = brat.render if format == Format.BRAT else inline.render
        files = {
            target / f"{standoff.name}{suffix}": text
            for standoff in standoffs
            for suffix, text in render_files(standoff, ledger).items()
        }
        configuration = target / "annotation.conf"
        if format == Format.BRAT and not configuration.exists():
            files[configuration] = brat.render_configuration(standoffs)
    else:
        render = _FILE_WRITERS[format]
        files = {target: "".join(render(standoff, ledger) for standoff in standoffs)}
    write_files({path: text.encode() for path, text in files.items()}, overwrite=overwrite)


def _check_duties(standoff: Standoff, format: Format, ledger: Ledger) -> None:
    duties = standoff.duties or []
    if format not in WITH_DUTIES:
        ledger.count(f"duties left out, which {format} cannot hold", len(duties))
        return
    for duty in duties:
        is_blank = any(start == end for start, end in duty.spans)
        blank = f"A part of the duty at character {duty.trigger[0]} is blank."
        if fault := blank if is_blank else duty.fault():
            raise AnnotationError(f"In {standoff.name!r}: {fault}")


def _to_standoff(doc: Doc, name: str, ledger: Ledger) -> Standoff:
    standoff = Standoff.from_doc(doc, name)
    for i, mention in enumerate(standoff.mentions):
        start, end = trim(standoff.text, mention.start, mention.end)
        if start == end:
            raise AnnotationError(
                f"In {name!r}, the mention at character {mention.start} is blank."
            )
        standoff.mentions[i] = mention._replace(start=start, end=end)
    scored = (span.kb_id != 0 for key in (EVENTS, LINKS) for span in doc.spans.get(key, ()))
    ledger.count("scores left out", sum(scored))
    for key, group in doc.spans.items():
        if key == STORED_READINGS.key:
            ledger.count("mentions whose modality, party and deadline are left out", len(group))
        elif key not in (*_KEPT_GROUPS, *GROUP_KEYS, *STORED_READINGS.keys):
            ledger.count(f"spans of the group {key!r} left out", len(group))
    for category, value in doc.cats.items():
        ledger.count(f"document categories {category!r} left out", bool(value))
    ledger.count(
        "documents whose tags, parses, entities or user data are left out",
        bool(doc.user_data) or (len(doc) > 0 and any(map(doc.has_annotation, _TOKEN_ANNOTATIONS))),
    )
    return standoff
