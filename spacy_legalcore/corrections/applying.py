"""A reviewer's corrections, applied to a Doc or read as training data."""

import warnings
from collections.abc import Iterable
from os import PathLike

import numpy
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations.conventions import UNREAD
from ..annotations.duties import Duty, get_duties, set_duties
from ..annotations.events import EVENTS, LINKS, EventIndex, get_mentions, set_links
from ..annotations.reviews import REVIEWS, UNREVIEWED
from ..errors import AnnotationError
from ..formats.standoff import convert_spans
from .aligning import find_corrections
from .causes import correct_causes
from .facts import correct_facts
from .file import Range, ReviewedContract, StoredDuty, read_corrections


def apply_corrections(
    doc: Doc, corrections: dict[str, ReviewedContract], *, source: str | None = None
) -> bool:
    """Change a processed Doc as its reviewer did. What was not reviewed stays as the pipeline
    read it, so corrections also hold for a later model. If the text has changed, they are aligned
    to it, and a warning names each decision that has no place.

    corrections (Dict[str, ReviewedContract]): What `read_corrections` returns.
    source (Optional[str]): The contract's path, by which it is known after larger changes.
    RETURNS (bool): Whether any of the corrections are for this contract.
    """
    found = find_corrections(doc.text, corrections, source)
    if found is None:
        return False
    for message in found.warnings:
        warnings.warn(message, stacklevel=2)
    apply_decisions(doc, found.contract)
    return True


def apply_decisions(doc: Doc, contract: ReviewedContract) -> None:
    _remove_links(doc, contract)
    _correct_duties(doc, contract)
    correct_causes(doc, contract)
    correct_facts(doc, contract)


def read_corrected_docs(path: str | PathLike[str], nlp: Language) -> list[Doc]:
    """One Doc for each contract of a corrections file, with only what its reviewer decided.

    Its duties are the confirmed, edited and added ones. All but the triggers that were decided on
    is marked as unread, so a dismissed trigger is the only word that is known to be no duty.
    Events and links are the model's own, and are left out. Only the tokenizer of `nlp` is run.
    """
    docs = []
    for contract in read_corrections(path).values():
        doc = nlp.make_doc(contract.text)
        kept = (duty for duty in contract.duties if duty.status not in (UNREVIEWED, "dismissed"))
        _store(doc, [(_to_duty(doc, duty), duty.status) for duty in kept])
        unread = numpy.ones(len(doc), dtype=bool)
        # Where a decided and an undecided duty share a trigger, the word is still in doubt.
        for duty in sorted(contract.duties, key=lambda duty: duty.status == UNREVIEWED):
            for version in filter(None, (duty, duty.original)):
                trigger = _to_span(doc, version.trigger)
                unread[trigger.start : trigger.end] = duty.status == UNREVIEWED
        edges = numpy.flatnonzero(numpy.diff(unread, prepend=False, append=False))
        doc.spans[UNREAD] = [doc[start:end] for start, end in edges.reshape(-1, 2).tolist()]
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
    # An alternative is named by its trigger, which an edit may have moved.
    moved = {d.original.trigger: _to_span(doc, d.trigger) for d in reviewed if d.original}
    for own, _ in duties:
        own.alternatives = [moved.get((s.start_char, s.end_char), s) for s in own.alternatives]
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
    return Duty(**convert_spans(duty, lambda offsets: _to_span(doc, offsets)))


def _to_span(doc: Doc, offsets: Range) -> Span:
    span = doc.char_span(*offsets, alignment_mode="expand")
    if not span:
        raise AnnotationError("Characters {}-{} of a correction hold no word.".format(*offsets))
    return span
