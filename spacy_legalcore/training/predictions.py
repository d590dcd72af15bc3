"""What a trained system makes of gold documents, as Docs for the evaluation tables."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.conventions import VERBS_ONLY, is_verbs_only
from ..annotations.events import get_mentions, set_events
from ..scoring.folders import END_TO_END, GOLD_MENTIONS, SETTINGS, predictions_path, save_docs


def write_predictions(nlp: Language, gold: Sequence[Doc], folder: Path, fold: int) -> None:
    """A pipeline that only tags has nothing to do with gold mentions."""
    for setting in SETTINGS if "event_coref" in nlp.pipe_names else [END_TO_END]:
        docs = predict(nlp, gold, gold_mentions=setting == GOLD_MENTIONS)
        save_docs(predictions_path(folder, fold, setting), docs)


def predict(nlp: Language, gold: Sequence[Doc], *, gold_mentions: bool) -> Iterator[Doc]:
    """Run the pipeline on the text alone, or on the text and its gold mentions."""
    for reference in gold:
        doc = unannotated_copy(nlp, reference, gold_mentions=gold_mentions)
        yield nlp(doc, disable=["event_tagger"] if gold_mentions else [])


def unannotated_copy(nlp: Language, reference: Doc, *, gold_mentions: bool) -> Doc:
    """The model is told of the verbs-only convention, and of no other."""
    doc = nlp.make_doc(reference.text)
    if is_verbs_only(reference):
        doc.cats[VERBS_ONLY] = 1.0
    if gold_mentions:
        offsets = ((span.start_char, span.end_char) for span in get_mentions(reference))
        set_events(doc, filter(None, (doc.char_span(*pair) for pair in offsets)))
    return doc
