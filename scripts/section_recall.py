"""How many of the sections that a contract cites and contains are found.

What a contract cites and contains is decided here, by plain patterns over the raw text that share
nothing with the parser. They know nothing of sequences or tables of contents.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import typer

from spacy_legalcore.errors import LegalCoreError
from spacy_legalcore.readers import SUFFIXES, read_contract
from spacy_legalcore.structure import find_structure

_KEYWORD = r"(?i:sections?|articles?|clauses?|paragraphs?)"
_NUMBER = r"\d{1,2}(?:\.\d{1,3}){0,4}|[IVX]{1,6}"
# A citation follows a lower-case word, and is not "of" a statute or another agreement.
_CITATION = re.compile(
    rf"\b[a-z]+,?\s+{_KEYWORD}\s+(?P<number>{_NUMBER})(?!\w|[.-]\d)(?>(?P<item>\([a-z]\))?)"
    r"(?!(?:\(\w+\))*\s+of\s+(?!this\b))"
)
# A heading's number follows a blank line or the end of a sentence, and precedes a capital.
_HEADING = re.compile(
    r"""(?:\A|\n[^\S\n]*\n|[a-z)A-Z]{2}[.:;]["”]?\s)\s*+"""
    rf"(?P<heading>(?P<keyword>{_KEYWORD}\s+)?(?P<number>{_NUMBER})(?P<stop>\.?))"
    r"""(?=\s+(?:[-–—:]\s+)?["“]?[A-Z]|\s+\(a\))"""
)
_ITEM = re.compile(r"(?<!\S)\([a-z]\)(?!\S)")


_RESAMPLES = 2000


class Recall(NamedTuple):
    found: int
    cited: int
    low: float
    high: float


class CitedSection(NamedTuple):
    label: str
    is_item: bool
    found: bool


def check_citations(text: str, sections: Iterable[tuple[str, int]]) -> list[CitedSection]:
    """Look up each section that the text cites and contains among (label, start) pairs.

    It is found if a section with its label starts at one of the places where the text has it.
    """
    headings = [
        heading
        for heading in _HEADING.finditer(text)
        if heading["keyword"] or heading["stop"] or "." in heading["number"]
    ]
    places = defaultdict(set)
    for heading in headings:
        places[heading["number"]].add(heading.start("heading"))
    starts = [heading.start("heading") for heading in headings]
    for item in _ITEM.finditer(text):
        if i := bisect_right(starts, item.start()):
            places[headings[i - 1]["number"] + item[0]].add(item.start())
    found = defaultdict(set)
    for label, start in sections:
        # Inside an exhibit, "Exhibit A, 3.2" is cited as 3.2.
        found[label.rpartition(", ")[2]].add(start)
    cited = set()
    for citation in _CITATION.finditer(text):
        cited.update([citation["number"], citation["number"] + (citation["item"] or "")])
    return [
        CitedSection(label, label.endswith(")"), bool(places[label] & found[label]))
        for label in sorted(cited & places.keys())
    ]


def pool_recall(contracts: Sequence[Sequence[CitedSection]]) -> Recall:
    """Sum over contracts, with a 95% bootstrap interval. At least one must cite a section."""
    counts = np.array([(sum(s.found for s in cited), len(cited)) for cited in contracts if cited])
    draws = np.random.default_rng(0).integers(len(counts), size=(_RESAMPLES, len(counts)))
    found, cited = counts[draws].sum(axis=1).T
    low, high = np.percentile(found / cited, [2.5, 97.5])
    return Recall(int(counts[:, 0].sum()), int(counts[:, 1].sum()), float(low), float(high))


def section_recall(
    folder: Annotated[Path, typer.Argument(help="A folder of contracts.")],
    misses: Annotated[bool, typer.Option(help="List the sections that were not found.")] = False,
) -> None:
    """Measure how many of the sections that contracts cite and contain are found."""

    contracts = []
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() not in SUFFIXES:
            continue
        text = read_contract(path).text
        sections = find_structure(text).sections
        cited = check_citations(text, [(section.label, section.start) for section in sections])
        contracts.append(cited)
        if misses and (missed := [section.label for section in cited if not section.found]):
            typer.echo(f"{path.name!r}: {', '.join(missed)}")
    if not any(contracts):
        raise LegalCoreError(f"{folder}: no contract here cites a numbered section that it has.")
    typer.echo(f"{len(contracts)} contracts, {sum(map(any, contracts))} with citations")
    for name, is_item in (("Numbered sections", False), ("Lettered items", True)):
        selected = [[s for s in cited if s.is_item == is_item] for cited in contracts]
        if any(selected):
            found, total, low, high = pool_recall(selected)
            typer.echo(
                f"{name}: {found} of {total} found, {found / total:.1%} "
                f"(95% interval {low:.1%} to {high:.1%})"
            )
