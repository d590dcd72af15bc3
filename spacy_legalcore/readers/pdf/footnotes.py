"""A printed page's footnotes, which must not cut the sentence that runs past them."""

import re
from collections.abc import Container, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..paragraphs import ends_clause
from ..raised import LOWERED, is_note_mark, lower_raised, raised
from .printed import Page, Row, Run, Word, usual_size

_SMALLER = 0.93
_OPENING_MARK = re.compile(r"(\d{1,3})\.? (?=\S)|(\d{1,3})(?=[A-Z])|([*†‡]{1,3}|\[\d{1,3}\]) ?")


class Note(NamedTuple):
    mark: str
    text: str


def line_text(line: Run, doubts: list[str], notes: Container[str] = ()) -> str:
    """The line's words, without the marks that cite notes."""
    if isinstance(line, Row):
        doubts += line.doubts
        return line.text
    pieces = []
    for word, is_raised in zip(line.words, _raised(line), strict=True):
        # A word that stands free may be a value that was typed a little high.
        is_mark = is_raised and (word.attached or word.text in notes)
        pieces += ["" if word.attached else " ", raised(word.text) if is_mark else word.text]
    if _raised(line)[0] and line.words[1].attached:
        pieces[1] += " "
    return " ".join(lower_raised("".join(pieces), doubts, notes).split())


def split_notes(lines: Sequence[Run], page: Page, body_size: float) -> tuple[list[Run], list[Note]]:
    """Part a page's lines, without its furniture, into the body's and its notes."""
    cited = {mark for line in lines for mark in _cited_marks(line)}
    noted: set[int] = set()
    for line in sorted(lines, key=lambda line: line.baseline):
        if id(line) not in noted and _opens_notes(line, lines, page, cited, body_size):
            noted.update(map(id, _notes_from(line, lines, page, body_size)))
    notes: list[Note] = []
    for line in lines:
        if id(line) in noted:
            text, mark = line_text(line, []), _opening_mark(line)
            if mark in cited:
                notes.append(Note(mark, text.removeprefix(mark).lstrip(". ")))
            elif not notes or (mark and ends_clause(notes[-1].text)):
                notes.append(Note(mark, text))
            else:
                notes[-1] = Note(notes[-1].mark, f"{notes[-1].text} {text}".lstrip())
    return [line for line in lines if id(line) not in noted], [note for note in notes if note.text]


def _raised(line: Run) -> list[bool]:
    words = line.words

    def is_above(word: Word, other: Word) -> bool:
        lift = (other.baseline - word.baseline) / other.size
        is_small = word.size < _SMALLER * other.size
        return lift > 0.15 if is_small else lift > 0.25 and word.attached

    flags = [len(words) > 1 and is_above(words[0], words[1])]
    base = words[0]
    for before, word in pairwise(words):
        base = base if flags[-1] and len(flags) > 1 else before
        is_near = word.left - before.right < 0.6 * base.size and len(word.text) < 8
        flags.append(is_near and not word.filled_in and is_above(word, base))
    return flags


def _cited_marks(line: Run) -> list[str]:
    marks = [w.text for w, up in zip(line.words[1:], _raised(line)[1:], strict=True) if up]
    marks += re.findall(r"(?<=\S)(?:[⁰¹²³⁴-⁹]+|[*†‡]{1,3}(?!\S)|\[\d{1,3}\])", line.text)
    return [part for mark in marks for part in mark.translate(LOWERED).split(",") if part]


def _opening_mark(line: Run) -> str:
    if _raised(line)[0] and is_note_mark(line.words[0].text):
        return line.words[0].text
    mark = _OPENING_MARK.match(line.text.translate(LOWERED))
    return mark[mark.lastindex or 0] if mark else ""


def _opens_notes(
    line: Run, lines: Sequence[Run], page: Page, cited: set[str], body_size: float
) -> bool:
    is_small = line.size < _SMALLER * body_size
    is_cited = _opening_mark(line) in cited
    if isinstance(line, Row) or not (is_small or is_cited):
        return False
    has_rule = _is_under_rule(line, lines, page)
    if not (is_cited and (is_small or has_rule or _raised(line)[0])) and not (
        is_small and has_rule
    ):
        return False
    below = [other for other in lines if other.baseline > line.baseline and other.overlaps(line)]
    above = (other for other in lines if other.baseline < line.baseline and other.overlaps(line))
    return all(other.size <= 1.05 * line.size for other in below) and any(above)


def _is_under_rule(line: Run, lines: Sequence[Run], page: Page) -> bool:
    """Whether the line is just below a short rule at its margin, as the first note is."""
    return line.baseline > page.height / 2 and any(
        0.7 < (line.baseline - rule.place) / line.size < 3
        and abs(rule.start - line.left) < 4 * line.size
        and 0.08 < (rule.end - rule.start) / page.width < 0.4
        and not any(abs(rule.place - o.baseline) < 0.3 * o.size and o.overlaps(line) for o in lines)
        and sum(abs(other.place - rule.place) < 4 * line.size for other in page.rules) < 3
        for rule in page.rules[-200:]
    )


def _notes_from(first: Run, lines: Sequence[Run], page: Page, body_size: float) -> list[Run]:
    """The note's line, those below it, and those above that end the page before's last note."""
    column = sorted((line for line in lines if line.overlaps(first)), key=lambda x: x.baseline)
    start = column.index(first)
    while (
        start > 1
        and column[start - 1].size <= first.size < _SMALLER * body_size
        and column[start].baseline - column[start - 1].baseline < 2.2 * first.size
        and not _is_under_rule(column[start], lines, page)
    ):
        start -= 1
    return column[start:]


def find_body_size(pages: Sequence[Page]) -> float:
    """The size of the text in the top of the pages, where no note is."""
    words = [word for page in pages for word in page.words]
    high = [w for page in pages for w in page.words if 0.1 < w.baseline / page.height < 0.6]
    return max(usual_size(words), usual_size(high) if len(high) > 30 else 0)
