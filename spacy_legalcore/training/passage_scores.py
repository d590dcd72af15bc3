"""A pipeline's scores on the test tenth of the model-labelled passages."""

from pathlib import Path
from typing import Any

from spacy.language import Language

from ..annotations.duties import TRIGGERS
from ..research.tables import evaluate_pairs
from ..scoring.duty_tables import duty_table, percent, render_duty_table
from .contracts import TEST
from .labelled import DUTIES, LINKS, copied_folds, read_labelled
from .predictions import predict


def score_passages(nlp: Language, corpus: Path) -> dict[str, Any]:
    """Links are scored with the mentions given, and duties end to end."""
    scores = {}
    if docs := read_labelled(corpus, LINKS, TEST):
        pairs = zip(docs, predict(nlp, docs, gold_mentions=True), strict=True)
        scores["links"] = evaluate_pairs(pairs)["all"]
    # The model may know the opening of a gold document's contract.
    docs = [doc for doc in read_labelled(corpus, DUTIES, TEST) if not copied_folds(doc)]
    if docs and TRIGGERS in nlp("").spans:
        pairs = zip(docs, predict(nlp, docs, gold_mentions=False), strict=True)
        scores["duties"] = duty_table(pairs)
    return scores


def render_passage_scores(systems: dict[str, dict[str, Any]]) -> str:
    page = ""
    if links := {name: own["links"] for name, own in systems.items() if "links" in own}:
        page += "\n## Model-labelled links, with the mentions given\n\n"
        page += "| System | Excerpts | Precision | Recall | MUC | Calibration error |\n"
        page += "|---|---|---|---|---|---|\n"
        for name, own in links.items():
            figures = [*own["muc"].values(), own["calibration_error"]["link"]]
            page += f"| {name} | {own['documents']} | {' | '.join(map(percent, figures))} |\n"
    if duties := {name: own["duties"] for name, own in systems.items() if "duties" in own}:
        page += f"\n## Model-labelled duties\n\n{render_duty_table(duties)}"
    return page
