"""A Doc whose merged tokens, such as the entity "30 days", are separate words again."""

from functools import cache

import numpy
from spacy.attrs import ORTH, SENT_START
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..tokenizer import blank_pipeline


def unmerge(doc: Doc) -> tuple[Doc, list[int] | None]:
    """RETURNS: The same text, and the token of `doc` that holds each of its tokens.

    If nothing was merged, the Doc itself and None.
    """
    strings = doc.vocab.strings
    distinct = numpy.unique(doc.to_array(ORTH)).tolist()
    merged = {orth for orth in distinct if len(strings[orth].split(maxsplit=1)) > 1}
    if not merged:
        return doc, None
    words, spaces, owners = [], [], []
    for token in doc:
        for part in _tokenizer()(token.text_with_ws) if token.orth in merged else [token]:
            words.append(part.text)
            spaces.append(bool(part.whitespace_))
            owners.append(token.i)
    plain = Doc(doc.vocab, words, spaces)
    starts = doc.to_array(SENT_START)[owners]
    starts[1:][numpy.diff(owners) == 0] = 0
    return plain.from_array([SENT_START], starts), owners  # type: ignore[arg-type]


@cache
def _tokenizer() -> Tokenizer:
    return blank_pipeline().tokenizer  # type: ignore[return-value]
