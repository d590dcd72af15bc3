"""Whole duties for a pipeline that only gives mentions a modality, a party and a deadline."""

from spacy.tokens import Doc, Span

from . import mention_readings as on_mentions
from .duties import MODALITIES, TRIGGERS, Duty, set_duties
from .events import get_mentions

_ACTION_TOKENS = 60
_SUBJECT_TOKENS = 20


def with_duties(doc: Doc) -> Doc:
    """The Doc itself or, if its pipeline reads no whole duties, a copy with its mentions'."""
    if TRIGGERS in doc.spans:
        return doc
    copy = doc.copy()
    set_duties(copy, duties_of_mentions(copy))
    return copy


def duties_of_mentions(doc: Doc) -> list[Duty]:
    """Mentions say nothing of topics or conditions, so the action is the rest of the clause."""
    duties = []
    for mention in get_mentions(doc):
        modality = on_mentions.get_modality(mention)
        if modality in MODALITIES:
            party, deadline = on_mentions.get_party(mention), on_mentions.get_deadline(mention)
            # With no party, the words before say what is meant: "The fee shall be paid".
            action = _widen(mention, _SUBJECT_TOKENS if party is None else 0, _ACTION_TOKENS)
            times = [] if deadline is None else [deadline]
            duties.append(Duty(modality, "other", mention, action, party, times=times))
    return duties


def _widen(mention: Span, before: int, after: int) -> Span:
    doc, start, end = mention.doc, mention.start, mention.end
    while start > max(mention.start - before, 0) and not doc[start].is_sent_start:
        if doc[start - 1].text in (";", ":"):
            break
        start -= 1
    while end < min(mention.end + after, len(doc)) and not doc[end].is_sent_start:
        if doc[end].text == ";":
            break
        end += 1
    while end > mention.end and (doc[end - 1].is_space or doc[end - 1].text in (".", ",")):
        end -= 1
    return doc[start:end]
