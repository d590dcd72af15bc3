"""event_duties: fills `doc._.duties`."""

import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy
import torch
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Model

from ..annotations.amendments import is_deleted
from ..annotations.duties import NO_DUTY_HEAD, TRIGGERS, Duty, set_duties
from ..annotations.events import EVENTS
from ..clauses import complete_duties
from ..errors import LegalCoreError
from ..models.architectures import VECTORS, build_duty_reader, build_encoder_listener, get_module
from ..models.duties import READING_WEIGHTS, TRIGGER_WEIGHT
from ..models.duty_decoding import Range, Reading
from ..models.duty_prediction import predict_duties
from ..models.duty_scores import N_WEIGHTS, Evidence
from ..models.duty_targets import align_duties
from ..models.duty_topics import with_roots
from ..models.shims import to_tensor
from ..models.words import Words, shared_words
from ..table_duties import spread_over_tables
from .head import LISTENER, HeadPipe

ABSENT = "absent"


def distinct_readings(readings: list[tuple[float, Reading]]) -> list[tuple[float, Reading]]:
    """The surest reading of each action, in the order of their triggers."""

    def is_rival(one: Reading, other: Reading) -> bool:
        # Two verbs of one action are one duty, and a party's words have one sense.
        is_nested = one.trigger[0] in range(*other.action) or other.trigger[0] in range(*one.action)
        is_contrary = one.modality != other.modality and one.party == other.party
        return one.action == other.action or is_nested and is_contrary

    by_end: dict[int, list[tuple[float, Reading]]] = {}
    for score, reading in sorted(readings, key=lambda own: -own[0]):
        kept = by_end.setdefault(reading.action[1], [])
        if not any(is_rival(reading, other) for _, other in kept):
            kept.append((score, reading))
    return sorted((own for kept in by_end.values() for own in kept), key=lambda own: own[1].trigger)


class EventDuties(HeadPipe):
    """Reads whole duties.

    threshold (float): The probability from which a word triggers a duty.
    calibration (Optional[list[float]]): Turns the model's odds into the probability that a whole
        row is right. It is fitted by `weasel run calibrate`.
    """

    gold_key = TRIGGERS
    lost_gold = "parts of duties lie too far from their triggers, and cannot be learnt"

    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Model | None,
        threshold: float,
        calibration: list[float] | None,
        scorer: Callable | None,
    ) -> None:
        head = model or build_duty_reader(build_encoder_listener())
        super().__init__(nlp.vocab, head, name, threshold=threshold, scorer=scorer)
        if calibration is not None and len(calibration) != N_WEIGHTS:
            raise LegalCoreError(f"A calibration has {N_WEIGHTS} weights.")
        self.calibration = calibration
        # A stored config has no model if its pipeline was trained without duties.
        if model is None:
            self.cfg[ABSENT] = True

    def __call__(self, doc: Doc) -> Doc:
        if self.cfg.get(ABSENT):
            warnings.warn(f"{NO_DUTY_HEAD}. Use en_legalcore for duties.", stacklevel=1)
            return doc
        return super().__call__(doc)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "EventDuties":
        """A pipeline that was trained without duties has this component, but no folder for it."""
        if not Path(path).exists():
            self.cfg[ABSENT] = True
            return self
        return super().from_disk(path, exclude=exclude)

    def predict(self, docs: Iterable[Doc]) -> list[list[Duty] | None]:
        """None for a Doc with mentions that skipped the encoder, as a caller's own may."""
        return [
            None if VECTORS not in doc.user_data and EVENTS in doc.spans else self._read(doc)
            for doc in docs
        ]

    def set_annotations(self, docs: Iterable[Doc], predictions: list[list[Duty] | None]) -> None:
        for doc, duties in zip(docs, predictions, strict=True):
            if duties is not None:
                duties = [duty for duty in duties if not is_deleted(duty.trigger)]
                set_duties(doc, spread_over_tables(doc, complete_duties(doc, duties)))

    def _read(self, doc: Doc) -> list[Duty]:
        return [duty for duty, _ in self.weigh(doc)]

    def weigh(self, doc: Doc) -> list[tuple[Duty, Evidence]]:
        """Each duty, with what its score comes from."""
        words = shared_words(doc)

        def span(bounds: Range) -> Span:
            return doc[words.tokens[bounds[0]] : words.last_tokens[bounds[1] - 1] + 1]

        weighed = []
        for score, reading in distinct_readings(self._readings(doc, words)):
            modality, party, action = reading.certainties
            evidence = Evidence(score, modality, party, action, reading.party is not None)
            duty = Duty(
                reading.modality,
                reading.topic,
                span(reading.trigger),
                span(reading.action),
                reading.party and span(reading.party),
                [*map(span, reading.conditions)],
                [*map(span, reading.times)],
                [*map(span, reading.amounts)],
                evidence.score(self.calibration),
            )
            weighed.append((duty, evidence))
        return weighed

    def _readings(self, doc: Doc, words: Words) -> list[tuple[float, Reading]]:
        if (module := get_module(self.model)) is None:
            raise LegalCoreError(f"{self.name} has no weights: initialize it, or load a pipeline.")
        device = next(module.eval().parameters()).device
        by_token = to_tensor(self.model.get_ref("tok2vec").predict([doc])[0], device)
        return predict_duties(module, by_token, words, self.threshold)

    def read_example(self, example: Example, words: Words) -> tuple[tuple, NDArray, int]:
        targets, lost = align_duties(example.reference, words)
        weighted = (TRIGGER_WEIGHT * targets.found, READING_WEIGHTS * targets.readings)
        column = numpy.concatenate([part.ravel() for part in weighted], dtype=numpy.float32)
        return (with_roots(words), *targets.views, targets.reaches), column[:, None], lost

    def loss(self, scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        return -(scores * targets).sum()


make_event_duties = Language.factory(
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
    func=EventDuties,
)
