"""The numbers that a draft or a court paper has in its margin, beside its lines."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..paragraphs import runs_on, starts_with_label
from .printed import Page, Word, word_lines

_RULED_PAPER = 20
_PROSE_LENGTH = 25


def remove_line_numbers(pages: Sequence[Page]) -> None:
    margins = [list(_margins(page)) for page in pages]
    # A short page shows little, so it goes by the pages that have numbers in the same place.
    places = {
        round(numbers[-1].right)
        for page, found in zip(pages, margins, strict=True)
        for numbers in found
        if _count_lines(numbers, page)
    }
    for page, found in zip(pages, margins, strict=True):
        for numbers in found:
            if any(round(numbers[-1].right) + shift in places for shift in range(-12, 13)):
                unwanted = set(map(id, numbers))
                page.words = [word for word in page.words if id(word) not in unwanted]


def _margins(page: Page) -> Iterator[list[Word]]:
    """The rising numbers that stand to the left of all the text, and those to the right."""
    numbers = [w for w in page.words if w.text.isascii() and w.text.isdecimal() and not w.text[5:]]
    if not numbers:
        return
    # A header or footer may reach into the margin.
    text = [
        word
        for word in page.words
        if not word.text.isdecimal() and 0.09 < word.baseline / page.height < 0.92
    ]
    left = min((word.left for word in text), default=page.width / 4)
    right = max((word.right for word in text), default=page.width)
    for side in ([n for n in numbers if n.right < left], [n for n in numbers if n.left > right]):
        side.sort(key=lambda word: word.baseline)
        steps = [int(b.text) - int(a.text) for a, b in pairwise(side)]
        if side and sum(step <= 0 for step in steps) <= len(steps) / 4:
            yield side


def _count_lines(numbers: list[Word], page: Page) -> bool:
    """Whether they count lines. Clauses and the rows of a table may have bare numbers too."""
    steps = [int(b.text) - int(a.text) for a, b in pairwise(numbers)]
    step = max(set(steps), key=steps.count, default=0)
    if step < 1 or len(numbers) < (3 if step == 1 else 2):
        return False
    unwanted = set(map(id, numbers))
    lines = word_lines(word for word in page.words if id(word) not in unwanted)
    texts = [" ".join(word.text for word in line) for line in lines]
    baselines = [line[0].baseline for line in lines]
    beside = [bisect_right(baselines, n.baseline + 0.5 * n.size) - 1 for n in numbers]
    pitches = [b.baseline - a.baseline for a, b in pairwise(numbers)]
    if len(numbers) >= _RULED_PAPER and max(pitches) < 1.15 * min(pitches):
        apart = {b - a for a, b in pairwise(beside)}
        if apart != {1}:
            return len(apart) > 1
    in_step = sum(b - a <= step for a, b in pairwise(beside)) >= 0.75 * len(steps)
    # No clause starts in mid-sentence, or has two numbers.
    are_no_clauses = sum(
        starts_with_label(texts[i])
        or (i > 0 and len(texts[i - 1]) > _PROSE_LENGTH and runs_on(texts[i - 1], texts[i]))
        for i in beside
        if i >= 0
    )
    return in_step and (are_no_clauses >= len(numbers) / 5 or step in (5, 10))
