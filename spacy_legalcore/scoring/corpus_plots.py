"""The two histograms of the corpus statistics, as PNG files."""

from pathlib import Path
from typing import Any

from ..errors import LegalCoreError

# By key of the statistics: the title, and the labels of the two axes.
HISTOGRAMS = {
    "sections_spanned": ("Clusters that cross sections", "Sections spanned", "Clusters"),
    "long_links": ("Links over 200 words", "Words between the mentions", "Links"),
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
