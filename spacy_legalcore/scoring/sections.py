"""The spaCy scorer for sections and sentences."""

from collections.abc import Callable, Iterable
from typing import Any

import spacy
from spacy.scorer import PRFScore, Scorer
from spacy.training import Example

from ..annotations.sections import SECTIONS


def score_sections(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """Precision, recall and F-score of sentences, and of sections by start and label."""
    examples = list(examples)
    scores = Scorer.score_spans(
        examples, "sents", has_annotation=lambda doc: doc.has_annotation("SENT_START")
    )
    del scores["sents_per_type"]
    counts = PRFScore()
    annotated = [example for example in examples if SECTIONS in example.reference.spans]
    for example in annotated:
        predicted, reference = (
            {(span.start_char, span.label_) for span in doc.spans.get(SECTIONS, ())}
            for doc in (example.predicted, example.reference)
        )
        counts.score_set(predicted, reference)
    for key, value in counts.to_dict().items():
        scores[f"sections_{key}"] = value if annotated else None
    return scores


@spacy.registry.scorers("spacy-legalcore.SectionScorer.v1")
def make_sections_scorer() -> Callable[..., dict[str, Any]]:
    return score_sections
