"""Carry mentions over to another copy of a text, whose spacing and a few words may differ."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from .standoff import Mention, Standoff, squeeze

_WORD = re.compile(r"[^\W\d_]+|\S")
# How far from its place in the other text a displaced word is still recognised.
_MAX_MOVE = 40


class Carried(NamedTuple):
    """standoff: The mentions on the new text. lost: Those that it lacks, at their old offsets.

    overlap: The share of the old text's words that the new one has.
    end: Where the last of those words ends in the new text.
    """

    standoff: Standoff
    lost: list[Mention]
    overlap: float
    end: int


def carry(source: Standoff, text: str) -> Carried:
    """Find each mention in `text`, which may go on past the end of the source."""
    old, new = list(_WORD.finditer(source.text)), list(_WORD.finditer(text))
    new = new[: len(old) + len(old) // 10 + _MAX_MOVE]
    pairs = _pair_words([word[0] for word in old], [word[0] for word in new])
    offsets = {
        old[i].start() + k: new[j].start() + k
        for i, j in pairs.items()
        for k in range(len(old[i][0]))
    }
    kept, lost = [], []
    for mention in source.mentions:
        start, last = offsets.get(mention.start), offsets.get(mention.end - 1)
        wording = squeeze(source.text[mention.start : mention.end])
        if start is None or last is None or squeeze(text[start : last + 1]) != wording:
            lost.append(mention)
        else:
            kept.append(mention._replace(start=start, end=last + 1))
    return Carried(
        Standoff(source.name, text, sorted(kept)),
        lost,
        len(pairs) / len(old) if old else 1.0,
        new[max(pairs.values())].end() if pairs else 0,
    )


def _pair_words(old: list[str], new: list[str]) -> dict[int, int]:
    if old == new[: len(old)]:
        return {i: i for i in range(len(old))}
    blocks = SequenceMatcher(None, old, new).get_matching_blocks()
    pairs = {i + k: j + k for i, j, size in blocks for k in range(size)}
    taken = set(pairs.values())
    shift = 0
    for i, word in enumerate(old):
        if i in pairs:
            shift = pairs[i] - i
            continue
        here = i + shift
        nearby = range(max(here - _MAX_MOVE, 0), min(here + _MAX_MOVE, len(new)))
        if word.isalpha() and (free := [j for j in nearby if j not in taken and new[j] == word]):
            pairs[i] = free[0]
            taken.add(free[0])
    return pairs
