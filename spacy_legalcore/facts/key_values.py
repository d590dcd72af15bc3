"""The governing law and the cap on liability, from the words that are tagged."""

import re

from ..annotations.key_clauses import GOVERNING_LAW, LIABILITY_CAP
from ..annotations.table import Entry
from ..quantities.amounts import find_amounts
from ..quantities.currencies import infer_currencies
from .amendments import FoundAmendment
from .tags import Tags
from .text import ContractText, Extent

_PLACES = {
    "English": "England",
    "Scots": "Scotland",
    "Scottish": "Scotland",
    "Irish": "Ireland",
    "French": "France",
    "German": "Germany",
    "Swiss": "Switzerland",
    "Dutch": "Netherlands",
    "Italian": "Italy",
    "Spanish": "Spain",
    "Swedish": "Sweden",
    "Danish": "Denmark",
    "Belgian": "Belgium",
    "Austrian": "Austria",
    "Polish": "Poland",
    "Israeli": "Israel",
    "Indian": "India",
    "Japanese": "Japan",
    "Chinese": "China",
    "Norwegian": "Norway",
    "PRC": "People's Republic of China",
}
_TITLE = re.compile(r"(?:the )?(?:(?:state|commonwealth|province) of )?(.+)", re.I | re.S)
_REST_OF_NAME = re.compile(r"(?: (?:and Wales|AND WALES|[A-Z][a-z]+(?<!Law)(?<!Laws)\b))?")
_LIABLE = re.compile(r"liab|damages|indemni", re.IGNORECASE)
_OR_ANOTHER = re.compile(
    r"\b(?:greater|greatest|higher|lesser|lower|larger|less) of\b|whichever", re.I
)


def find_key_values(
    contract: ContractText, tags: Tags, amendments: list[FoundAmendment]
) -> list[Entry]:
    """A value that an appended amendment changes keeps only its source."""
    entries = []
    for label, found in (
        (GOVERNING_LAW, _law(contract, tags)),
        (LIABILITY_CAP, _cap(contract, tags)),
    ):
        if found:
            source, value = found
            is_changed = any(amendment.changes(source) for amendment in amendments)
            entries.append(Entry(contract.mark(source, label), value="" if is_changed else value))
    return entries


def _law(contract: ContractText, tags: Tags) -> tuple[Extent, str] | None:
    places = [tag for tag in tags.get("law") if tags.score("governing_law", tag.extent)]
    if not places:
        clauses = contract.in_body(tags.get("governing_law"))
        return (clauses[0].extent, "") if clauses else None
    places = contract.in_body(places)
    # Federal law comes beside that of a state.
    places = [
        tag for tag in places if "united states" not in contract.words(tag.extent).lower()
    ] or places
    likeliest = max(tag.score for tag in places)
    start, end = next(tag.extent for tag in places if tag.score > 0.8 * likeliest)
    rest = _REST_OF_NAME.match(contract.text, end)
    source = Extent(start, rest.end() if rest else end)
    name = _TITLE.sub(r"\1", contract.words(source)).strip(" .,")
    name = re.sub(r"(?i) laws?$", "", name)
    if name.isupper() and len(name) > 3 or name.islower():
        name = " ".join(w if w in ("of", "and") else w.capitalize() for w in name.lower().split())
    return source, _PLACES.get(name, name) if name[:1].isalpha() else ""


def _cap(contract: ContractText, tags: Tags) -> tuple[Extent, str] | None:
    """Several sums, or "the greater of" a sum and something else, settle no one cap."""
    caps = contract.in_body(
        [
            tag
            for tag in tags.get("cap")
            if _LIABLE.search(contract.text, *contract.sentence_at(tag.start))
        ]
    )
    if not caps:
        return None
    meanings = infer_currencies(contract.text)
    found = {}
    for sentence in dict.fromkeys(contract.sentence_at(tag.start) for tag in caps):
        for match in find_amounts(contract.words(sentence), meanings):
            words = Extent(sentence.start + match.start, sentence.start + match.end)
            if match.amount.percentage is None and tags.score("cap", words):
                is_settled = not match.amount.per and not _OR_ANOTHER.search(
                    contract.text, *sentence
                )
                found[match.amount[:2] if is_settled else (None, None)] = words, sentence
    if not found:
        return None
    (value, currency), (words, sentence) = next(iter(found.items()))
    if value is None or len(found) > 1:
        return sentence, ""
    return words, f"{value} {currency or ''}"
