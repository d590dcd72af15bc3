"""A model's replies, read as mentions and clusters. What cannot be used is counted."""

import html
import re
from difflib import SequenceMatcher
from typing import NamedTuple

_WORD = re.compile(r"[^\W\d_]+|\d+|\S")
_MARK = re.compile(r"(</?e>)")
_NUMBER = r'\s*+"?[0-9]{1,9}+"?\s*+'
_GROUP = re.compile(rf"\[{_NUMBER}(?>(?:,{_NUMBER})*)\]")
_GROUPS = re.compile(rf"\[\s*+(?>(?:{_GROUP.pattern}\s*+,?\s*+)*)\]")


class Mentions(NamedTuple):
    """offsets: Characters of the sentence. invented: Marks on words that it does not have."""

    offsets: list[tuple[int, int]]
    invented: int = 0


class Clusters(NamedTuple):
    """clusters: Positions from 0. invented: Numbers that no mention has."""

    clusters: list[list[int]]
    invented: int = 0


def parse_mentions(reply: str, sentence: str, *, cut: bool = False) -> Mentions | None:
    """Find the marks of a copied sentence in the original. None if the reply is no such copy.

    cut (bool): The reply stopped early, so its finished marks are taken however short it is.
    """
    copy, marks, opened = "", [], None
    for piece in _MARK.split(_answer(reply)):
        if piece == "<e>" and opened is None:
            opened = len(copy)
        elif piece == "</e>" and opened is not None:
            marks.append((opened, len(copy)))
            opened = None
        elif _MARK.fullmatch(piece):
            return None
        else:
            copy += html.unescape(piece)
    copied, original = list(_WORD.finditer(copy)), list(_WORD.finditer(sentence))
    a, b = ([word[0].lower() for word in side] for side in (copied, original))
    matcher = SequenceMatcher(None, a, b, autojunk=False)
    source = {i + k: j + k for i, j, size in matcher.get_matching_blocks() for k in range(size)}
    if not cut and (opened is not None or 2 * len(source) < len(original)):
        return None
    offsets = []
    for start, end in marks:
        words = [i for i, word in enumerate(copied) if word.end() > start and word.start() < end]
        found = [source[i] for i in words if i in source]
        if found and len(found) == len(words) == found[-1] - found[0] + 1:
            offsets.append((original[found[0]].start(), original[found[-1]].end()))
    return Mentions(offsets, len(marks) - len(offsets))


def parse_clusters(reply: str, n_mentions: int, *, cut: bool = False) -> Clusters | None:
    """Read arrays of mention numbers, merging any that overlap. None if there is no such array.

    cut (bool): The reply stopped early, so its finished groups are taken.
    """
    answer = _answer(reply)
    if not cut:
        answer = max(_GROUPS.findall(answer), key=len, default="")
        if not answer:
            return None
    clusters: list[set[int]] = []
    invented: set[int] = set()
    for group in _GROUP.findall(answer):
        positions = {int(number) - 1 for number in re.findall(r"[0-9]+", group)}
        known = {i for i in positions if 0 <= i < n_mentions}
        invented |= positions - known
        merged = known.union(*(cluster for cluster in clusters if cluster & known))
        clusters = [cluster for cluster in clusters if not cluster & known] + [merged]
    return Clusters(sorted(sorted(c) for c in clusters if len(c) > 1), len(invented))


def _answer(reply: str) -> str:
    """The reply without the drafts that a reasoning model puts first."""
    return reply.rpartition("</think>")[2].partition("<think>")[0]
