"""Noticing a contract that is not in English."""

import re
from collections import Counter
from functools import lru_cache
from importlib import import_module

NOT_ENGLISH = "not in English"

# Those in Latin letters whose commonest words spaCy lists.
_LANGUAGES = "ca cs da de es et fi fr hr hu id it lt lv nb nl pl pt ro sk sl sv tr vi"
# Only words that no other of these languages is full of.
_ENGLISH = re.compile(r"(?i)the|and|shall|this|that|with|any|which|such|from|its|each|not|must")
# A script without spaces is cut into short words.
_WORD = re.compile(r"[A-Za-zÀ-ɏḀ-ỿ]{2,}|[^\W\d_\0-ɏḀ-ỿﬀ-ﬆ]{1,4}")
_STRETCH, _FEWEST_WORDS = 40, 8
_FEWEST_COMMON = 0.15
_LEAST_SHARE, _WHOLE = 0.2, 0.8


def language_warning(text: str) -> str | None:
    """None for English, and for a list of names or figures, which is in no language."""
    words = _WORD.findall(text)
    if len(words) < _FEWEST_WORDS:
        return None
    stretches = (words[start : start + _STRETCH] for start in range(0, len(words), _STRETCH))
    doubtful = [own for own in stretches if 20 * sum(map(_is_english, own)) < len(own)]
    if sum(map(len, doubtful)) < _LEAST_SHARE * len(words):
        return None
    english = _common_words("en")
    common = [_common_words(code) - english for code in _LANGUAGES.split()]
    share = sum(len(own) for own in doubtful if _is_foreign(own, common, english)) / len(words)
    if share < _LEAST_SHARE:
        return None
    if share >= _WHOLE:
        return f"{NOT_ENGLISH}: only English is read, so duties and facts are missing or wrong"
    return f"{NOT_ENGLISH} in part: about {round(share, 1):.0%} of the text is not understood"


@lru_cache(maxsize=20_000)
def _is_english(word: str) -> bool:
    return _ENGLISH.fullmatch(word) is not None


def _common_words(code: str) -> set[str]:
    return import_module(f"spacy.lang.{code}.stop_words").STOP_WORDS


def _is_foreign(words: list[str], common: list[set[str]], english: set[str]) -> bool:
    if 2 * sum("ɏ" < word[0] < "Ḁ" or word[0] > "ỿ" for word in words) > len(words):
        return True
    if 2 * sum(map(str.istitle, words)) > len(words):
        return False
    counts = Counter(map(str.lower, words))
    least = max(_FEWEST_COMMON * len(words), sum(counts[w] for w in counts.keys() & english) + 1)
    shared = (counts.keys() & own for own in common)
    return any(len(own) >= 3 and sum(map(counts.__getitem__, own)) >= least for own in shared)
