"""What a trained system makes of gold documents, as Docs for the evaluation tables."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations.conventions import VERBS_ONLY, is_verbs_only
from ..annotations.events import get_mentions, set_events
from ..models.tagger import decode_mentions
from ..models.words import Words
from ..scoring.folders import END_TO_END, GOLD_MENTIONS, SETTINGS, predictions_path, save_docs


def write_predictions(nlp: Language, gold: Sequence[Doc], folder: Path, fold: int) -> None:
    for setting in SETTINGS:
        docs = predict(nlp, gold, gold_mentions=setting == GOLD_MENTIONS)
        save_docs(predictions_path(folder, fold, setting), docs)


def write_tags(tags: Sequence[NDArray], gold: Sequence[Doc], folder: Path, fold: int) -> None:
    save_docs(predictions_path(folder, fold, END_TO_END), map(_tagged_copy, gold, tags))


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


def _tagged_copy(reference: Doc, tags: NDArray) -> Doc:
    """The same tokens, with the mentions that the tag probabilities give."""
    spaces = [bool(token.whitespace_) for token in reference]
    doc = Doc(reference.vocab, [token.text for token in reference], spaces)
    mentions, scores = decode_mentions(tags, 0.5)
    tokens = Words(doc).to_tokens(mentions).tolist()
    set_events(doc, [Span(doc, *bounds) for bounds in tokens], scores.tolist())
    return doc
