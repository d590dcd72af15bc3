"""Which party is a verb's subject, a passive's agent or the doer of a noun."""

import re
from typing import NamedTuple

from .acts import Range
from .lexicon import word_set
from .words import Words

_PARTIES = re.compile(r"X(?:(?:,X){0,5},?&X)?(?!')")
_AGENT = re.compile(r"(?:[,&]{1,2}a?P){0,6}(?:a|p[N]|tX|pdC(?=L)){0,3}L")
_NEGATIVES = word_set("no neither none nothing")
_PARTITIVES = word_set("each either neither none both any all")
# Prepositions that can open a clause too.
CLAUSE_PREPOSITIONS = word_set("as until after before than")
_SOURCED_NOUNS = word_set("""
    consent approval request notice authorization permission instruction direction agreement demand
    notification election failure negligence misconduct act omission acceptance confirmation
    decision determination order
""")
# "Buyer's products" and "Buyer's appointment" are not things that Buyer does.
_UNDERGONE_NOUNS = word_set("""
    appointment employment engagement death disability insolvency bankruptcy product service right
    obligation account expense cost fee compensation license term business interest
""")
_MAX_SUBJECT_WORDS = 60


class Subject(NamedTuple):
    start: int
    party: Range | None = None
    negative: bool = False


def party_from(words: Words, i: int) -> Range | None:
    """The party, or the joined parties, that start at word `i`."""
    match = _PARTIES.match(words.tags, i)
    if match is None or words.tags[match.end()] == "C":
        return None
    # In "notify Buyer and Seller shall ...", Seller belongs to the next clause.
    return (i, i + 1) if words.tags[match.end()] in "MBHS" else match.span()


def find_subject(words: Words, first: int, last: int, after_verb: bool) -> Subject:
    """The subject that lies in the words `first` to `last`, and ends at `last` or an aside.

    after_verb: Whether these words open with the rest of an earlier verb's phrase.
    """
    tags, texts = words.tags, words.texts
    first = max(first, last - _MAX_SUBJECT_WORDS)
    if tags[last] == ",":
        # "Buyer, at its cost, shall"
        comma = tags.rfind("X,", first, last)
        while comma > first and tags[comma - 1] in "pLt":
            comma = tags.rfind("X,", first, comma)
        last = comma if comma >= 0 else max(tags.find(",", first, last), first) - 1
        last = max(last, first)
    if tags[last] == "X":
        start = _joined_start(words, first, last, after_verb)
        before = texts[start - 1]
        if before == "of" and texts[start - 2] in _PARTITIVES:
            return Subject(start - 2, (start, last + 1), texts[start - 2] in _NEGATIVES)
        if tags[start - 1] not in "pLt" or before in CLAUSE_PREPOSITIONS or start == first:
            if not (tags[start - 2 : start] == "C&" and not after_verb):
                return Subject(start, (start, last + 1), _is_negative(words, start))
    start = last
    stops = ",T;:E&" if after_verb and "," not in tags[first:last] else ",T;:E"
    while start > first and tags[start - 1] not in stops:
        start -= 1
    if after_verb and (conjunction := tags.rfind("&X", start, last)) >= 0:
        start = conjunction
    while tags[start] in "&aT" and start < last:
        start += 1
    if not after_verb and start > first and tags[first : first + 2] in ("X,", "X&", "Xr"):
        start = first
    negative = _is_negative(words, start) or (not after_verb and _is_negative(words, first))
    if tags[start] == "X" and tags[start + 1] in ",&rpGPa":
        return Subject(start, (start, start + 1), negative)
    return Subject(start, None, negative)


def _joined_start(words: Words, first: int, last: int, after_verb: bool) -> int:
    tags = words.tags
    if tags[last - 2 : last] != "X&":
        return last
    start = last - 2
    while tags[start - 2 : start] == "X," and tags[start - 3] not in "pLt" and start > first + 1:
        start -= 2
    opens = start == first and not after_verb or tags[start - 1] in ",T;:E&"
    return start if opens or words.texts[start - 2] in _PARTITIVES else last


def _is_negative(words: Words, i: int) -> bool:
    return words.texts[i].partition(" ")[0] in _NEGATIVES and words.texts[i + 1] != "later"


def find_agent(words: Words, i: int) -> Range | None:
    """The party in "approved in writing by Buyer" or "termination by Buyer"."""
    match = _AGENT.match(words.tags, i + 1)
    if match is None or words.texts[match.end() - 1] != "by":
        return None
    return party_from(words, match.end())


def find_doer(words: Words, i: int) -> Range | None:
    """The party in "Buyer's prior consent", "the consent of Buyer" or "use of it by Buyer"."""
    tags, texts = words.tags, words.texts
    if agent := find_agent(words, i):
        return agent
    if tags[i] in "PG" and tags[i + 1] in "NvCs":
        return None
    noun = texts[i].removesuffix("s")
    if texts[i + 1] in ("of", "from") and noun in _SOURCED_NOUNS:
        if source := party_from(words, i + 2):
            return source
    start = i - 1
    while start > i - 4 and (tags[start] in "NP" or texts[start] == "prior"):
        start -= 1
    if tags[start - 1 : start + 1] == "X'" and noun not in _UNDERGONE_NOUNS:
        return None if tags[i + 1] in "NvsC" else (start - 1, start)
    return None
