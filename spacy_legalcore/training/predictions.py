"""What a trained system makes of gold documents, as Docs for the evaluation tables."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations import get_mentions, set_events
from ..evaluation.folders import END_TO_END, GOLD_MENTIONS, SETTINGS, predictions_path, write_docs
from ..models.gold import is_verbs_only
from ..models.tagger import decode_mentions
from ..models.words import Words


def write_predictions(
    nlp: Language, gold: Sequence[Doc], folder: Path, fold: int, *, tell_convention: bool
) -> None:
    for setting in SETTINGS:
        given = setting == GOLD_MENTIONS
        docs = predict(nlp, gold, gold_mentions=given, tell_convention=tell_convention)
        write_docs(predictions_path(folder, fold, setting), docs)


def write_tags(tags: Sequence[NDArray], gold: Sequence[Doc], folder: Path, fold: int) -> None:
    write_docs(predictions_path(folder, fold, END_TO_END), map(_tagged_copy, gold, tags))


def predict(
    nlp: Language, gold: Sequence[Doc], *, gold_mentions: bool, tell_convention: bool
) -> Iterator[Doc]:
    """Run the pipeline on the text alone, or on the text and its gold mentions."""
    for reference in gold:
        doc = nlp.make_doc(reference.text)
        if tell_convention and is_verbs_only(reference):
            doc.cats = dict(reference.cats)
        if gold_mentions:
            offsets = ((span.start_char, span.end_char) for span in get_mentions(reference))
            set_events(doc, filter(None, (doc.char_span(*pair) for pair in offsets)))
        yield nlp(doc, disable=["event_tagger"] if gold_mentions else [])


def _tagged_copy(reference: Doc, tags: NDArray) -> Doc:
    """The same tokens, with the mentions that the tag probabilities give."""
    spaces = [bool(token.whitespace_) for token in reference]
    doc = Doc(reference.vocab, [token.text for token in reference], spaces)
    mentions, scores = decode_mentions(tags, 0.5)
    tokens = Words(doc).to_tokens(mentions).tolist()
    set_events(doc, [Span(doc, *bounds) for bounds in tokens], scores.tolist())
    return doc
