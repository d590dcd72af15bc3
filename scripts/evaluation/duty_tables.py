"""The scores of `doc._.duties`, with 95% intervals from resampling documents."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from spacy.tokens import Doc

from spacy_legalcore.annotations.duties import TRIGGERS
from spacy_legalcore.errors import AnnotationError
from spacy_legalcore.scoring.duties import SCORE_NAMES, tally_duties
from spacy_legalcore.scoring.metrics import Floats

from .bootstrap import RESAMPLES

Interval = dict[str, float | None]

_HEADINGS = {
    "duties_f": "Duty F1",
    "duties_p": "Precision",
    "duties_r": "Recall",
    "duties_inverted": "Inverted sense",
    "duties_party": "Party",
    "duties_action": "Action",
    "duties_conditions_f": "Conditions F1",
    "duties_times_f": "Times F1",
    "duties_amounts_f": "Amounts F1",
    "duties_topic": "Topic",
    "duties_kept": "Rows that keep their words",
    "duties_length": "Length of all rows, against the labels",
    "duties_whole": "Rows that keep their words, and add few",
}


def duty_table(pairs: Iterable[tuple[Doc, Doc]]) -> dict[str, Any]:
    """Score (labelled, predicted) Docs, skipping those with no labelled "duties" group.

    RETURNS (dict): The numbers of "documents" and labelled "duties", and each score of
        `score_duties` as {"value", "low", "high"}.
    """
    tallies = [tally_duties(gold, predicted) for gold, predicted in pairs if TRIGGERS in gold.spans]
    if not tallies:
        raise AnnotationError(f'None of the labelled Docs has spans["{TRIGGERS}"].')
    by_score = dict(zip(SCORE_NAMES, np.stack(tallies, axis=1), strict=True))
    counts = {"documents": len(tallies), "duties": int(by_score["duties_r"][:, 1].sum())}
    return counts | {name: pool_fraction(fractions) for name, fractions in by_score.items()}


def render_duty_table(tables: Mapping[str, Mapping[str, Any]]) -> str:
    """Markdown, with one column for each named result of `duty_table`."""
    rows = [["", *tables], ["---"] * (len(tables) + 1)]
    for count in ("documents", "duties"):
        rows.append([count.capitalize(), *(f"{table[count]:,}" for table in tables.values())])
    for name, heading in _HEADINGS.items():
        rows.append([heading, *(percent(table[name]) for table in tables.values())])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def pool_fraction(fractions: Floats) -> Interval:
    """Pool one (numerator, denominator) for each document. With nothing to divide by, None."""
    interval: Interval = {"value": None, "low": None, "high": None}
    count, total = fractions.sum(axis=0).tolist()
    if total:
        interval["value"] = round(count / total, 5)
    if total and (n := len(fractions)) > 1:
        draws = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), RESAMPLES)
        counts, totals = (draws @ fractions).T
        bounds = np.percentile(counts[totals > 0] / totals[totals > 0], [2.5, 97.5])
        interval["low"], interval["high"] = bounds.round(5).tolist()
    return interval


def percent(interval: Interval) -> str:
    value, low, high = (interval[key] for key in ("value", "low", "high"))
    if value is None:
        return "none"
    bounds = "" if low is None or high is None else f" ({100 * low:.1f}-{100 * high:.1f})"
    return f"{100 * value:.1f}{bounds}"
