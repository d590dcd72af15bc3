"""The tables as Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from .figures import DISTANCES, THRESHOLDS
from .folders import END_TO_END, GOLD_MENTIONS, SETTINGS

_SUBSETS = {"full": "Full convention", "all": "All documents"}
_SETTING_NAMES = {GOLD_MENTIONS: "gold mentions", END_TO_END: "end to end"}
_METRIC_NAMES = {"muc": "MUC", "b3": "B3", "ceafe": "CEAFe", "blanc": "BLANC"}
_SCOPE_NAMES = {"local": "Local", "cross_section": "Cross-section", "overall": "Overall"}
_TOLD = {True: "yes", False: "no", None: "not stated"}
_NO_VALUE = "–"


class _Column(NamedTuple):
    heading: str
    path: str
    style: Literal["count", "percent", "interval"] = "interval"


def _prf(name: str, metric: str) -> list[_Column]:
    return [
        _Column(f"{name} P".strip(), f"{metric}/precision", "percent"),
        _Column("R", f"{metric}/recall", "percent"),
        _Column("F1", f"{metric}/f1"),
    ]


_DETECTION = [*_prf("", "detection"), _Column("Calibration error", "calibration_error/event")]
_COREF_TABLES = {
    "Coreference": [
        *(column for metric, name in _METRIC_NAMES.items() for column in _prf(name, metric)),
        _Column("Mean F1", "mean/f1"),
    ],
    "Local and cross-section MUC": [
        *_prf("Local", "local_muc"),
        *_prf("Cross-section", "cross_section_muc"),
    ],
    "False and missed links": [
        column
        for scope, name in _SCOPE_NAMES.items()
        for column in (
            _Column(f"{name} false", f"errors/{scope}/false", "count"),
            _Column("Missed", f"errors/{scope}/missed", "count"),
            _Column("% false", f"errors/{scope}/false_share"),
        )
    ],
    "Recall by link distance": [
        column
        for band in DISTANCES
        for column in (
            _Column(f"Links {band.replace('_', ' ')} words", f"distances/{band}/links", "count"),
            _Column("Recall", f"distances/{band}/recall"),
        )
    ],
    "Link scores": [_Column("Calibration error", "calibration_error/link")],
}
_AT_THRESHOLD = [
    _Column("Links", "links", "count"),
    _Column("Precision", "precision"),
    _Column("Recall", "recall"),
]
_DIFFERENCES = [
    _Column("MUC", "muc/f1"),
    _Column("Local MUC", "local_muc/f1"),
    _Column("Cross-section MUC", "cross_section_muc/f1"),
    _Column("Mean F1", "mean/f1"),
]


def render_markdown(tables: dict[str, Any]) -> str:
    """A page for the result of `build_tables`."""
    blocks = [
        "# Evaluation",
        f"Scores are percentages. Brackets hold 95% intervals from {tables['resamples']} "
        'resamples of the documents. Rows that start with "Paper" are quoted from Wei et al. '
        "(2025), not measured: they cover all 100 LegalCore documents under another protocol.",
        "## Systems",
        _systems_table(tables["systems"]),
        *_mention_warnings(tables["systems"]),
    ]
    for subset, title in _SUBSETS.items():
        if sections := list(_subset_sections(tables, subset)):
            blocks += [f"## {title}", *sections]
    return "\n\n".join(blocks) + "\n"


def render_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(_escape(str(cell)) for cell in line)} |" for line in lines)


def _escape(text: str) -> str:
    return re.sub(r"[\\|<\[*`]", r"\\\g<0>", " ".join(text.split()))


def _systems_table(systems: dict[str, Any]) -> str:
    rows = [
        [
            name,
            _TOLD[system["told_convention"]],
            *(_coverage(system.get(setting)) for setting in SETTINGS),
            system["description"],
        ]
        for name, system in systems.items()
    ]
    return render_table(
        ["System", "Told the convention", "Gold mentions", "End to end", "Notes"], rows
    )


def _coverage(results: dict[str, Any] | None) -> str:
    if results is None:
        return _NO_VALUE
    full = results["full"]["documents"] if "full" in results else 0
    folds = ", ".join(map(str, results["folds"]))
    return f"folds {folds}; documents: {results['all']['documents']} ({full} full)"


def _mention_warnings(systems: dict[str, Any]) -> Iterator[str]:
    for name, system in systems.items():
        if GOLD_MENTIONS in system and system[GOLD_MENTIONS]["all"]["detection"]["f1"]["value"] < 1:
            yield f"Warning: {_escape(name)} has other mentions in its gold-mention files."


def _subset_sections(tables: dict[str, Any], subset: str) -> Iterator[str]:
    measured = {
        setting: {
            name: system[setting][subset]
            for name, system in tables["systems"].items()
            if subset in system.get(setting, {})
        }
        for setting in SETTINGS
    }
    quoted = {
        setting: {
            f"Paper: {name}": system[setting]
            for name, system in tables["paper"].items()
            if setting in system
        }
        for setting in SETTINGS
    }
    yield from _section("Detection", _DETECTION, measured[END_TO_END], quoted[END_TO_END])
    for setting, suffix in _SETTING_NAMES.items():
        for title, columns in _COREF_TABLES.items():
            yield from _section(f"{title}, {suffix}", columns, measured[setting], quoted[setting])
        yield from _thresholds_section(f"Links by threshold, {suffix}", measured[setting])
        differences = {
            f"{pair['system']} − {pair['baseline']}": pair[setting][subset]
            for pair in tables["differences"]
            if subset in pair.get(setting, {})
        }
        detection = [_Column("Detection F1", "detection/f1")] if setting == END_TO_END else []
        title = f"Paired differences, {suffix}"
        yield from _section(title, detection + _DIFFERENCES, differences, {})


def _section(
    title: str, columns: Sequence[_Column], measured: dict[str, Any], quoted: dict[str, Any]
) -> Iterator[str]:
    """A heading and its table, unless no measured system has its figures."""
    if rows := _rows(columns, measured):
        yield f"### {title}"
        headings = ["System", "Documents", *(column.heading for column in columns)]
        yield render_table(headings, rows + _rows(columns, quoted))


def _rows(columns: Sequence[_Column], systems: dict[str, Any]) -> list[list[object]]:
    cells = {name: [_cell(figures, c) for c in columns] for name, figures in systems.items()}
    return [
        [name, systems[name].get("documents", _NO_VALUE), *row]
        for name, row in cells.items()
        if set(row) != {_NO_VALUE}
    ]


def _thresholds_section(title: str, measured: dict[str, Any]) -> Iterator[str]:
    rows = []
    for name, figures in measured.items():
        reported = 0
        # Of thresholds that keep the same links, the highest stands for them all.
        for threshold in reversed(THRESHOLDS):
            kept = figures["thresholds"][f"{threshold:.2f}"]
            if kept["links"]["value"] > reported:
                reported = kept["links"]["value"]
                rows.append([name, f"{threshold:.2f}", *(_cell(kept, c) for c in _AT_THRESHOLD)])
    if rows:
        yield f"### {title}"
        yield render_table(["System", "Threshold", *(c.heading for c in _AT_THRESHOLD)], rows)


def _cell(figures: dict[str, Any], column: _Column) -> str:
    for name in column.path.split("/"):
        figures = figures.get(name, {})
    if figures.get("value") is None:
        return _NO_VALUE
    if column.style == "count":
        return f"{figures['value']:.0f}"
    text = f"{100 * figures['value']:z.1f}"
    if column.style == "interval" and figures.get("low") is not None:
        text += f" ({100 * figures['low']:z.1f} to {100 * figures['high']:z.1f})"
    return text
