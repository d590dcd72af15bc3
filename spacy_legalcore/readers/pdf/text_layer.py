"""Fonts that name the wrong letters, so that a PDF's text differs from what its pages show."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from .printed import Page

# Parts of common words around a ligature, which is one glyph and often gets another's name.
_TELLTALES = {
    "ti": "no_ce no_f par_es a_on ec_on di_on ric_on u_on men_on op_on ec_ve la_ve en_t un_l "
    "den_al wri_ng ra_ng cer_f con_nu ar_cle ran_es bili_es iden_f sa_sf ac_v quan_t ini_a "
    "_me$ _mes$ _mely _tle",
    "tt": "wri_en a_ach a_orney ma_er mi_ed le_er se_le a_empt a_end commi_ee",
    "ft": "^a_er$ herea_er eina_er so_ware dra_$ ^fi_een ^fi_y",
    "tf": "pla_orm por_olio",
    "tti": "se_ng mi_ng",
    "fi": "con_den speci_ bene_t de_n noti_ certi_ modi_ identi_ ^_nal ^_rst",
    "ff": "e_ect o_er$ e_ort di_er",
    "ffi": "o_ce a_liat su_cien",
    "fl": "con_ict re_ect in_at",
}
_SIGN = r"([^a-z\s'’-]|[^\x00-\x7f’–—‐‑])"
_PATTERNS = {
    ligature: re.compile("|".join(part.replace("_", _SIGN) for part in parts.split()))
    for ligature, parts in _TELLTALES.items()
}
_INSIDE_WORD = re.compile(
    r"(?<=[A-Za-z])[^A-Za-z\s'’‘\-–—‐‑/.,;:_](?=[a-z])|(?<=[a-z])[A-Z](?=[a-z])"
)
_USUAL = re.compile(
    r"\([A-Za-z]{1,5}\)|@.*\.\w|://|www\.|[À-ÿ]|\[[A-Za-z]+\]|^\W*Ma?c[A-Z]|\Ws\W*$"
)
_DROPPED = re.compile(
    r"\b(?:[Nn]o ?ces?|[Pp]ar ?es|(?:[Tt]ermina|[Ii]nforma|[Oo]bliga|[Ss]ec) ?ons?|[Ww]ri ?en"
    r"|[Cc]on ?den(?:ti)?al|[Ee] ?ective)\b"
)
_ENGLISH = re.compile(r"\b(?:the|of|and|to|or|in|shall|by|for|is|any|will|be|this)\b", re.I)
_FEWEST_LETTERS = 120


def mend_ligatures(pages: Sequence[Page]) -> dict[int, str]:
    """Put back each ligature that common words give away, as in "no(ce". Say what, by page."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    suspects = {w.text for page in pages for w in page.words if _is_suspect(w.text)}
    for suspect in suspects:
        for ligature, sign in _telltales(suspect):
            votes[sign][ligature] += 1
    mended = {}
    for sign, counts in votes.items():
        ligature, count = counts.most_common(1)[0]
        is_common = count >= sum(sign in word for word in suspects) / 4
        if is_common and (count > 1 or (sign.isalpha() and not sign.isascii())):
            mended[sign] = ligature
    examples: dict[int, str] = {}
    for number, page in enumerate(pages if mended else (), 1):
        for word in page.words:
            if (text := _mend(word.text, mended)) != word.text:
                examples.setdefault(number, f'"{word.text}" is read as "{text}"')
                word.text = text
    return examples


def find_garbled(pages: Sequence[Page]) -> dict[int, str]:
    """An example from each page whose words are still broken."""
    odd: dict[str, set[str]] = defaultdict(set)
    for page in pages:
        for word in page.words:
            if _is_suspect(word.text):
                for sign in _INSIDE_WORD.findall(word.text):
                    odd[sign].add(word.text)
    broken = {
        word
        for sign, words in odd.items()
        for word in words
        if (len(words) > 2 and not (sign.isascii() and sign.isalpha()) and sign not in '("“')
        # One name such as DuPont shows nothing.
        or (_telltales(word) and (word[0].islower() or not sign.isupper()))
    }
    examples = {}
    for number, page in enumerate(pages, 1):
        words = [word.text for word in page.words]
        text = "".join(w.text if w.attached else f" {w.text}" for w in page.words)
        lost = (word for word in words if word in broken or ("\ufffd" in word and len(word) > 2))
        if example := next(lost, None) or next(iter(_DROPPED.findall(text)), None):
            examples[number] = example
        elif _is_gibberish(text):
            examples[number] = text[:30].strip()
    return examples


def _is_suspect(word: str) -> bool:
    return _INSIDE_WORD.search(word) is not None and not _USUAL.search(word)


def _telltales(word: str) -> set[tuple[str, str]]:
    """Each ligature that the word seems to have, and the sign that stands for it."""
    word = word.rstrip('.,;:)”"')
    return {
        (ligature, match[match.lastindex or 0])
        for ligature, pattern in _PATTERNS.items()
        for form in {word, word[:1].lower() + word[1:]}
        for match in pattern.finditer(form)
    }


def _mend(word: str, ligatures: dict[str, str]) -> str:
    for sign in ligatures.keys() & set(word) if not _USUAL.search(word) else ():
        told = sorted(ligature for ligature, found in _telltales(word) if found == sign)
        if sign == "\ufffd" and len(told) != 1:
            continue  # It stands for any glyph that has no name.
        ligature = told[0] if sign == "\ufffd" else ligatures[sign]
        word = re.sub(rf"(?<=[A-Za-z]){re.escape(sign)}(?=[a-z])", ligature, word)
        # At the edge of a word, punctuation or a capital may well be itself.
        if (ligature, sign) in _telltales(word) or (sign.isalpha() and not sign.isascii()):
            word = word.replace(sign, ligature)
    return word


def _is_gibberish(text: str) -> bool:
    """Whether a page of text has no common English word and few vowels, or no whole words."""
    words = re.findall(r"[^\W\d_]+", text)
    letters = "".join(words).lower()
    if len(letters) < _FEWEST_LETTERS:
        return False
    if not 1.5 < len(letters) / len(words) < 20:
        return True
    vowels = sum(map(letters.count, "aeiou"))
    return len(_ENGLISH.findall(text)) < len(words) / 50 and vowels < 0.27 * len(letters)
