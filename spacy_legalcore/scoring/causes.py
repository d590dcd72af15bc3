"""The spaCy scorer for causes, their sources and rights to terminate, by sentence."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from spacy import registry
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.stored_causes import CAUSES, RIGHTS
from ..annotations.table import Mark

MEASURES = ("causes", "sources", "termination_sources", "rights")


def score_causes(examples: Iterable[Example], **kwargs: Any) -> dict[str, float | None]:
    """docs/metrics.md defines each measure.

    examples (Iterable[Example]): Those whose reference has no "causes" group are skipped.
    RETURNS (dict): _p, _r and _f of causes, sources, termination_sources and rights. A score with
        nothing to divide by is None.
    """
    counts: Counter[tuple[str, str]] = Counter()
    for example in examples:
        if CAUSES.key in example.reference.spans:
            counts.update(tally_causes(example.reference, example.predicted))
    scores = {}
    for name in MEASURES:
        hits, found, labelled = (counts[name, count] for count in ("hits", "found", "labelled"))
        for letter, total in (("p", found), ("r", labelled), ("f", (found + labelled) / 2)):
            scores[f"{name}_{letter}"] = hits / total if total else None
    return scores


@registry.scorers("spacy-legalcore.CauseScorer.v1")
def make_cause_scorer() -> Callable[..., dict[str, float | None]]:
    return score_causes


def tally_causes(reference: Doc, predicted: Doc) -> dict[tuple[str, str], int]:
    """By the reference's sentences or, if it has none, the prediction's."""
    divided = reference if reference.has_annotation("SENT_START") else predicted
    starts = [token.idx for token in divided if token.is_sent_start]
    both = zip(MEASURES, _facts(reference, starts), _facts(predicted, starts), strict=True)
    return {
        (name, count): len(facts)
        for name, labelled, found in both
        for count, facts in (("hits", labelled & found), ("found", found), ("labelled", labelled))
    }


def _facts(doc: Doc, starts: list[int]) -> list[set[tuple]]:
    def at(mark: Mark) -> int:
        return bisect_right(starts, mark.start)

    reactions = [
        (at(effect), head.label, {at(source) for source in sources} - {at(effect)})
        for head, (effects, sources), _ in CAUSES.read(doc)
        for effect in effects
        if head.label != "other"
    ]
    pairs = [(own, source, kind) for own, kind, sources in reactions for source in sources]
    return [
        {reaction[:2] for reaction in reactions},
        {pair[:2] for pair in pairs},
        {pair[:2] for pair in pairs if pair[2] == "termination"},
        {(at(entry.head), entry.head.label) for entry in RIGHTS.read(doc)},
    ]
