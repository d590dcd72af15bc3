"""Prose in capitals, rewritten in the case that it would usually have."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

from spacy.lang.en.stop_words import STOP_WORDS

from .sentences import PAGE_FURNITURE, find_sentence_starts

# Written by `python -m scripts usual-case`.
USUAL_CASE = Path(__file__).with_name("usual_case.json")

VERB_IN_CAPITALS = re.compile(
    r"\b(?:SHALL|(?<!AT[ -])WILL|MUST|MAY(?! \d)|(?<!AS )IS|ARE|HAS|HAVE|DOES|MEANS|AGREES?|HEREBY"
    r"|MAKES|DISCLAIMS|WAIVES?|ACKNOWLEDGES?|WARRANTS(?= THAT)|REPRESENTS)\b"
)
_RUN = re.compile(r"(?<![^ \n])[^a-z]{50,}(?![^ \n])")
_WORD = re.compile(r"[^\W\d_]+")
_NUMBER = (
    r"(?:(?i:section|article|clause|§) ?)?(?:(?:[A-Z]\.)?\d[\d.]*\)?|[IVX]+\.|[A-Z]\.|\(\w{1,4}\))"
)
_NUMBERED = re.compile(rf"{_NUMBER}(?:\s|$)")
_ONLY_NUMBER = re.compile(rf"{_NUMBER}\s")
_FIRST_LETTER = re.compile(rf'(?:(?!Section|Article){_NUMBER} )?"?(?=[a-z])')
# A heading that only a number parts from its text, as in "ARTICLE 2 FEES 2.1 BUYER SHALL".
_RUN_IN_HEADING = re.compile(
    r"(?:(?<=[.:\n] )|(?<=\n)|\A)(?P<heading>(?:ARTICLE \w+\.?|\d\d?\.) [A-Z][A-Z ,;&'-]{2,70} )"
    r"(?:(?<!SECTION )(?=\d\d?\.0?1[. ])|(?=\(A\) ))"
)
# A line that stops in mid-sentence, and what it is parted from the rest by.
_BROKEN_OFF = re.compile(rf"[A-Z,] [A-Z]+,?(?<!; AND)(?<!; OR)\n(?:{PAGE_FURNITURE}\n){{0,3}}")
_MORE_PROSE = re.compile(
    r"(?!WHEREAS|NOW,? |IN WITNESS|EXHIBIT|SCHEDULE)[A-Z](?:[^\n:]{40}|[^\n]*[.;]\n)"
)
_BEFORE_COLON = re.compile(r"[^:]{3,60}: ")
_TERM = re.compile(
    r"""(?<![^\s(\[])["'](?:THE )?([A-Z][\w &'/-]{1,60}?)[,.]?["'](?!\w)"""
    r"|(?:(?<=\n)|(?<=[.\d)] ))((?:[A-Z]+ ){1,4}?)(?:SHALL MEAN|MEANS)\b"
)
_LEGAL_FORM = re.compile(
    r"\b(?:INC|LLC|LLP|LTD|PLC|CORP|CO|GMBH|AG|L\.?P|L\.L\.C|[NS]\.A|[BN]\.V)\b"
    r"|\b(?:LIMITED|CORPORATION|COMPANY|BANK)(?=,? \(|, AN? )"
)
_BEFORE_FORM = re.compile(r"(?:[A-Z][\w'-]*,? (?:& )?){1,5}\Z")
_BEFORE_VERB = re.compile(r"\b(?:SHALL|WILL|MAY|MUST|NOT) \Z")
# Forms that depend on what stands beside them.
_FIXED = re.compile(
    r"(?P<lower>(?<=\w')(?:S|T|LL|RE|VE)\b|(?<=\d)(?:ST|ND|RD|TH)\b|\b(?:E\.G|I\.E|[AP]\.M)\.)"
    r"|(?P<item>(?<=\()(?:[A-Z]{1,2}|[IVX]+)(?=\)))"
    r"|(?P<upper>(?:(?<=EXHIBIT )|(?<=SCHEDULE )|(?<=ANNEX )|(?<=APPENDIX )|(?<=ARTICLE ))"
    r"(?:[A-Z]|[IVX]+)\b|\b(?:[A-Z]\.){2,}|\b[B-Z]\b|\bUS(?= ?\$| DOLLAR)"
    r"|\AA(?=[.)][ \d])|\AWHEREAS|IN WITNESS [WT]HEREOF|\ANOW,? THEREFORE)"
    r"|(?P<title>\bMAY(?= \d)|(?<=\d )MAY(?=[,.;])"
    r"|\b(?:SECTION|ARTICLE|SCHEDULE)S?(?= \d| [A-Z]\b))"
)
_ENGLISH_ENDING = re.compile(r"\w{3}(?:ing|ed|ly|ions?|ments?|able|ness|ities|ity|ive|ous)\Z")
_SHORTEST_PROSE, _LONGEST_HEADING = 8, 12

Phrases = dict[str, list[list[str]]]


def restore_case(text: str) -> str:
    """Flat text of the same length. Headings, names and lists in a mixed text are left alone."""
    runs = [run.span() for run in _RUN.finditer(text) if VERB_IN_CAPITALS.search(run[0])]
    if not runs:
        return text
    is_whole = 2 * sum(end - start for start, end in runs) > len(text)
    phrases = _find_phrases(text.upper())
    parts, reached = [], 0
    for offset, stop in runs:
        for start, end, is_heading in _sentences(text[offset:stop], is_whole):
            own = text[offset + start : offset + end]
            cased = _as_heading(own) if is_heading else _as_prose(own, phrases, is_whole)
            opens = start or not offset or text[offset - 1] == "\n" or text[offset - 2] in '.?!"'
            parts += [text[reached : offset + start], _opened(cased) if opens else cased]
            reached = offset + end
    text = "".join(parts) + text[reached:]
    return text.replace("/S/", "/s/").replace("BY:", "By:") if is_whole else text


@cache
def _usual() -> tuple[dict[str, str], list[str]]:
    listed = json.loads(USUAL_CASE.read_text(encoding="utf-8"))
    return {word.lower(): word for word in listed["words"].split()}, listed["pairs"]


def _sentences(run: str, is_whole: bool) -> Iterator[tuple[int, int, bool]]:
    """Those to rewrite, and whether each is a heading that runs into its paragraph."""
    previous = "\n"
    starts = {*find_sentence_starts(_recased(run, run.title())), len(run)}
    headings = set()
    if is_whole:
        starts -= {
            start
            for broken in _BROKEN_OFF.finditer(run)
            if _goes_on(run, broken)
            for start in range(broken.start() + 1, broken.end() + 1)
        }
        for found in _RUN_IN_HEADING.finditer(run):
            if not VERB_IN_CAPITALS.search(found[0]):
                starts = starts.difference(range(*found.span())) | {*found.span()}
                headings.add(found.start())
    for start, end in pairwise(sorted(starts)):
        own = run[start:end]
        if start in headings:
            previous = own
            continue
        has_verb, length = VERB_IN_CAPITALS.search(own), len(own.split())
        is_numbered = _NUMBERED.match(own) or _ONLY_NUMBER.fullmatch(previous)
        is_brief = not has_verb and length <= _LONGEST_HEADING
        if not is_whole:
            if has_verb and length >= _SHORTEST_PROSE:
                heading = _BEFORE_COLON.match(own)
                is_headed = heading and has_verb.start() > heading.end()
                yield start + (heading.end() if heading and is_headed else 0), end, False
        elif is_brief and is_numbered and not previous.endswith((";\n", "AND\n", "OR\n")):
            if own.endswith(". ") or not own[0].isalpha():
                yield start, end, own[0] != "(" or own.endswith(". ")
        elif not (is_brief and previous[-1] == "\n" and own.rstrip()[-1:] not in ".,;:"):
            yield start, end, False
        previous = own


def _goes_on(run: str, broken: re.Match[str]) -> bool:
    """Whether the line was prose, and neither a number nor a heading comes next."""
    stop = run.index("\n", broken.start())
    line = run[run.rfind("\n", 0, stop) + 1 : stop]
    after = run[broken.end() : broken.end() + 60]
    is_prose = len(line.split()) > _LONGEST_HEADING or VERB_IN_CAPITALS.search(line)
    return bool(is_prose and _MORE_PROSE.match(after) and not _NUMBERED.match(after))


def _find_phrases(text: str) -> Phrases:
    """The defined terms and the companies' names, by their first word, the longest first."""
    found = {quoted or bare for quoted, bare in _TERM.findall(text)}
    found.update(["PARTY A"] * ("PARTY B " in text))
    for form in _LEGAL_FORM.finditer(text):
        if before := _BEFORE_FORM.search(text, max(form.start() - 80, 0), form.start()):
            words = _WORD.findall(before[0])
            stops = [i for i, word in enumerate(words) if word.lower() in STOP_WORDS]
            if words[stops[-1] if stops else 0] not in ("A", "AN"):
                name = words[stops[-1] + 1 if stops else 0 :]
                found.update([" ".join(name), " ".join([*name, form[0]])] * bool(name))
    phrases: Phrases = defaultdict(list)
    for phrase in sorted(found.union(_usual()[1]), key=lambda own: (-len(own), own)):
        words = _WORD.findall(phrase.upper())
        if not STOP_WORDS.issuperset(map(str.lower, words)) and len(phrases[words[0]]) < 200:
            phrases[words[0]].append(words)
    return phrases


def _as_prose(sentence: str, phrases: Phrases, is_whole: bool) -> str:
    matches = list(_WORD.finditer(sentence))
    words = [match[0] for match in matches]
    cased, reached = list(sentence), 0
    for i, match in enumerate(matches):
        if i >= reached:
            options = phrases.get(words[i]) or phrases.get(words[i].removesuffix("S"), [])
            length = next((len(own) for own in options if _begins(words, i, own)), 0)
            is_verb = _BEFORE_VERB.search(sentence, max(match.start() - 7, 0), match.start())
            reached = i + (0 if is_verb and length == 1 else length)
        form = _in_title(match[0]) if i < reached else _in_prose(match[0])
        cased[match.start() : match.end()] = _recased(match[0], form)
    for fixed in _FIXED.finditer(sentence):
        # In a mixed text, "(A)" is cited as it is typed.
        kind = fixed.lastgroup if fixed["item"] is None else "lower" if is_whole else "upper"
        cased[fixed.start() : fixed.end()] = getattr(str, kind or "")(fixed[0])
    return "".join(cased)


def _begins(words: list[str], i: int, phrase: list[str]) -> bool:
    own = words[i : i + len(phrase)]
    return own[:-1] == phrase[:-1] and own[len(phrase) - 1 :] in ([phrase[-1]], [phrase[-1] + "S"])


def _in_prose(word: str) -> str:
    """A word that contracts hardly use is a name or, with no vowel, an abbreviation."""
    lower, usual = word.lower(), _usual()[0]
    if lower in usual:
        return usual[lower]
    if _ENGLISH_ENDING.search(lower) or usual.get(lower.removesuffix("s"), "").islower():
        return lower
    return word.title() if len(word) > 2 and re.search("[AEIOUY]", word) else word


def _in_title(word: str) -> str:
    if word in ("OF", "AND", "OR", "THE", "TO", "FOR", "IN", "ON", "BY", "WITH", "S"):
        return word.lower()
    form = _in_prose(word)
    return form.title() if form.islower() else form


def _as_heading(sentence: str) -> str:
    cased = _WORD.sub(lambda word: _recased(word[0], _in_title(word[0])), sentence)
    cased = re.sub(r"^[IVX][ivx]+(?=\.)", lambda number: number[0].upper(), cased)
    return re.sub(r"^\(\w+\)", lambda item: _recased(item[0], item[0].lower()), cased)


def _opened(sentence: str) -> str:
    """With a capital, unless it is an item that goes on from its lead-in."""
    first = _FIRST_LETTER.match(sentence)
    if first is None or (sentence[0] == "(" and not VERB_IN_CAPITALS.search(sentence[:60].upper())):
        return sentence
    return sentence[: first.end()] + sentence[first.end()].upper() + sentence[first.end() + 1 :]


def _recased(text: str, cased: str) -> str:
    """A few letters, such as "İ", change their length with their case."""
    return cased if len(cased) == len(text) else text
