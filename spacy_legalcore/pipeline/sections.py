"""The `contract_sections` component."""

import warnings
from bisect import bisect_left
from collections.abc import Callable
from itertools import pairwise
from typing import Any, cast

import numpy as np
from spacy.attrs import IDX, LENGTH, SENT_START
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span
from thinc.types import Ints2d

from ..annotations.sections import SECTION_TITLES, SECTIONS
from ..annotations.sentences import SENTENCES, sentence_flags
from ..annotations.span_rows import cached_text
from ..language import language_warning
from ..structure import Section, find_structure


@Language.factory(
    "contract_sections",
    assigns=["doc.spans", "token.is_sent_start", "doc.sents"],
    default_config={"scorer": {"@scorers": "spacy-legalcore.SectionScorer.v1"}},
    # Nothing here is trained, so these scores must not steer the choice of a checkpoint.
    default_score_weights=dict.fromkeys(
        f"{name}_{measure}" for name in ("sections", "sents") for measure in "prf"
    ),
)
def make_contract_sections(
    nlp: Language, name: str, scorer: Callable[..., dict[str, Any]] | None
) -> "ContractSections":
    return ContractSections(name, scorer=scorer)


class ContractSections(Pipe):
    """Set sections, their titles and sentence starts, unless the Doc already has them."""

    def __init__(
        self,
        name: str = "contract_sections",
        *,
        scorer: Callable[..., dict[str, Any]] | None = None,
    ) -> None:
        self.name = name
        self.scorer = scorer

    def __call__(self, doc: Doc) -> Doc:
        needs_sections = SECTIONS not in doc.spans
        needs_sentences = not doc.has_annotation("SENT_START", require_complete=True)
        if needs_sections or needs_sentences:
            starts, lengths, given = doc.to_array([IDX, LENGTH, SENT_START]).astype(np.int64).T
            text, ends = cached_text(doc), starts + lengths
            structure = find_structure(text)
            if needs_sentences:
                _set_sentences(doc, structure.sentence_starts, ends, given)
            if needs_sections:
                _set_sections(doc, structure.sections, starts, ends)
                _keep_own_sentences(doc, structure.sentence_starts, ends)
                if warning := language_warning(text):
                    warnings.warn(warning, stacklevel=1)
        if SECTION_TITLES not in doc.spans:
            doc.spans[SECTION_TITLES] = []
        return doc


def _set_sections(doc: Doc, sections: list[Section], starts: np.ndarray, ends: np.ndarray) -> None:
    def to_tokens(offsets: list[tuple[int, int]]) -> list[list[int]]:
        first, last = np.array(offsets, dtype=np.int64).reshape(-1, 2).T
        return np.column_stack(
            [np.searchsorted(ends, first, side="right"), np.searchsorted(starts, last)]
        ).tolist()

    bounds = to_tokens([(section.start, section.end) for section in sections])
    titles = to_tokens([section.title or (0, 0) for section in sections])
    # A token that straddles two sections goes to the later one, so that they still nest.
    opening = {section.start: start for section, (start, _) in zip(sections, bounds, strict=True)}
    opening_offsets = sorted(opening)
    spans, title_spans = [], []
    for section, (start, end), title in zip(sections, bounds, titles, strict=True):
        following = bisect_left(opening_offsets, section.end)
        if following < len(opening_offsets):
            end = min(end, opening[opening_offsets[following]])
        if start < end:
            spans.append(Span(doc, start, end, section.label))
            if section.title and title[0] < end:
                title_spans.append(Span(doc, title[0], min(title[1], end), section.label))
    doc.spans[SECTIONS] = spans
    if SECTION_TITLES not in doc.spans:
        doc.spans[SECTION_TITLES] = title_spans


def _keep_own_sentences(doc: Doc, offsets: list[int], ends: np.ndarray) -> None:
    """The later components were trained on these, so a parser's must not take their place."""
    own = sorted({0, *np.searchsorted(ends, offsets[1:], side="right").tolist()})
    if (
        offsets
        and SENTENCES not in doc.spans
        and own != np.flatnonzero(sentence_flags(doc)).tolist()
    ):
        doc.spans[SENTENCES] = [doc[start:end] for start, end in pairwise([*own, len(doc)])]


def _set_sentences(doc: Doc, offsets: list[int], ends: np.ndarray, given: np.ndarray) -> None:
    flags = np.full(len(doc), -1, dtype=np.int64)
    # A caller who marked some starts has chosen the sentences; one who only ruled some out has not.
    if not (given[1:] == 1).any():
        flags[np.searchsorted(ends, offsets[1:], side="right")] = 1
    flags[0] = 1
    values = np.where(given == 0, flags, given).astype(np.uint64)
    doc.from_array([SENT_START], cast(Ints2d, values.reshape(-1, 1)))
