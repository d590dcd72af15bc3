"""The modality, party and deadline of each event mention."""

from spacy.tokens import Doc

from ..annotations import EVENTS, SECTION_TITLES
from ..duties.reader import find_duties
from ..duty_annotations import set_duties


def annotate_mentions(doc: Doc) -> None:
    mentions, headings = doc.spans[EVENTS], doc.spans.get(SECTION_TITLES, ())
    set_duties(doc, find_duties(doc, mentions, headings) if mentions else ())
