"""The `event_duties` component."""

from collections.abc import Iterable
from pathlib import Path

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..annotations import EVENTS, SECTION_TITLES
from ..duties.reader import find_duties
from ..duty_annotations import set_duties
from ..errors import AnnotationError


@Language.factory(
    "event_duties",
    requires=["doc.spans"],
    assigns=["doc.spans", "span._.modality", "span._.party", "span._.deadline"],
)
def make_event_duties(nlp: Language, name: str) -> "EventDuties":
    return EventDuties(name)


class EventDuties(Pipe):
    """Set the modality, party and deadline of each mention in `doc.spans["events"]`."""

    def __init__(self, name: str = "event_duties") -> None:
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        if EVENTS not in doc.spans:
            raise AnnotationError(
                f'{self.name} needs doc.spans["{EVENTS}"]. Put it after event_tagger, or set the '
                "mentions with set_events."
            )
        mentions, headings = doc.spans[EVENTS], doc.spans.get(SECTION_TITLES, ())
        set_duties(doc, find_duties(doc, mentions, headings) if mentions else ())
        return doc

    # The rules have no state: everything there is to save is in the pipeline's config.
    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return b""

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "EventDuties":
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        pass

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "EventDuties":
        return self
