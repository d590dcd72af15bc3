"""Where a contract uses its defined terms."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from string import ascii_lowercase

from .text import Extent

_SIGN = "[&$%#@]"
_WORD = re.compile(rf"[^\W_]+|{_SIGN}")
_BETWEEN_WORDS = re.compile(r"[-\s/'.,+]{0,3}")
_DETERMINERS = {
    *("The", "This", "That", "These", "Those", "Such", "Each", "Any", "All", "An", "No", "Said"),
    *("If", "In", "Of", "To", "Entire", "For", "And", "Or", "By", "Under"),
}
_PREVIOUS_WORD = re.compile(r"\b([A-Z][a-z]+|[A-Z]{2,}) $")
_ENDS_MANY_NAMES = {"agreement", "act", "code", "company", "corporation", "bank", "plan"}

Key = tuple[str, ...]


def term_key(term: str) -> Key:
    """What the forms of a term share: "Products", "PRODUCT" and "Product(s)" have one key."""
    return tuple(map(_singular, _WORD.findall(term.lower().replace("(s)", ""))))


def find_uses(text: str, terms: dict[Key, str], skip: Iterable[Extent]) -> dict[Key, list[Extent]]:
    """The mentions of each term. The longest term wins, and a capital in it must be kept.

    terms (dict[Key, str]): Each term as it is written where it is defined.
    skip (Iterable[Extent]): Ranges that hold no uses, such as headings and legal names.
    """
    uses: dict[Key, list[Extent]] = {key: [] for key in terms}
    prefixes = {key[:n] for key in terms for n in range(1, len(key) + 1)}
    openers = {form for key in terms for form in (key[0], *_plurals(key[0]))}
    skipped = sorted(skip, reverse=True)
    reached = 0
    # Most words start with a small letter, and few terms do.
    small = {key[0][0] for key, term in terms.items() if not term[0].isupper()}
    unused = "".join(letter for letter in ascii_lowercase if letter not in small)
    pattern = re.compile(rf"[^\W_{unused}](?<![^\W_].)[^\W_]*|{_SIGN}")
    for word in pattern.finditer(text):
        if word[0].lower() not in openers or word.start() < reached:
            continue
        while skipped and skipped[-1].end <= word.start():
            skipped.pop()
        if skipped and skipped[-1].start <= word.start():
            continue
        for key, end in reversed(_keys_from(text, word, prefixes)):
            if key in terms and _is_use(text, Extent(word.start(), end), key, terms[key]):
                uses[key].append(Extent(word.start(), end))
                reached = end
                break
    return uses


def _keys_from(text: str, first: re.Match[str], prefixes: set[Key]) -> Sequence[tuple[Key, int]]:
    found: list[tuple[Key, int]] = []
    key: Key = ()
    word: re.Match[str] | None = first
    while word and (key := (*key, _singular(word[0].lower()))) in prefixes:
        found.append((key, word.end()))
        gap = _BETWEEN_WORDS.match(text, word.end())
        word = gap and _WORD.match(text, gap.end())
    return found


def _is_use(text: str, use: Extent, key: Key, term: str) -> bool:
    words = text[use.start : use.end]
    if words != term and not term.islower():
        written = zip(_WORD.findall(words), _WORD.findall(term), strict=False)
        if any(a.islower() and b[0].isupper() and a not in ("of", "and") for a, b in written):
            return False
        if term.isupper() and len(term) < 4 and not words.startswith(term):
            return False  # "IT" and "It"
    if len(key) == 1 and key[0] in _ENDS_MANY_NAMES:  # "the Credit Agreement"
        previous = _PREVIOUS_WORD.search(text[max(use.start - 24, 0) : use.start])
        return not previous or words.isupper() or previous[1].title() in _DETERMINERS
    return True


@lru_cache(maxsize=10_000)
def _singular(word: str) -> str:
    if len(word) < 4 or word[-1] != "s" or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


def _plurals(word: str) -> tuple[str, ...]:
    return word + "s", word + "es", word[:-1] + "ies"
