"""Agreement between two annotations, at the three stages of LegalCore's annotation."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator
from itertools import pairwise
from math import comb
from typing import Any

from spacy.tokens import Doc

from ..errors import LegalCoreError
from ..formats.alignment import carry
from ..formats.standoff import Mention, Offsets, Standoff, get_name, squeeze
from .locality import Locality

# Room for stray markup and garbled characters, but not for another contract.
_MIN_OVERLAP = 0.97


def measure_agreement(first: list[Doc], second: list[Doc]) -> dict[str, Any]:
    """Cohen's kappa and F1 for each stage, pooled over documents. None where undefined.

    Sections are those of `first`. Links are compared among the mentions that both have.
    """
    stages: dict[str, Counter[str]] = defaultdict(Counter)
    for doc, other in _pair_documents(first, second):
        for stage, counts in _compare(doc, other):
            stages[stage].update(counts)
    words = stages.pop("words")
    results = {
        stage: {
            "a": counts["a"],
            "b": counts["b"],
            "both": counts["both"],
            "f1": 2 * counts["both"] / total if (total := counts["a"] + counts["b"]) else None,
            "kappa": _kappa(words if stage == "mentions" else counts),
        }
        for stage, counts in stages.items()
    }
    return {"documents": len(first), **results}


def _pair_documents(first: list[Doc], second: list[Doc]) -> list[tuple[Doc, Doc]]:
    if len(first) == len(second) == 1:
        return [(first[0], second[0])]
    for key in (get_name, lambda doc: squeeze(doc.text)):
        a, b = ({key(doc): doc for doc in docs} for docs in (first, second))
        if a.keys() == b.keys() and len(a) == len(first) == len(second):
            return [(doc, b[name]) for name, doc in a.items()]
    names, other_names = ({get_name(doc) or "" for doc in docs} for docs in (first, second))
    unpaired = ", ".join(map(repr, sorted(names ^ other_names)[:5]))
    raise LegalCoreError(
        f"The documents ({len(first)} and {len(second)}) cannot be paired by name or by text. "
        + (f"Only one side has {unpaired}." if unpaired else "A name occurs twice.")
    )


def _compare(doc: Doc, other: Doc) -> Iterator[tuple[str, dict[str, int]]]:
    a, b = (Standoff.from_doc(d, get_name(d) or "") for d in (doc, other))
    carried = carry(b, a.text)
    if (overlap := min(carried.overlap, carry(a, b.text).overlap)) < _MIN_OVERLAP:
        raise LegalCoreError(
            f"{a.name!r} and {b.name!r} are not the same text: {overlap:.0%} of the words match."
        )
    b = carried.standoff
    spans_a, spans_b = ({(m.start, m.end) for m in side.mentions} for side in (a, b))
    counts = _tally(spans_a, spans_b)
    yield "mentions", counts | {"b": counts["b"] + len(carried.lost)}
    word_ends = [word.end() for word in re.finditer(r"\w+", a.text)]
    words_a, words_b = (_marked_words(side.mentions, word_ends) for side in (a, b))
    yield "words", _tally(words_a, words_b) | {"items": len(word_ends)}

    shared = sorted(spans_a & spans_b)
    sections = _number_sections(shared, Locality(doc, a.text))
    local_pairs = sum(comb(size, 2) for size in Counter(sections.values()).values())
    (local_a, cross_a), (local_b, cross_b) = (_links(side, sections) for side in (a, b))
    yield "local_links", _tally(local_a, local_b) | {"items": local_pairs}
    cross_pairs = comb(len(shared), 2) - local_pairs
    yield "cross_section_links", _tally(cross_a, cross_b) | {"items": cross_pairs}


def _tally(a: Collection[Hashable], b: Collection[Hashable]) -> dict[str, int]:
    return {"a": len(a), "b": len(b), "both": len(set(a) & set(b))}


def _marked_words(mentions: list[Mention], word_ends: list[int]) -> set[int]:
    marked: set[int] = set()
    for mention in mentions:
        first = bisect_right(word_ends, mention.start)
        marked.update(range(first, max(bisect_right(word_ends, mention.end), first + 1)))
    return marked - {len(word_ends)}


def _number_sections(mentions: list[Offsets], locality: Locality) -> dict[Offsets, int]:
    sections = dict.fromkeys(mentions, 0)
    for earlier, later in pairwise(mentions):
        sections[later] = sections[earlier] + (not locality.is_local([earlier[0], later[0]]))
    return sections


def _links(standoff: Standoff, sections: dict[Offsets, int]) -> tuple[list[Any], list[Any]]:
    """The local and the cross-section links, each from a mention to its nearest antecedent."""
    local: list[tuple[Offsets, Offsets]] = []
    cross: list[tuple[Offsets, Offsets]] = []
    for cluster in standoff.clusters:
        members = [(m.start, m.end) for m in cluster if (m.start, m.end) in sections]
        for earlier, later in pairwise(members):
            (local if sections[earlier] == sections[later] else cross).append((earlier, later))
    return local, cross


def _kappa(counts: Counter[str]) -> float | None:
    """Cohen's kappa for yes-or-no decisions on `items`, of which each side said yes to some."""
    items, a, b = counts["items"], counts["a"], counts["b"]
    by_chance = a * (items - b) + b * (items - a)
    observed = (a + b - 2 * counts["both"]) * items
    return 1 - observed / by_chance if by_chance else None
