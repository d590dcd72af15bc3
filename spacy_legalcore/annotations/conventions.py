"""What `doc.cats` says of how an annotated document was labelled."""

from enum import IntEnum

from spacy.tokens import Doc

VERBS_ONLY = "verbs_only"
# The mentions of such a document are a tagger's candidates, so they teach links but no tags.
MODEL_LABELLED = "model_labelled"
# The labellers of links studied such a document, so their labels carry something of it.
STUDIED = "studied"
# The span group in which a teacher leaves the words that may be mentions, with their scores.
TAUGHT = "taught_events"
# The span group for stretches in which nobody looked for duties. They teach nothing.
UNREAD = "unread_duties"


class Convention(IntEnum):
    """Who labelled a document. Users always get the full convention."""

    FULL = 0
    VERBS_ONLY = 1
    MODEL_LABELLED = 2


def is_verbs_only(doc: Doc) -> bool:
    return doc.cats.get(VERBS_ONLY) == 1.0


def is_studied(doc: Doc) -> bool:
    return doc.cats.get(STUDIED) == 1.0


def get_convention(doc: Doc) -> Convention:
    if doc.cats.get(MODEL_LABELLED) == 1.0:
        return Convention.MODEL_LABELLED
    return Convention.VERBS_ONLY if is_verbs_only(doc) else Convention.FULL
