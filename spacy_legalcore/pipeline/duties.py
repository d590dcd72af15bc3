"""The `event_duties` component."""

from collections.abc import Callable

from spacy.language import Language
from thinc.api import Model

from ..models.architectures import build_duty_reader, build_encoder_listener
from .duty_reader import ABSENT, TrainedDuties
from .head import LISTENER


@Language.factory(
    "event_duties",
    requires=["doc.spans"],
    assigns=["doc.spans", "doc._.duties", "span._.modality", "span._.party", "span._.deadline"],
    default_config={
        "model": {"@architectures": "spacy-legalcore.DutyReader.v1", "tok2vec": LISTENER},
        "threshold": 0.5,
        "calibration": None,
        "scorer": {"@scorers": "spacy-legalcore.DutyScorer.v1"},
    },
    # A config that wants duties to choose the checkpoint gives them a weight.
    default_score_weights={"duties_f": 0.0},
)
def make_event_duties(
    nlp: Language,
    name: str,
    model: Model | None,
    threshold: float,
    calibration: list[float] | None,
    scorer: Callable | None,
) -> TrainedDuties:
    """threshold (float): The probability from which a word triggers a duty.

    calibration (Optional[list[float]]): Turns the model's odds into the probability that a whole
        row is right. It is fitted by `weasel run calibrate`.
    """
    head = model or build_duty_reader(build_encoder_listener())
    duties = TrainedDuties(
        nlp.vocab, head, name, threshold=threshold, calibration=calibration, scorer=scorer
    )
    # A stored config has no model if its pipeline was trained without duties.
    if model is None:
        duties.cfg[ABSENT] = True
    return duties
