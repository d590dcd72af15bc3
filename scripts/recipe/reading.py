"""Running a pipeline's heads on labelled documents, from the stored vectors if there are any."""

from collections.abc import Collection

from spacy.language import Language
from spacy.tokens import Doc

from spacy_legalcore.annotations.events import get_mentions, set_events
from spacy_legalcore.models.architectures import VECTORS
from spacy_legalcore.training.reader import make_example
from spacy_legalcore.training.vectors import StoredVectors


class Reading:
    def __init__(self, nlp: Language, vectors: StoredVectors | None = None) -> None:
        self.nlp = nlp
        self.vectors = vectors

    def __call__(self, reference: Doc, heads: Collection[str] = (), *, given: bool = False) -> Doc:
        """A new Doc, which still has its vectors. given: Whether it gets the labelled mentions."""
        doc = make_example(self.nlp, reference).predicted
        if self.vectors:
            doc.user_data[VECTORS] = self.vectors[reference].astype("f")
        else:
            doc = self.nlp.get_pipe("event_encoder")(doc)
        if given:
            set_events(doc, [doc[span.start : span.end] for span in get_mentions(reference)])
        for name, component in self.nlp.pipeline:
            if name in heads:
                doc = component(doc)
        return doc
