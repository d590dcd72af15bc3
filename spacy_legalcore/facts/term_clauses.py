"""Find the sentences that set a contract's end, renewal and notice, with a linear model."""

import json
import math
import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ..quantities.periods import NUMBER_WORDS
from .text import ContractText, Extent

KINDS = ("expires", "renewal", "notice")
WEIGHTS_FILE = Path(__file__).with_name("term_clauses.json")

# Each feature's weight for each kind.
Weights = dict[str, list[float]]

_TOPIC = re.compile(
    r"\b(?:term\b|expir|renew|exten[ds]|continu|remains?\b|terminat|commenc|duration|valid\b"
    r"|ends?\b"
    r"|ending|in (?:full )?(?:force|effect)|lasts?\b|runs?\b|period\b)"
)
_TIME = re.compile(
    r"year|month|days?\b|week|anniversar|perpet|indefinit|until|annual|\d\d\d\d|\d/\d|\[|__| date\b"
)
_PLACEHOLDERS = [
    (re.compile(pattern), placeholder)
    for pattern, placeholder in (
        (
            r"\b(?:jan|febr)uary|\b(?:march|april|may(?= \d)|june|july|august|october)\b"
            r"|\w+ember\b",
            "MONTH",
        ),
        (rf"(?:(?:\b{NUMBER_WORDS}|\d[\d.,]*|\[\W*\]|__+)[ ()-]*)+", " N "),
        (r"\b(?:contract|lease|amendment|addendum|tenancy)\b", "agreement"),
    )
]
_WORD = re.compile(r"([a-zA-Z]{1,6}?)(?:s\b|\b|(?<=\w{6})\w+)")
_LONGEST_SENTENCE = 900
_OPENING_WORDS = 8
_THRESHOLD = 0.15


class Clause(NamedTuple):
    extent: Extent
    probability: float


def find_clauses(contract: ContractText, weights: Weights | None = None) -> dict[str, list[Clause]]:
    """The likely sentences of each kind, the likeliest first."""
    weights = weights or _shipped_weights()
    found: dict[str, list[Clause]] = {kind: [] for kind in KINDS}
    for extent, features in candidate_sentences(contract):
        rows = [row for row in map(weights.get, features) if row]
        for kind, score in zip(KINDS, map(sum, zip(*rows, strict=True)), strict=False):
            probability = (1 + math.tanh(score / 2)) / 2
            if probability >= _THRESHOLD:
                found[kind].append(Clause(extent, probability))
    return {kind: sorted(found[kind], key=lambda c: -c.probability) for kind in KINDS}


def candidate_sentences(contract: ContractText) -> Iterator[tuple[Extent, list[str]]]:
    """The sentences that speak of time and of lasting, each with its features."""
    for start, end in pairwise([*contract.sentence_starts, len(contract.text)]):
        sentence = contract.text[start : min(end, start + _LONGEST_SENTENCE)].lower()
        if _TOPIC.search(sentence) and _TIME.search(sentence):
            titles = " ".join(section.title for section in contract.sections_at(start)[:2])
            yield Extent(start, end), _features(sentence, titles.lower())


def _features(sentence: str, titles: str) -> list[str]:
    for pattern, placeholder in _PLACEHOLDERS:
        sentence = pattern.sub(placeholder, sentence)
    words = _WORD.findall(sentence)
    pairs = [f"{a} {b}" for a, b in pairwise(words)]
    opening = [f"^{pair}" for pair in pairs[:_OPENING_WORDS]]
    heading = [f"#{word}" for word in _WORD.findall(titles)]
    return list(dict.fromkeys(["<bias>", *words, *pairs, *opening, *heading]))


@cache
def _shipped_weights() -> Weights:
    return json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
