"""The `event_duties` component."""

from collections.abc import Callable, Iterable
from pathlib import Path

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from thinc.api import Model

from ..annotations.events import EVENTS
from ..errors import AnnotationError
from .duty_reader import TrainedDuties
from .mention_duties import annotate_mentions


@Language.factory(
    "event_duties",
    requires=["doc.spans"],
    assigns=["doc.spans", "doc._.duties", "span._.modality", "span._.party", "span._.deadline"],
    default_config={
        "model": None,
        "threshold": 0.5,
        "scorer": {"@scorers": "spacy-legalcore.DutyScorer.v1"},
    },
    # A config that wants duties to choose the checkpoint gives them a weight.
    default_score_weights={"duties_f": 0.0},
)
def make_event_duties(
    nlp: Language, name: str, model: Model | None, threshold: float, scorer: Callable | None
) -> Pipe:
    """model (Optional[Model]): Reads `doc._.duties`. Without one, only mentions are annotated.

    threshold (float): The probability from which a word triggers a duty.
    """
    if model is None:
        return EventDuties(name)
    return TrainedDuties(nlp.vocab, model, name, threshold=threshold, scorer=scorer)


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
        annotate_mentions(doc)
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
