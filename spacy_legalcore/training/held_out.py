"""Scoring a fine-tuned pipeline on the documents that it did not learn from."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.conventions import UNREAD
from ..annotations.duties import TRIGGERS, get_duties, set_duties
from ..annotations.events import EVENTS, LINKS, get_mentions, set_events
from ..pipeline.head import HeadPipe
from ..scoring.duties import match_duties
from .finetune import ENCODING, encode, is_unread
from .reader import tell_convention

# For the span group that teaches a head: the title and the key of each of its scores.
_SCORES = {
    EVENTS: {
        "Detection precision": "events_p",
        "Detection recall": "events_r",
        "Detection F1": "events_f",
    },
    LINKS: {"MUC F1, end to end": "coref_muc_f"},
    TRIGGERS: {"Duty F1": "duties_f"},
}


class HeldOut:
    """Documents that are encoded once, and scored before and after."""

    def __init__(self, nlp: Language, gold: Sequence[Doc]) -> None:
        self.nlp = nlp
        self.pairs = [
            (encode(nlp, tell_convention(nlp.make_doc(doc.text), doc)), doc) for doc in gold
        ]

    def score(self, heads: Sequence[HeadPipe]) -> dict[str, float | None]:
        read = [self._read(*pair) for pair in self.pairs]
        table = {}
        for head in heads:
            key = head.gold_key
            examples = [example for example in read if key in example.reference.spans]
            if key == LINKS:
                given = [self._link(head, *pair) for pair in self.pairs if key in pair[1].spans]
                table["MUC F1, gold mentions"] = head.score(given).get("coref_muc_f")
            scores = head.score(examples) if examples else {}
            titles = _SCORES.get(key, {f"{key.replace('_', ' ').capitalize()} F1": f"{key}_f"})
            table |= {title: scores.get(name) for title, name in titles.items()}
        return table

    def _read(self, encoded: Doc, reference: Doc) -> Example:
        doc = self.nlp(encoded.copy(), disable=ENCODING)
        if UNREAD in reference.spans and TRIGGERS in doc.spans:
            # A duty that nobody looked at is neither right nor wrong.
            found = get_duties(doc)
            matched = {id(duty) for _, duty in match_duties(get_duties(reference), found)}
            set_duties(doc, [d for d in found if id(d) in matched or not is_unread(d, reference)])
        return Example(doc, reference)

    def _link(self, head: HeadPipe, encoded: Doc, reference: Doc) -> Example:
        doc = encoded.copy()
        spans = (doc.char_span(own.start_char, own.end_char) for own in get_mentions(reference))
        set_events(doc, filter(None, spans))
        return Example(head(doc), reference)
