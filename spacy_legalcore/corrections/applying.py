"""A reviewer's corrections, applied to a Doc or read as training data."""

from collections.abc import Iterable
from os import PathLike

import numpy
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations.duties import LISTS, Duty, get_duties, set_duties
from ..annotations.events import (
    EVENTS,
    LINKS,
    EventIndex,
    Link,
    get_mentions,
    set_events,
    set_links,
)
from ..annotations.reviews import REVIEWS, UNREVIEWED
from ..errors import AnnotationError
from .facts import correct_facts
from .file import Range, ReviewedContract, StoredDuty, checksum, read_corrections


def apply_corrections(doc: Doc, corrections: dict[str, ReviewedContract]) -> bool:
    """Change a processed Doc as its reviewer did. What was not reviewed stays as the pipeline
    read it, so corrections also hold for a later model.

    corrections (Dict[str, ReviewedContract]): What `read_corrections` returns.
    RETURNS (bool): Whether any of the corrections are for this Doc's text.
    """
    contract = corrections.get(checksum(doc.text))
    if contract is None:
        return False
    _remove_links(doc, contract)
    _correct_duties(doc, contract)
    correct_facts(doc, contract)
    return True


def read_corrected_docs(path: str | PathLike[str], nlp: Language) -> list[Doc]:
    """One Doc for each contract of a corrections file, with its duties, events and links as the
    reviewer left them. Only the tokenizer of `nlp` is run."""
    docs = []
    for contract in read_corrections(path).values():
        doc = nlp.make_doc(contract.text)
        events = sorted(set(contract.events))
        set_events(doc, [_to_span(doc, event) for event in events])
        position = {event: i for i, event in enumerate(events)}
        kept = (link for link in contract.links if not link.removed)
        links = [Link(position[link.antecedent], position[link.mention]) for link in kept]
        set_links(doc, get_mentions(doc), links)
        left = (duty for duty in contract.duties if duty.status != "dismissed")
        _store(doc, [(_to_duty(doc, duty), duty.status) for duty in left])
        docs.append(doc)
    return docs


def _correct_duties(doc: Doc, contract: ReviewedContract) -> None:
    reviewed = [duty for duty in contract.duties if duty.status != UNREVIEWED]
    triggers = [version.trigger for d in reviewed for version in (d, d.original) if version]
    claimed = numpy.zeros(len(contract.text), dtype=bool)
    for start, end in triggers:
        claimed[start:end] = True
    duties = [
        (duty, UNREVIEWED)
        for duty in get_duties(doc)
        if not claimed[duty.trigger.start_char : duty.trigger.end_char].any()
    ]
    # An unreviewed duty that shares its trigger with a reviewed one must not go with it.
    duties += [
        (_to_duty(doc, duty), duty.status)
        for duty in contract.duties
        if duty.status != "dismissed" and claimed[slice(*duty.trigger)].any()
    ]
    _store(doc, duties)


def _remove_links(doc: Doc, contract: ReviewedContract) -> None:
    if EVENTS not in doc.spans or LINKS not in doc.spans:
        return
    index = EventIndex(doc)
    links = dict(index.links)
    for link in contract.links:
        if link.removed:
            a, b = (index.touching(_to_span(doc, end)) for end in (link.antecedent, link.mention))
            # However the two are joined now, the way leads through the later one's own link.
            if a is not None and b is not None and index.cluster_of[a] is index.cluster_of[b]:
                links.pop(b, None)
    set_links(doc, get_mentions(doc), links.values())


def _store(doc: Doc, duties: Iterable[tuple[Duty, str]]) -> None:
    ordered = sorted(duties, key=lambda pair: pair[0].trigger.start)
    set_duties(doc, [duty for duty, _ in ordered])
    doc.spans[REVIEWS] = [
        Span(doc, duty.trigger.start, duty.trigger.end, status) for duty, status in ordered
    ]


def _to_duty(doc: Doc, duty: StoredDuty) -> Duty:
    return Duty(
        duty.modality,
        duty.topic,
        _to_span(doc, duty.trigger),
        _to_span(doc, duty.action),
        None if duty.party is None else _to_span(doc, duty.party),
        score=duty.score,
        **{name: [_to_span(doc, part) for part in getattr(duty, name)] for name in LISTS},
    )


def _to_span(doc: Doc, offsets: Range) -> Span:
    span = doc.char_span(*offsets, alignment_mode="expand")
    if not span:
        raise AnnotationError("Characters {}-{} of a correction hold no word.".format(*offsets))
    return span
