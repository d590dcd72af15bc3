"""Which parties the subject of a duty stands for."""

import re

from spacy.tokens import Doc, Span

from ..letters import plain_letters
from .contracts import CONTRACTS, by_contract, contract_at
from .definitions import DEFINITIONS
from .parties import NAMED, PARTIES, Party, to_party
from .sentences import sentence_around
from .span_rows import cached_index
from .table import Entry

_WORD = re.compile(r"['’]s\b|[^\W_]+|[&,]")
_PRONOUNS = {"us": "we", "our": "we", "your": "you", "me": "i", "my": "i"}
_POINTS_BACK = {"it", "he", "she", "they"}
_JOINERS = {"and", "or", "nor", ",", "&"}
# The subject has been named by the time that one of these follows it.
_AFTER_SUBJECT = {"to", "for", "with", "from", "that", "which", "who", "on", "in", "than"}
_AFTER_NAME = {"hereto", "hereby", "alone", "each", "both", "party", "whose", "as", "at", "not"}
_QUANTIFIERS = {"each", "either", "neither", "both", "any", "all", "none", "one"}
_BEFORE_PARTY = {
    *(*_QUANTIFIERS, *_JOINERS, "a", "the", "no", "such", "that", "said", "other", "another"),
    *("every", "two", "if", "by", "of", "first", "second", "applicable", "relevant", "respective"),
    *("recipient", "responsible", "innocent", "successful", "unsuccessful", "former", "latter"),
}
_LOOK_BACK = 80


class _Names:
    """The parties of one contract, by each way to name them."""

    def __init__(self, doc: Doc, entries: list[Entry], terms: list[Entry]) -> None:
        self.entries = entries
        self.by_words: dict[tuple[str, ...], set[int]] = {}
        short: dict[tuple[str, ...], set[int]] = {}
        for i, entry in enumerate(entries):
            for mark in (entry.head, *entry.parts[0]):
                words = _words(mark.to_span(doc))
                words = words[words[:1] == ("the",) :]
                self.by_words.setdefault(words, set()).add(i)
                # "Oak" and "Oak Mills" for "Oak Mills Ltd", which needs no definition.
                for n in range(1, len(words) * (mark.label == NAMED)):
                    short.setdefault(words[:n], set()).add(i)
        self.by_words = {k: v for k, v in short.items() if len(v) == 1} | self.by_words
        self.longest = max(map(len, self.by_words), default=0)
        # `"Secured Parties" means the holders of the Notes` is no part that any party may play.
        self.groups = {
            words[-2:-1]
            for term, (meanings, _), _ in terms
            if (words := _words(term.to_span(doc)))[-1:] == ("party",)
            for meaning in meanings
            if meaning.start > term.start and "party" not in _words(meaning.to_span(doc))[:3]
        } - {()}

    def at(self, words: tuple[str, ...], start: int) -> tuple[int, set[int]]:
        """Where the longest name from `start` ends, and whose it is."""
        for end in range(min(len(words), start + self.longest), start, -1):
            if words[start:end] in self.by_words:
                return end, self.by_words[words[start:end]]
        is_anyone = words[start] == "party" and self._is_anyone(words[start - 1 : start])
        return start + 1, set(range(len(self.entries))) if is_anyone else set()

    def _is_anyone(self, before: tuple[str, ...]) -> bool:
        """True for "each party" and "the Receiving Party", but not for "the Loan Parties"."""
        if before in self.groups:
            return False
        return not before or before[0] in _BEFORE_PARTY or before[0].endswith(("ing", "ed"))


def bound_parties(span: Span | None) -> list[Party]:
    """The parties that words such as "such Lender", "we" or "Buyer and Seller" stand for.

    "Each party", "neither party" and a part that any party may play, such as "the Receiving
    Party", give them all. Someone else, such as "Seller's insurer", gives none.
    """
    if span is None:
        return []
    doc = span.doc
    index = cached_index(doc, (*PARTIES.keys, *DEFINITIONS.keys, CONTRACTS.key), _names_by_contract)
    names = index.get(contract_at(doc, span.start_char))
    if names is None:
        return []
    words = _words(span)
    words = words[:-1] if words[-1:] == ("'s",) else words  # From "at Seller's cost".
    if len(words) == 1 and words[0] in _POINTS_BACK:
        found = _first_in_sentence(span, names)
    elif words and words[0] in _QUANTIFIERS and words[1:] in ((), ("of", "we"), ("of", "them")):
        found = set(range(len(names.entries)))
    else:
        found = _named(words, names)
    return [to_party(doc, names.entries[i]) for i in sorted(found)]


def _names_by_contract(doc: Doc) -> dict[int, _Names]:
    parties, terms = (by_contract(doc, table.read(doc)) for table in (PARTIES, DEFINITIONS))
    return {n: _Names(doc, entries, terms.get(n, [])) for n, entries in parties.items()}


def _words(span: Span) -> tuple[str, ...]:
    """The words without case or number, so that "Lenders" and "LENDER" are one."""
    words = _WORD.findall(plain_letters(span.text).lower().replace("’", "'"))
    singular = (re.sub(r"(?<=\w\w[^s])s$", "", re.sub(r"ies$", "y", word)) for word in words)
    return tuple(_PRONOUNS.get(word, word) for word in singular)


def _named(words: tuple[str, ...], names: _Names) -> set[int]:
    found: set[int] = set()
    i = int(words[:1] == ("that",))
    while i < len(words) and words[i] not in _AFTER_SUBJECT:
        # "Each of the Lenders" is the Lenders, but "an Affiliate of Seller" is not Seller.
        is_owner = "of" in words[max(i - 2, 0) : i] and _QUANTIFIERS.isdisjoint(words[:i])
        i, parties = names.at(words, i)
        if not is_owner and words[i : i + 1] != ("'s",) and _ends_name(words, i):
            found |= parties
    return found


def _ends_name(words: tuple[str, ...], i: int) -> bool:
    """Whether the name is whole, unlike "Supplier" in "Supplier Personnel"."""
    if i == len(words) or words[i] in _JOINERS or words[i] in _AFTER_SUBJECT:
        return True
    return words[i].endswith(("ing", "ed", "ly", "self", "able")) or words[i] in _AFTER_NAME


def _first_in_sentence(pronoun: Span, names: _Names) -> set[int]:
    """Who "it" is in "If Buyer rejects the goods, it shall": the first party of the sentence."""
    start = max(sentence_around(pronoun).start, pronoun.start - _LOOK_BACK)
    words = _words(pronoun.doc[start : pronoun.start])
    i = 0
    while i < len(words):
        i, parties = names.at(words, i)
        if parties and words[i : i + 1] != ("'s",):
            return parties
    return set()


def word_lists() -> dict[str, object]:
    """For the review page's script, which binds a corrected party as this module does."""
    sets = {
        "points_back": _POINTS_BACK,
        "joiners": _JOINERS,
        "after_subject": _AFTER_SUBJECT,
        "after_name": _AFTER_NAME,
        "quantifiers": _QUANTIFIERS,
        "before_party": _BEFORE_PARTY,
    }
    return {"pronouns": _PRONOUNS} | {name: sorted(words) for name, words in sets.items()}
