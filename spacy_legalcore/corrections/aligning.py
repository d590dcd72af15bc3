"""Find a contract's corrections although its text has changed, as it does with a new reader."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from pydantic import BaseModel

from ..annotations.reviews import UNREVIEWED
from . import file
from .file import Range, ReviewedContract, checksum

# The share of words that two texts have in common if they are one contract.
_SHARED_AT_SAME_PATH = 0.5
_SHARED_ELSEWHERE = 0.9
# Readers differ in hyphens, in the bars of tables and in characters that take no room.
_WORD = re.compile(r"[^\s\-|\xad\u200b-\u200f\u2010\u2011\u2060\ufeff]+")
# The "shall not" before a trigger is in no range of a duty, but the decision rests on it.
_LEAD = re.compile(r"[^.;:)\n\t]{0,40}\Z")


class Found(NamedTuple):
    """`key` is the checksum that they were saved under. `contract` has the new text's offsets."""

    key: str
    contract: ReviewedContract
    warnings: list[str]


def find_corrections(
    text: str, corrections: Mapping[str, ReviewedContract], source: str | None = None
) -> Found | None:
    """Contracts from one template are nearly the same text. So a file at another path than the
    reviewed one may have gained or lost a few words, but have none in the place of others."""
    if (key := checksum(text)) in corrections:
        return Found(key, corrections[key], [])
    words = Counter(_words(text))
    candidates = []
    for key, contract in corrections.items():
        reviewed = _count_words(contract.text)
        shared = (words & reviewed).total() / max(words.total(), reviewed.total(), 1)
        same_path = source is not None and _is_same_path(source, contract.title)
        if shared >= (_SHARED_AT_SAME_PATH if same_path else _SHARED_ELSEWHERE):
            candidates.append((same_path, shared, key))
    if not candidates:
        return None
    same_path, _, key = max(candidates)
    alignment = _Alignment(corrections[key].text, text)
    if alignment.has_replacements and not same_path:
        return None
    return Found(key, *_move(corrections[key], alignment))


@lru_cache(maxsize=1024)  # Each contract of a run is compared with each reviewed one.
def _count_words(text: str) -> Counter[str]:
    return Counter(_words(text))


def _is_same_path(a: str, b: str) -> bool:
    """Whether one ends in the other. This kind of path takes either slash."""
    ends = (reversed(PureWindowsPath(path).parts) for path in (a, b))
    return bool(a and b) and all(x == y for x, y in zip(*ends, strict=False))


def _words(text: str) -> list[str]:
    return [*map(_plain, _WORD.findall(text))]


def _offsets(text: str) -> list[int]:
    """The offset of each letter of the words, without the gaps. A ligature has several letters."""
    places = (range(*word.span()) for word in _WORD.finditer(text))
    return [offset for word in places for offset in word for _ in _plain(text[offset])]


def _plain(word: str) -> str:
    return unicodedata.normalize("NFKD", word).casefold()


class _Alignment:
    """The stretches that two texts share, however their words are spaced or broken."""

    def __init__(self, old_text: str, new_text: str) -> None:
        old, new = _words(old_text), _words(new_text)
        self.new_text = new_text
        self.has_replacements = False
        self._old_offsets, self._new_offsets = _offsets(old_text), _offsets(new_text)
        old_at, new_at = ([0, *accumulate(map(len, side))] for side in (old, new))
        self._stretches: list[tuple[int, int, int]] = []  # Start, end, and shift to the new text.
        for kind, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes():
            if "".join(old[a:b]) != "".join(new[c:d]):
                self.has_replacements |= kind == "replace"
                continue
            start, shift = old_at[a], new_at[c] - old_at[a]
            if self._stretches and self._stretches[-1][1:] == (start, shift):
                start = self._stretches.pop()[0]
            self._stretches.append((start, old_at[b], shift))

    def move(self, place: Range) -> Range:
        """Raises a LookupError unless the new text has the same words, unbroken."""
        start, end = (bisect_left(self._old_offsets, offset) for offset in place)
        index = bisect_right(self._stretches, start, key=lambda stretch: stretch[0]) - 1
        if index < 0 or not start < end <= self._stretches[index][1]:
            raise LookupError(place)
        shift = self._stretches[index][2]
        return self._new_offsets[start + shift], self._new_offsets[end - 1 + shift] + 1


def _move(contract: ReviewedContract, alignment: _Alignment) -> tuple[ReviewedContract, list[str]]:
    warnings = [f"the corrections to {contract.title} were made on another text, and are aligned"]
    changes: dict[str, Any] = {"text": alignment.new_text, "sha256": checksum(alignment.new_text)}
    for name in ("duties", "links", "parties", "term", "causes"):
        if (entries := getattr(contract, name)) is None:
            continue
        changes[name] = []
        for entry in entries:
            try:
                changes[name].append(_move_entry(entry, contract.text, alignment))
            except LookupError as error:
                if decision := _name_decision(entry):
                    words = " ".join(contract.text[slice(*error.args[0])].split())[:100]
                    warnings.append(f'not applied, as its words changed: the {decision} "{words}"')
    ends = {end for link in changes["links"] for end in (link.antecedent, link.mention)}
    return contract.model_copy(update={**changes, "events": sorted(ends)}), warnings


def _move_entry(entry: BaseModel, text: str, alignment: _Alignment) -> BaseModel:
    changes: dict[str, Any] = {}
    for name, value in entry:
        if isinstance(value, tuple):
            changes[name] = alignment.move(value)
        elif isinstance(value, list):
            changes[name] = [*map(alignment.move, value)]
        elif isinstance(value, BaseModel):
            changes[name] = _move_entry(value, text, alignment)
    if isinstance(entry, file.StoredDuty):
        start, end = entry.trigger
        earliest = entry.party[0] if entry.party and entry.party[0] < start else 0
        lead = _LEAD.search(text, max(earliest, start - 40), start)
        alignment.move((lead.start() if lead else start, end))
    return entry.model_copy(update=changes)


def _name_decision(entry: BaseModel) -> str | None:
    """None for what the model found and the reviewer left alone."""
    match entry:
        case file.ReviewedDuty():
            return None if entry.status == UNREVIEWED else f"{entry.status} duty"
        case file.ReviewedLink():
            return "removed link" if entry.removed else None
        case file.ReviewedValue():
            return f"corrected term ({entry.field})"
    return "party" if isinstance(entry, file.ReviewedParty) else "removed cause"
