"""Find the sentences that set a contract's end, renewal and notice, with a linear model."""

import heapq
import json
import math
import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

from ..quantities.periods import NUMBER_WORDS
from .text import ContractText, Extent

KINDS = ("expires", "renewal", "notice")
WEIGHTS_FILE = Path(__file__).with_name("term_clauses.json")

# Each feature's weight for each kind.
Weights = dict[str, list[float]]

_TOPIC = re.compile(
    r"\b(?:term\b|expir|renew|exten[ds]|continu|remains?\b|terminat|commenc|duration|valid\b"
    r"|ends?\b|ending|effective (?:through|until|for)|in (?:full )?(?:force|effect)|lasts?\b"
    r"|runs?\b|period\b)"
)
_TIME = re.compile(
    r"year|month|days?\b|week|anniversar|perpet|indefinit|until|annual|renew|\d\d\d\d|\d/\d|\[|__"
    r"| date\b"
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
_LONGEST_SENTENCE = 1200
_OPENING_WORDS = 8
_MOST_CLAUSES = 4
_THRESHOLD = 0.1
_SHARE_OF_BEST = 0.3


def find_clauses(contract: ContractText, weights: Weights | None = None) -> dict[str, list[Extent]]:
    """The few likeliest sentences of each kind, the likeliest first."""
    weights = weights or _shipped_weights()
    scored: dict[str, list[tuple[float, Extent]]] = {kind: [] for kind in KINDS}
    for extent, features in candidate_sentences(contract):
        rows = filter(None, map(weights.get, features))
        for kind, score in zip(KINDS, map(sum, zip(*rows, strict=True)), strict=False):
            scored[kind].append(((1 + math.tanh(score / 2)) / 2, extent))
    return {kind: _likeliest(sentences) for kind, sentences in scored.items()}


def _likeliest(sentences: list[tuple[float, Extent]]) -> list[Extent]:
    best = heapq.nlargest(_MOST_CLAUSES, sentences, key=lambda sentence: sentence[0])
    floor = max(_THRESHOLD, _SHARE_OF_BEST * best[0][0]) if best else 0
    return [extent for probability, extent in best if probability >= floor]


def candidate_sentences(contract: ContractText) -> Iterator[tuple[Extent, list[str]]]:
    """The sentences that speak of time and of lasting, each with its features."""
    for start, end in pairwise([*contract.sentence_starts, len(contract.text)]):
        end = min(end, start + _LONGEST_SENTENCE)
        sentence = contract.text[start:end].lower()
        if _TOPIC.search(sentence) and _TIME.search(sentence):
            titles = " ".join(section.title for section in contract.sections_at(start)[:2])
            titles += " attached" * contract.is_attached(start)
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
