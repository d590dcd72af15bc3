"""Fitting the heads' probabilities and thresholds on development documents."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy
from scipy.optimize import minimize
from spacy.language import Language
from spacy.tokens import Doc

from spacy_legalcore.annotations.duties import get_duties
from spacy_legalcore.models.duty_scores import UNCALIBRATED
from spacy_legalcore.scoring.clauses import tally_clauses
from spacy_legalcore.scoring.duties import is_whole_row_right, match_duties
from spacy_legalcore.scoring.metrics import prf

from .contracts import DEV, docs_path, read_docs
from .labels import DUTIES, KEY_CLAUSES, LINKS
from .link_calibration import calibrate_links
from .reading import Reading

_THRESHOLDS = [round(0.05 * step, 2) for step in range(5, 15)]
# A smaller difference in F1 is noise, and is better spent on precision.
_NOISE = 0.003
# Every intake asks for these kinds of clause. Any other is given only if it is reliable.
INTAKE_KINDS = (
    *("Governing Law", "Cap On Liability", "Uncapped Liability", "Anti-Assignment"),
    *("Change Of Control", "Termination For Convenience", "Post-Termination Services"),
    *("Exclusivity", "Non-Compete", "Audit Rights", "Insurance", "Liquidated Damages"),
)
_CLAUSE_THRESHOLDS = [round(0.05 * step, 2) for step in range(2, 15)]
_LEAST_PRECISION, _LEAST_F1, _LEAST_CLAUSES = 0.55, 0.45, 5


def calibrate(read: Reading, corpus: Path) -> dict[str, dict[str, Any]]:
    """Change the pipeline's settings. RETURNS (dict): The new ones, by component."""
    nlp = read.nlp

    def dev(kind: str) -> list[Doc]:
        return [*read_docs(docs_path(corpus, kind, DEV), nlp.vocab)]

    gold = [*read_docs(corpus / "dev.spacy", nlp.vocab)]
    settings = {"event_coref": calibrate_links(read, gold + dev(LINKS))}
    if "event_duties" in nlp.pipe_names and (docs := dev(DUTIES)):
        settings["event_duties"] = calibrate_duties(read, docs)
    if KEY_CLAUSES in nlp.pipe_names and (docs := dev(KEY_CLAUSES)):
        settings[KEY_CLAUSES] = calibrate_key_clauses(read, docs)
    for name, own in settings.items():
        configure(nlp, name, **own)
    return settings


def configure(nlp: Language, name: str, **settings: Any) -> None:
    for setting, value in settings.items():
        setattr(nlp.get_pipe(name), setting, value)
        nlp.get_pipe_config(name)[setting] = value


def _highest_good(merits: dict[float, float]) -> float:
    return max(own for own in merits if merits[own] >= max(merits.values()) - _NOISE)


def calibrate_duties(read: Reading, docs: Sequence[Doc]) -> dict[str, Any]:
    """The threshold of triggers, and a logistic model of whether a whole row is right."""
    configure(read.nlp, "event_duties", threshold=_THRESHOLDS[0])
    head: Any = read.nlp.get_pipe("event_duties")
    cases = []
    for reference in docs:
        weighed = head.weigh(doc := read(reference))
        doc.user_data.clear()
        cases.append((get_duties(reference), weighed))

    def judge(threshold: float) -> tuple[float, list, list[bool]]:
        right, total, features, wholly = 0, 0, [], []
        for labelled, weighed in cases:
            kept = [(duty, evidence) for duty, evidence in weighed if evidence.trigger >= threshold]
            pairs = match_duties(labelled, [duty for duty, _ in kept])
            right += sum(a.modality == b.modality for a, b in pairs)
            total += len(labelled) + len(kept)
            whole = {b.trigger.start for a, b in pairs if is_whole_row_right(a, b)}
            features += [evidence.features() for _, evidence in kept]
            wholly += [duty.trigger.start in whole for duty, _ in kept]
        return 2 * right / max(total, 1), features, wholly

    threshold = _highest_good({own: judge(own)[0] for own in _THRESHOLDS})
    _, features, wholly = judge(threshold)
    signed = numpy.reshape(features, (-1, len(UNCALIBRATED))) * numpy.where(wholly, 1, -1)[:, None]

    def loss(weights: numpy.ndarray) -> float:
        return numpy.logaddexp(0, -signed @ weights).sum() + ((weights - UNCALIBRATED) ** 2).sum()

    return {"threshold": threshold, "calibration": minimize(loss, UNCALIBRATED).x.round(3).tolist()}


def calibrate_key_clauses(read: Reading, docs: Sequence[Doc]) -> dict[str, Any]:
    """One threshold for all kinds, since few have enough clauses for their own."""
    configure(read.nlp, KEY_CLAUSES, threshold=_CLAUSE_THRESHOLDS[0], thresholds={})
    tallies: dict[tuple[float, str], Any] = defaultdict(lambda: numpy.zeros(4))
    for reference in docs:
        doc = read(reference, [KEY_CLAUSES])
        for threshold in _CLAUSE_THRESHOLDS:
            doc.spans[KEY_CLAUSES] = [
                span for span in doc.spans[KEY_CLAUSES] if float(span.kb_id_) >= threshold
            ]
            for kind, tally in tally_clauses(reference, doc, KEY_CLAUSES).items():
                tallies[threshold, kind] += tally

    def mean_f1(threshold: float) -> float:
        return float(numpy.mean([prf(tallies[threshold, kind])[2] for kind in INTAKE_KINDS]))

    threshold = _highest_good({own: mean_f1(own) for own in _CLAUSE_THRESHOLDS})

    def is_reliable(kind: str) -> bool:
        precision, _, f1 = prf(tally := tallies[threshold, kind])
        return precision >= _LEAST_PRECISION and f1 >= _LEAST_F1 and tally[3] >= _LEAST_CLAUSES

    kinds = read.nlp.get_pipe(KEY_CLAUSES).labels  # type: ignore[attr-defined]
    withheld = (kind for kind in kinds if kind not in INTAKE_KINDS and not is_reliable(kind))
    return {"threshold": threshold, "thresholds": dict.fromkeys(withheld)}
