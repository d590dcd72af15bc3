"""English tokens in linear time, split wherever a contract glues two words together.

spaCy's English tokenizer strips one affix at a time, which is quadratic on a signature line, and
stops filling its cache at a text's first special case, such as a line break. Here the same
`Tokenizer` class runs with neither: one pattern finds the tokens of each unbroken string.
"""

import re
from collections.abc import Callable

import spacy
from spacy.lang.en.tokenizer_exceptions import TOKENIZER_EXCEPTIONS
from spacy.language import Language
from spacy.tokenizer import Tokenizer

TOKENIZER_NAME = "spacy-legalcore.Tokenizer.v1"

# How many distinct unbroken strings are remembered. spaCy's 10,000 fill within a few contracts.
_CACHE_SIZE = 200_000

_LETTER = r"[^\W\d_]"
# Combining accents and soft hyphens belong to their word.
_LETTERS = rf"{_LETTER}++(?>(?:[\u0300-\u036f\u00ad]++{_LETTER}*+)*)"
_CLITIC = rf"['’](?i:s|d|m|ll|re|ve)(?!{_LETTER})"
_ABBREVIATIONS = "|".join(
    sorted(text[:-1] for text in TOKENIZER_EXCEPTIONS if re.fullmatch(r"[A-Za-z]{2,}\.", text))
)
_KINDS = "|".join(
    [
        r"""(?:https?://|www\.)[^\s<>()\[\]"“”'‘’]*[\w/]""",
        r"[^\W_][\w.+-]{0,63}+@[\w-]++(?>(?:\.[\w-]++)+)",
        r"[^\W_]{1,63}+\.(?:com|org|net|gov|edu)\b",
        rf"(?>(?:[A-Za-z]\.){{2,}})(?:[A-Z]\b)?|(?:[A-Z]\.)+[A-Z]\b|Ph\.D\.|(?:{_ABBREVIATIONS})\.",
        r"[A-Z](?>(?:\.\d++)+)|[A-Za-z]\.(?!\.)",
        # "1,000.50", "3.2", "1st" and "10b5" are whole; "30days" and "3.2Notice" are not.
        rf"\d++(?>(?:[.,:/]\d++)*)(?>(?:{_LETTER}{{1,2}}(?!{_LETTER})\d*+)*)",
        r"(?i:can(?=not\b)|[a-z]{2,6}(?=n['’]t\b)|n['’]t\b)",
        r"[A-Z]{1,3}&[A-Z]{1,3}\b|(?:US|[AC])\$",
        rf"{_LETTER}{{1,3}}\d++(?>(?:{_LETTER}{{1,2}}(?!{_LETTER})\d*+)*)",
        rf"(?:[ODLodl](?!{_CLITIC})['’](?={_LETTER}))?{_LETTERS}",
        rf"(?<=[\w.)]){_CLITIC}",
        r"_++|\.++|-++|\*++|=++|#++|\S",
    ]
)
TOKEN = re.compile(_KINDS)


@spacy.registry.tokenizers(TOKENIZER_NAME)
def create_tokenizer() -> Callable[[Language], Tokenizer]:
    return _build_tokenizer


def _build_tokenizer(nlp: Language) -> Tokenizer:
    # Every token is an "infix", so the tokenizer cuts at both ends of each match.
    return Tokenizer(nlp.vocab, infix_finditer=TOKEN.finditer, max_cache_size=_CACHE_SIZE)


def blank_pipeline() -> Language:
    """Return an English pipeline with the contract tokenizer and no components."""
    return spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": TOKENIZER_NAME}}})
