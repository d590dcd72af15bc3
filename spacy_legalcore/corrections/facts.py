"""A reviewer's parties and term, put in place of the pipeline's."""

import datetime

from spacy.tokens import Doc

from ..annotations.definitions import DEFINITIONS
from ..annotations.parties import ALIAS, NAMED, PARTIES, UNNAMED
from ..annotations.reviews import TERM_REVIEWS, UNSOURCED
from ..annotations.span_rows import cached_text
from ..annotations.table import Entry, Mark
from ..annotations.term import DATE_FIELDS, RENEWAL_KINDS, TERM, term_entry
from ..quantities.periods import Period
from .file import ReviewedContract, ReviewedParty, ReviewedValue

_KIND_LABELS = {kind: label for label, kind in RENEWAL_KINDS.items()}
_DEFINED_AS = {
    "signed": ("agreement date", "execution date", "signature date", "signing date"),
    "effective": ("effective date",),
    "expires": ("expiration date", "expiry date"),
}


def correct_facts(doc: Doc, contract: ReviewedContract) -> None:
    if contract.parties is not None:
        PARTIES.write(doc, map(_party_entry, contract.parties))
    marks = [_correct_value(doc, value) for value in contract.term]
    if marks:
        doc.spans[TERM_REVIEWS] = [mark.to_span(doc) for mark in marks]


def _party_entry(party: ReviewedParty) -> Entry:
    aliases = [Mark(*alias, ALIAS) for alias in party.aliases]
    head = Mark(*party.name, NAMED) if party.name else aliases[0]._replace(label=UNNAMED)
    return Entry(head, [aliases])


def _correct_value(doc: Doc, reviewed: ReviewedValue) -> Mark:
    field, value = reviewed.field, reviewed.value
    source = Mark(*(reviewed.source or (0, 1)), field)
    replaced = {field}
    if field == "renewal_kind":
        replaced = set(RENEWAL_KINDS)
    elif field == "expires" and value:
        replaced.add("perpetual")
    old = TERM.read(doc)
    entries = [entry for entry in old if entry.head.label not in replaced]
    if value and field == "renewal_kind":
        entries.append(term_entry(source._replace(label=_KIND_LABELS[value])))
    elif value and field in DATE_FIELDS:
        entries.append(term_entry(source, datetime.date.fromisoformat(value)))
    elif value:
        amount, *business, unit = value.split()
        entries.append(term_entry(source, Period(int(amount), unit, bool(business))))
    TERM.write(doc, entries)
    if field in _DEFINED_AS and DEFINITIONS.key in doc.spans:
        _redefine(doc, reviewed, [entry.head for entry in old if entry.head.label == field])
    return source._replace(value="" if reviewed.source else UNSOURCED)


def _redefine(doc: Doc, reviewed: ReviewedValue, sources: list[Mark]) -> None:
    """Deadlines count from defined dates, so the term for this one must follow it."""

    def stands_for_it(entry: Entry) -> bool:
        name = " ".join(cached_text(doc)[entry.head.start : entry.head.end].lower().split())
        return name in _DEFINED_AS[reviewed.field] or (
            entry.value == reviewed.original
            and any(m.start < s.end and s.start < m.end for m in entry.parts[0] for s in sources)
        )

    day = reviewed.value or ""
    entries = DEFINITIONS.read(doc)
    DEFINITIONS.write(doc, [e._replace(value=day) if stands_for_it(e) else e for e in entries])
