"""The `event_duties` component."""

import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from thinc.api import Model

from ..annotations.duties import NO_DUTY_HEAD
from .duty_reader import TrainedDuties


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
    """model (Optional[Model]): Reads `doc._.duties`. Pipelines saved by 0.1.0 have none.

    threshold (float): The probability from which a word triggers a duty.
    """
    if model is None:
        return NoDutyHead(name)
    return TrainedDuties(nlp.vocab, model, name, threshold=threshold, scorer=scorer)


class NoDutyHead(Pipe):
    """Stands in a saved pipeline that has no duty head, and says so."""

    def __init__(self, name: str = "event_duties") -> None:
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        warnings.warn(f"{NO_DUTY_HEAD}. Use en_legalcore for duties.", stacklevel=1)
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return b""

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "NoDutyHead":
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        pass

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "NoDutyHead":
        return self
