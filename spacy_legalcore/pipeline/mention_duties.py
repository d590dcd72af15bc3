"""The modality, party and deadline of each event mention."""

from spacy.tokens import Doc

from ..annotations.duties import Duty
from ..annotations.events import EVENTS
from ..annotations.mention_readings import set_readings
from ..annotations.sections import SECTION_TITLES


def annotate_mentions(doc: Doc, duties: list[Duty] | None = None) -> None:
    # Every Language() imports this module, and the grammar compiles many patterns.
    from ..duties.reader import find_duties

    mentions, headings = doc.spans[EVENTS], doc.spans.get(SECTION_TITLES, ())
    set_readings(doc, find_duties(doc, mentions, headings, duties) if mentions else ())
