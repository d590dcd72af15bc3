"""What the models know about a word from its spelling alone."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS
from spacy.strings import hash_string  # type: ignore[attr-defined]

LOWER, TITLE, UPPER, SYMBOL = range(4)
QUOTE, SEPARATOR, CONTENT = 1, 2, 3

# Words that say whether a noun is new ("any breach") or already known ("such breach").
_DETERMINERS = (
    "such said",
    "the",
    "this these that those",
    "a an",
    "any no",
    "each every all",
    "its their his her 's",
    "other additional further subsequent",
    "to shall will may must",
)
N_DETERMINERS = len(_DETERMINERS) + 1
_DETERMINER = {word: i for i, words in enumerate(_DETERMINERS, 1) for word in words.split()}
_IRREGULAR = {
    "paid": "pay",
    "sale": "sell",
    "sales": "sell",
    "sold": "sell",
    "loss": "lose",
    "lost": "lose",
    "made": "make",
    "sent": "send",
    "held": "hold",
    "bought": "buy",
    "usage": "use",
    "given": "give",
    "taken": "take",
    "written": "write",
    "provision": "provide",
    "receipt": "receive",
}
_SUFFIX = re.compile(r"(?<=\w\w)(?:ations?|ments?|ances?|ions?|ings?|ie[sd]|als?|e[sd]?|(?<!s)s)$")
# The part of speech that an ending suggests: "paying", "paid", "payment", "pays".
_ENDINGS = (
    ("ing",),
    ("ed", "paid", "sold", "made"),
    ("ion", "ment", "ance", "al", "ure", "ry"),
    ("s",),
)
N_ENDINGS = len(_ENDINGS) + 1
_PLAIN = str.maketrans("“”„‘’–—‐", '"""\'\'---')
# Far more than any word needs; it keeps a signature rule from costing more than a word.
_MAX_CHARACTERS = 40


class Entry(NamedTuple):
    """Numbers only, so that the entries of a Doc make one array."""

    lower: int
    root: int  # shared by "terminate" and "termination"
    stem: int  # the root's first four letters
    case: int
    determiner: int
    role: int
    ending: int


@lru_cache(maxsize=50_000)
def normalize(text: str) -> str:
    """A token as the models read it; empty if it is invisible."""
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    visible = (char for char in text if unicodedata.category(char)[0] not in "CZ")
    return "".join(visible)[:_MAX_CHARACTERS]


@lru_cache(maxsize=50_000)
def look_up(form: str) -> Entry:
    lower = form.lower()
    root = _SUFFIX.sub("", _IRREGULAR.get(lower, lower))[:7]
    if not form[:1].isalpha():
        case = SYMBOL
    elif len(form) > 1 and form.isupper():
        case = UPPER
    else:
        case = TITLE if form[0].isupper() else LOWER
    if form == '"':
        role = QUOTE
    elif lower in (";", "or", "and"):
        role = SEPARATOR
    else:
        role = CONTENT if form[:1].isalnum() and lower not in STOP_WORDS else 0
    ending = next((i for i, group in enumerate(_ENDINGS, 1) if lower.endswith(group)), 0)
    hashes = (hash_string(text) >> 1 for text in (lower, root, root[:4]))
    return Entry._make((*hashes, case, _DETERMINER.get(lower, 0), role, ending))
