"""What a trained system makes of gold documents, as Docs for the evaluation tables."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from spacy_legalcore.annotations.events import get_mentions, set_events
from spacy_legalcore.training.reader import tell_convention

from ..evaluation.folders import END_TO_END, GOLD_MENTIONS, SETTINGS, predictions_path, save_docs


def write_predictions(nlp: Language, gold: Sequence[Doc], folder: Path, fold: int) -> None:
    """A pipeline that only tags has nothing to do with gold mentions."""
    for setting in SETTINGS if "event_coref" in nlp.pipe_names else [END_TO_END]:
        docs = predict(nlp, gold, gold_mentions=setting == GOLD_MENTIONS)
        save_docs(predictions_path(folder, fold, setting), docs)


def predict(nlp: Language, gold: Sequence[Doc], *, gold_mentions: bool) -> Iterator[Doc]:
    """Run the pipeline on the text alone, or on the text and its gold mentions."""
    for reference in gold:
        doc = tell_convention(nlp.make_doc(reference.text), reference)
        if gold_mentions:
            offsets = ((span.start_char, span.end_char) for span in get_mentions(reference))
            set_events(doc, filter(None, (doc.char_span(*pair) for pair in offsets)))
        yield nlp(doc, disable=["event_tagger"] if gold_mentions else [])
