"""The duties that "or" joins, of which one is enough: "either (1) repair ... or (3) refund"."""

import re
from itertools import pairwise
from typing import NamedTuple

from .wording import JOINERS, RELATIVES, Row, Wording

_REACH = 400
_MOST = 50


class _Link(NamedTuple):
    """What stands between two duties. `style` is that of its first list marker, if it has one."""

    joiner: str | None
    style: str
    has_comma: bool


def find_alternatives(words: Wording, rows: list[Row]) -> list[list[int]]:
    """For each row, the positions of those that may be done in its place."""
    found: list[list[int]] = [[] for _ in rows]
    links = {n: link for n in range(1, len(rows)) if (link := _link(words, rows[n - 1], rows[n]))}

    def tie(run: range) -> None:
        """Part a run into the items of its outermost list, and then each of those."""
        if len(run) < 2:
            return
        styles = {links[n].style for n in run[1:]}
        first, last = rows[run[0]], rows[run[-1]]
        start = min(part.start for part in (first.party or first.action, first.action))
        opening = _styles(words, range(start, last.action.start))
        style = next(own for own in (*opening, ";", "", *sorted(styles)) if own in styles)
        seams = [n for n in run[1:] if links[n].style == style]
        if not style:
            seams = _comma_choices(links, seams) or seams
        items = [range(*ends) for ends in pairwise([run.start, *seams, run.stop])]
        if {links[n].joiner for n in seams} - {None} == {"or"}:
            for item in items:
                for n in item:
                    found[n] += [other for other in run if other not in item]
        for item in items:
            tie(item)

    for start, stop in pairwise([n for n in range(len(rows) + 1) if n not in links]):
        if stop - start <= _MOST:
            tie(range(start, stop))
    return list(map(sorted, found))


def _comma_choices(links: dict[int, _Link], seams: list[int]) -> list[int]:
    """In "mend, swap, or recall and refund", the commas part the choices and "and" lies in one."""
    commas = [n for n in seams if links[n].has_comma]
    if {links[n].joiner for n in commas} - {None} != {"or"} or not links[commas[-1]].joiner:
        return []
    # "Mend, swap and test, or refund" may have two choices or three.
    first = next((n for n in commas if not links[n].joiner), commas[-1])
    return [] if any(links[n].joiner == "and" for n in range(first, commas[-1])) else commas


def _link(words: Wording, first: Row, second: Row) -> _Link | None:
    """None unless the two go on one statement. "Shall not sell or lease" forbids both."""
    gap = range(first.action.stop, second.action.start)
    names = [[words[i] for i in row.party or ()] for row in (first, second)]
    is_choice = first.modality == second.modality in ("obligation", "permission")
    if not is_choice or names[0] != names[1] or not 0 < len(gap) <= _REACH:
        return None
    seam = words.seam(first, second)
    # The joiner of a list's paragraphs ends the one before.
    while seam > gap.start and (not words.is_word(seam - 1) or words[seam - 1] in JOINERS):
        seam -= 1
    said = (i for i in range(seam, gap.stop) if words.is_word(i) and words[i] not in JOINERS)
    between = range(seam, next(said, gap.stop))
    styles = _styles(words, range(seam, gap.stop))
    is_item = styles and first.party == second.party
    if not is_item and any(i in words.opens for i in range(gap.start, gap.stop + 1)):
        return None
    if not styles and RELATIVES & words.among(range(seam, gap.stop)):
        return None
    joiners = [words[i] for i in between if words[i] in JOINERS]
    joiner = "and" if len(set(joiners)) > 1 else next(iter(joiners), None)
    marks = {",", ";"} & {words[i] for i in between}
    if not (joiner or styles or marks):
        return None
    return _Link(joiner, styles[0] if styles else ";" * (";" in marks), "," in marks)


def _styles(words: Wording, among: range) -> list[str]:
    labels = (words.markers[i] for i in among if i in words.markers)
    return [
        "1" if label.isdigit() else "i" if re.fullmatch("[ivx]+", label) else "Aa"[label.islower()]
        for label in labels
    ]
