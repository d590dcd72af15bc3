"""What a reviewer made of a Doc's duties and of its term."""

from spacy.tokens import Doc

from .duties import TRIGGERS
from .span_rows import read_rows

# The triggers again, each labelled with what the reviewer made of its duty.
REVIEWS = "duty_reviews"
UNREVIEWED = "unreviewed"
# The source of each value of the term that the reviewer set, labelled with its field. One that
# rests on no words stands on the first token, and its `kb_id_` says so.
TERM_REVIEWS = "term_reviews"
UNSOURCED = "unsourced"


def review_statuses(doc: Doc) -> list[str]:
    """For each of `doc._.duties`: "unreviewed", "confirmed", "edited" or "added"."""
    triggers, reviews = read_rows(doc, TRIGGERS), read_rows(doc, REVIEWS)
    if [row[:2] for row in triggers] != [row[:2] for row in reviews]:
        return [UNREVIEWED] * len(triggers)
    return [doc.vocab.strings[row.label] for row in reviews]


def corrected_fields(doc: Doc) -> dict[str, bool]:
    """For each field of the term that the reviewer set, whether it rests on any words."""
    strings, rows = doc.vocab.strings, read_rows(doc, TERM_REVIEWS)
    return {strings[row.label]: strings[row.kb_id] != UNSOURCED for row in rows}
