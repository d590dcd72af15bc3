"""Figures with 95% intervals, from resampling documents."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from spacy_legalcore.scoring.metrics import Floats

from .figures import Figures, Tallies, compute_figures

RESAMPLES = 2000


def estimate(documents: Sequence[Tallies]) -> dict[str, Any]:
    """Every figure as {"value", "low", "high"}, nested by name."""
    return _summarise(_resample(documents), len(documents))


def estimate_difference(first: Sequence[Tallies], second: Sequence[Tallies]) -> dict[str, Any]:
    """`first` less `second`, which are two systems' tallies for the same documents."""
    minuends, subtrahends = _resample(first), _resample(second)
    return _summarise({key: minuends[key] - subtrahends[key] for key in minuends}, len(first))


def _resample(documents: Sequence[Tallies]) -> Figures:
    """Each figure on the documents as they are, then on each resample."""
    n = len(documents)
    # The fixed seed also gives two systems the same draws, which is what pairs them.
    draws = np.random.default_rng(0).multinomial(n, np.full(n, 1 / n), RESAMPLES)
    weights = np.vstack([np.ones(n), draws])
    return compute_figures(
        {
            name: np.tensordot(weights, np.stack([tallies[name] for tallies in documents]), 1)
            for name in documents[0]
        }
    )


def _summarise(figures: Figures, n_documents: int) -> dict[str, Any]:
    nested: dict[str, Any] = {"documents": n_documents}
    for (*parents, name), values in figures.items():
        level = nested
        for parent in parents:
            level = level.setdefault(parent, {})
        level[name] = _interval(values, n_documents)
    return nested


def _interval(values: Floats, n_documents: int) -> dict[str, float | None]:
    interval: dict[str, float | None] = {"value": None, "low": None, "high": None}
    if not np.isnan(values[0]):
        interval["value"] = round(float(values[0]), 5)
        if n_documents > 1:
            bounds = np.nanpercentile(values[1:], [2.5, 97.5])
            interval["low"], interval["high"] = bounds.round(5).tolist()
    return interval
