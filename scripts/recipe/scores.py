"""A pipeline's scores on the labelled passages of one split, as JSON and as Markdown."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy
from spacy.tokens import Doc, Span
from spacy.training import Example

from spacy_legalcore.annotations.duties import get_duties
from spacy_legalcore.scoring.causes import MEASURES, score_causes
from spacy_legalcore.scoring.clauses import tally_clauses
from spacy_legalcore.scoring.duties import is_whole_row_right, match_duties
from spacy_legalcore.scoring.metrics import prf

from ..evaluation.duty_tables import duty_table, percent, render_duty_table
from ..evaluation.markdown import render_table
from ..evaluation.tables import evaluate_pairs
from .calibration import INTAKE_KINDS
from .contracts import docs_path, read_docs
from .labels import CHAINS, DUTIES, KEY_CLAUSES, LINKS
from .reading import Reading

_BANDS = (0.0, 0.5, 0.7, 0.9, 1.0)
_RESAMPLES = 1000
_CONVENIENCE = "Termination For Convenience"

Pairs = list[tuple[Doc, Doc]]


def score_passages(read: Reading, corpus: Path, split: str) -> dict[str, Any]:
    """Links are scored with the mentions given, and the rest end to end."""

    def pairs(kind: str, *heads: str) -> Pairs:
        found = []
        if set(heads) <= set(read.nlp.pipe_names):
            for reference in read_docs(docs_path(corpus, kind, split), read.nlp.vocab):
                doc = read(reference, [*heads, "event_cleaner"], given=kind == LINKS)
                found.append((reference, doc))
        return found

    scores: dict[str, Any] = {}
    if links := pairs(LINKS, "event_coref"):
        scores["links"] = evaluate_pairs(links)["all"]
    if duties := pairs(DUTIES, "event_duties"):
        scores["duties"], scores["duty_scores"] = duty_table(duties), _by_score(duties)
    if chains := pairs(CHAINS, "event_duties", "event_causes"):
        scores["causes"] = score_causes(Example(found, gold) for gold, found in chains)
        scores["convenience"] = score_convenience(read, corpus, split)
    if clauses := pairs(KEY_CLAUSES, KEY_CLAUSES):
        withheld = read.nlp.get_pipe_config(KEY_CLAUSES)["thresholds"]
        scores["key_clauses"] = _by_kind(clauses, {k for k in withheld if withheld[k] is None})
    return scores


def score_convenience(read: Reading, corpus: Path, split: str) -> dict[str, Any]:
    """The sentences of rights for convenience, against the lawyers' clauses that overlap them."""

    def overlapping(spans: set[Span], others: set[Span]) -> int:
        return sum(any(a.start < b.end and b.start < a.end for b in others) for a in spans)

    n: Counter[str] = Counter()
    for reference in read_docs(docs_path(corpus, KEY_CLAUSES, split), read.nlp.vocab):
        rights = read(reference, ("event_duties", "event_causes"))._.termination_rights
        found = {own.duty.trigger.sent for own in rights if own.ground == "convenience"}
        marked = {own for own in reference.spans[KEY_CLAUSES] if own.label_ == _CONVENIENCE}
        n.update(contracts=1, found=len(found), right=overlapping(found, marked))
        n.update(marked=len(marked), recalled=overlapping(marked, found))
    return dict(n)


def _by_score(pairs: Pairs) -> list[list]:
    """For each band of scores: its rows, their mean score, and the share that is wholly right."""
    judged = []
    for reference, doc in pairs:
        found = get_duties(doc)
        matched = match_duties(get_duties(reference), found)
        right = {b.trigger.start for a, b in matched if is_whole_row_right(a, b)}
        judged += [(duty.score or 0.0, duty.trigger.start in right) for duty in found]
    table = numpy.reshape(judged, (-1, 2))
    bands = numpy.digitize(table[:, 0], _BANDS[1:-1])
    return [
        [f"{_BANDS[i]} to {_BANDS[i + 1]}", len(own), *(100 * own.mean(axis=0)).round(1).tolist()]
        for i in numpy.unique(bands)
        for own in [table[bands == i]]
    ]


def _by_kind(pairs: Pairs, withheld: set[str]) -> dict[str, Any]:
    tallies: dict[str, Any] = defaultdict(lambda: numpy.zeros((len(pairs), 4)))
    for i, (reference, doc) in enumerate(pairs):
        for kind, tally in tally_clauses(reference, doc, KEY_CLAUSES).items():
            tallies[kind][i] = tally

    def mean_f1(counts: numpy.ndarray) -> float:
        return float(numpy.mean([prf(counts @ tallies[kind])[2] for kind in INTAKE_KINDS]))

    n = len(pairs)
    draws = numpy.random.default_rng(0).multinomial(n, numpy.full(n, 1 / n), _RESAMPLES)
    low, high = numpy.percentile([*map(mean_f1, draws)], [2.5, 97.5]).tolist()
    totals = {kind: tallies[kind].sum(axis=0) for kind in sorted(tallies.keys() - withheld)}
    return {
        "contracts": n,
        "intake_f1": {"value": mean_f1(numpy.ones(n)), "low": low, "high": high},
        "kinds": [
            [k, int(own[3]), *(100 * prf(own)).round(1).tolist()] for k, own in totals.items()
        ],
    }


def _share(value: float | None) -> str:
    return "none" if value is None else f"{100 * value:.1f}"


def render_passage_scores(scores: dict[str, Any]) -> str:
    page = ""
    if links := scores.get("links"):
        figures = map(percent, [*links["muc"].values(), links["calibration_error"]["link"]])
        page += "\n## Model-labelled links, with the mentions given\n\n"
        headings = ["Excerpts", "Precision", "Recall", "MUC", "Calibration error"]
        page += render_table(headings, [[links["documents"], *figures]])
    if duties := scores.get("duties"):
        page += f"\n\n## Model-labelled duties\n\n{render_duty_table({'pipeline': duties})}\n"
        page += render_table(["Score", "Rows", "Mean", "Wholly right"], scores["duty_scores"])
    if causes := scores.get("causes"):
        rows = ([name, *(_share(causes[f"{name}_{own}"]) for own in "prf")] for name in MEASURES)
        page += "\n\n## Model-labelled causes\n\n"
        page += render_table(["Measure", "Precision", "Recall", "F1"], rows)
    if counts := scores.get("convenience"):
        page += (
            "\n\nIn {contracts} contracts, lawyers marked {right} of the {found} rights found to "
            "terminate for convenience. Of their {marked} clauses, {recalled} were found."
        ).format_map(counts)
    if clauses := scores.get("key_clauses"):
        page += f"\n\n## Key clauses in {clauses['contracts']} contracts\n\n"
        page += f"Mean F1 of the twelve intake kinds: {percent(clauses['intake_f1'])}\n\n"
        page += render_table(["Kind", "Clauses", "Precision", "Recall", "F1"], clauses["kinds"])
    return page + "\n"
