"""Choosing, among the numbers that might open a section, those that count up together."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from .flat import FlatText
from .markers import Kind, Marker, Place

# What a step adds to the evidence of the marker that it leads to.
_NEXT = 1.5
_SKIP = -0.5
_JUMP = -1.9
_OTHER_STYLE = -2.0
# Dearer than a short numbered list inside a section can pay for.
_RESTART = -22.0
_JUMP_BACK = -25.0

_LONGEST_LEAD_IN = 1000

Number = tuple[int, ...]


class _Chain(NamedTuple):
    score: float
    marker: Marker
    top_style: str | None
    previous: "_Chain | None"


def choose_sequence(markers: Sequence[Marker], restarts: Sequence[int]) -> list[Marker]:
    """The best-scoring sequence of markers. Numbering may start again at any of `restarts`.

    Each chain is filed under the numbers that could follow it, which keeps the search linear.
    """
    awaiting: dict[Number, dict[str | None, tuple[float, _Chain]]] = {}
    best: _Chain | None = None
    best_before_restart: _Chain | None = None
    part = 0
    for marker in markers:
        if (reached := bisect_left(restarts, marker.start)) > part:
            part, best_before_restart = reached, best
        number = marker.number
        is_top, is_first = len(number) == 1, max(number) == 1
        opening = 0.0 if is_first else _JUMP
        score, previous = opening, None
        if best_before_restart is not None:
            score, previous = best_before_restart.score + opening, best_before_restart
        if best is not None:
            step = _JUMP if number > best.marker.number else _RESTART if is_first else _JUMP_BACK
            if is_top and step == _JUMP and best.top_style not in (None, marker.style):
                step += _OTHER_STYLE
            if best.score + step > score:
                score, previous = best.score + step, best
        for style, (offer, chain) in awaiting.get(number, {}).items():
            if is_top and style not in (None, marker.style):
                offer += _OTHER_STYLE
            if offer >= score:
                score, previous = offer, chain
        inherited = previous.top_style if previous and not is_first else None
        chain = _Chain(
            score + marker.evidence, marker, marker.style if is_top else inherited, previous
        )
        if chain.score > (best.score if best else 0):
            best = chain
        for successor, step in _successors(number):
            offers = awaiting.setdefault(successor, {})
            rival = offers.get(chain.top_style)
            if rival is None or chain.score + step > rival[0]:
                offers[chain.top_style] = (chain.score + step, chain)
    chosen = []
    while best is not None:
        chosen.append(best.marker)
        best = best.previous
    return chosen[::-1]


@lru_cache(maxsize=4096)
def _successors(number: Number) -> list[tuple[Number, float]]:
    steps = [((*number, 1), _NEXT), ((*number, 2), _SKIP)]
    for depth, value in enumerate(number):
        stem = number[:depth]
        steps.append(((*stem, value + 1), _NEXT))
        steps.append(((*stem, value + 1, 1), _NEXT - 1))
        steps.append(((*stem, value + 2), _SKIP))
    return [*steps, ((number[0] + 1, 0), _NEXT)]


def follows(earlier: Marker, later: Marker) -> bool:
    return any(number == later.number and step > 0 for number, step in _successors(earlier.number))


def drop_inner_lists(chosen: list[Marker]) -> list[Marker]:
    """Remove each run that counts from one and after which the outer numbering carries on."""
    kept: list[Marker] = []
    interrupted: int | None = None
    for marker in chosen:
        if kept and not follows(kept[-1], marker):
            if interrupted is not None and follows(kept[interrupted], marker):
                del kept[interrupted + 1 :]
                interrupted = None
            elif marker.number == (1,) and interrupted is None:
                interrupted = len(kept) - 1
        kept.append(marker)
    return kept


def number_indented_lists(flat: FlatText, markers: Sequence[Marker]) -> None:
    """Read a Markdown "1." that is indented under "3." as 3.1."""
    # The open lists, each with its indent and its last marker. The first is at the margin.
    stack: list[tuple[int, Marker]] = []
    under_item = False
    for marker in markers:
        if (indent := flat.indent(marker.start)) is None:
            continue
        if marker.kind is not Kind.NUMBER:
            under_item |= marker.kind is Kind.ITEM and marker.place >= Place.CLAUSE
            continue
        if marker.style != "{}." or len(marker.number) > 1:
            if marker.evidence > 1:
                stack.clear()
            continue
        if indent == 0:
            stack, under_item = [(0, marker)], False
            continue
        (value,) = marker.number
        continued = [d for d in range(1, len(stack)) if stack[d][1].number[-1] == value - 1]
        if continued:
            del stack[min(continued, key=lambda d: abs(stack[d][0] - indent)) :]
        elif not (
            value == 1
            and stack
            and not under_item
            and indent > stack[-1][0]
            and marker.start - stack[-1][1].start < _LONGEST_LEAD_IN
            and (len(stack) > 1 or stack[0][1].evidence > 2 or stack[0][1].number == (1,))
        ):
            continue
        marker.number = (*stack[-1][1].number, value)
        marker.name = ".".join(map(str, marker.number))
        stack.append((indent, marker))
        under_item = False
