"""A corpus in the terms of the LegalCore paper's Tables 1 to 3 and Figures 3 and 4."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ..annotations.events import get_clusters
from ..errors import LegalCoreError
from .locality import Locality

NEAR, FAR = 50, 200
_BIN_WIDTH = 200
# Both histograms end in an open bin, so that one long contract cannot stretch them.
_LAST_BIN_START = 2000
_MOST_SECTIONS = 10
# By key of the statistics: the title, and the labels of the two axes.
HISTOGRAMS = {
    "sections_spanned": ("Clusters that cross sections", "Sections spanned", "Clusters"),
    "long_links": ("Links over 200 words", "Words between the mentions", "Links"),
}


def describe_corpus(docs: Iterable[Doc]) -> dict[str, Any]:
    """Counts, means and shares of Docs that have sections. A mean of nothing is None."""
    documents = words = mentions = 0
    sizes: dict[str, list[int]] = {"local": [], "cross_section": []}
    spreads, distances = [], []
    for doc in docs:
        text = doc.text
        locality = Locality(doc, text)
        documents += 1
        words += len(text.split())
        for cluster in get_clusters(doc, singletons=True):
            mentions += len(cluster)
            links = list(pairwise(cluster))
            distances += [locality.words_between(a.end_char, b.start_char) for a, b in links]
            crossings = sum(not locality.is_local([a.start_char, b.start_char]) for a, b in links)
            if crossings:
                spreads.append(crossings + 1)
            if links:
                sizes["cross_section" if crossings else "local"].append(len(cluster))
    sizes["all"] = sizes["local"] + sizes["cross_section"]
    bands = {
        "under_50": sum(distance < NEAR for distance in distances),
        "50_to_200": sum(NEAR <= distance <= FAR for distance in distances),
        "over_200": sum(distance > FAR for distance in distances),
    }
    return {
        "documents": documents,
        "words": words,
        "mentions": mentions,
        "links": len(distances),
        "words_per_document": _ratio(words, documents),
        "mentions_per_document": _ratio(mentions, documents),
        "clusters": {
            scope: {"count": len(values), "mean_size": _ratio(sum(values), len(values))}
            for scope, values in sizes.items()
        },
        "distances": {band: _ratio(count, len(distances)) for band, count in bands.items()},
        "mean_distance": _ratio(sum(distances), len(distances)),
        "sections_spanned": _spread_histogram(spreads),
        "long_links": _distance_histogram(distances),
    }


def _ratio(total: int, count: int) -> float | None:
    return total / count if count else None


def _spread_histogram(spreads: list[int]) -> dict[str, int]:
    counts = Counter(min(spread, _MOST_SECTIONS) for spread in spreads)
    return {
        f"{spread}+" if spread == _MOST_SECTIONS else str(spread): counts[spread]
        for spread in range(2, _MOST_SECTIONS + 1)
    }


def _distance_histogram(distances: list[int]) -> dict[str, int]:
    counts = Counter(min((d - 1) // _BIN_WIDTH * _BIN_WIDTH, _LAST_BIN_START) for d in distances)
    return {
        f"{low + 1}+" if low == _LAST_BIN_START else f"{low + 1}-{low + _BIN_WIDTH}": counts[low]
        for low in range(FAR, _LAST_BIN_START + 1, _BIN_WIDTH)
    }


def plot_histograms(statistics: dict[str, Any], folder: Path) -> list[Path]:
    try:
        from matplotlib.figure import Figure
        from matplotlib.ticker import MaxNLocator
    except ImportError as error:
        raise LegalCoreError("Plots need matplotlib, from the [plots] extra.") from error
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for key, (title, x_label, y_label) in HISTOGRAMS.items():
        counts = statistics[key]
        figure = Figure(figsize=(8, 4), layout="constrained")
        axes = figure.subplots()
        labels = [label.replace("-", "–\n") for label in counts]
        axes.bar_label(axes.bar(labels, list(counts.values()), color="#3b6ea5"), padding=2)
        axes.set(title=f"{title} ({sum(counts.values()):,})", xlabel=x_label, ylabel=y_label)
        axes.set_ylim(0, max(*counts.values(), 1) * 1.1)
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        axes.spines[["top", "right"]].set_visible(False)
        paths.append(folder / f"{key.replace('_', '-')}.png")
        figure.savefig(paths[-1], dpi=120)
    return paths
