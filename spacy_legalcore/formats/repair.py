"""Undo what marking did to LegalCore's text: garbled characters, stray markup, added spaces."""

import re

from .standoff import Standoff

# The bytes of one UTF-8 character, each read as a Latin-1 character.
_GARBLED = re.compile("[\xc2-\xc5][\x80-\xbf]|\xe2[\x80-\xbf]{2}")
_STRAY_MARKUP = re.compile(r'quant="\w+">')

# The rules never ask where the mentions are, so their result cannot show it.
_SPACING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"[^\S\n]+", " "),
        (r" ?\n ?", "\n"),
        (r" (?=[,;:!?%)\]”’®™]|'s?(?!\w)|\(s\))", ""),
        (r"(?<!\.) (?=\.(?!\d))", ""),
        (r"(?<=[(\[“‘$]) ", ""),
        (r"(?<=\w[-/‑]) (?!(?:and|or) )(?=\w)", ""),
        (r"(?<=\w) (?=[-/‑][^\W\d])", ""),
        (r"(?<=[^\W\d]) / (?=[^\W\d])", "/"),
        (r"\b((?i:co|non|pre|re|sub)) - ", r"\1-"),
    ]
]
_QUOTE = re.compile(r'( ?)"( ?)')


def repair_characters(marked: str) -> str:
    marked = _GARBLED.sub(lambda match: match[0].encode("latin-1").decode("utf-8"), marked)
    return _STRAY_MARKUP.sub("", marked)


def repair_spacing(standoff: Standoff) -> Standoff:
    """Space the whole text by rule, at mentions and elsewhere alike."""
    text = standoff.text.strip()
    for pattern, replacement in _SPACING:
        text = pattern.sub(replacement, text)
    text = _tighten_quotes(text)
    offsets = dict(zip(_visible(standoff.text), _visible(text), strict=True))
    mentions = [
        mention._replace(start=offsets[mention.start], end=offsets[mention.end - 1] + 1)
        for mention in standoff.mentions
    ]
    return Standoff(standoff.name, text, mentions)


def _visible(text: str) -> list[int]:
    return [i for i, character in enumerate(text) if not character.isspace()]


def _tighten_quotes(text: str) -> str:
    is_open = False

    def tighten(match: re.Match[str]) -> str:
        nonlocal is_open
        before = text[match.start() - 1] if match.start() and not match[1] else " "
        after = match[2] or text[match.end() : match.end() + 1]
        if before in "([" or (before.isspace() and after.isalnum()):
            is_open = True
        elif not before.isspace() or after in ",.;:)":
            is_open = False
        else:
            is_open = not is_open
        return f'{match[1]}"' if is_open else f'"{match[2]}'

    return _QUOTE.sub(tighten, text)
