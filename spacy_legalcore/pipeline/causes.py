"""event_causes: what sets each duty off, its sources, and the rights to terminate."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy
import torch
from numpy.typing import NDArray
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Model

from ..annotations.causes import TerminationRight, set_causes, set_rights
from ..annotations.duties import TRIGGERS, Cause, Duty, get_duties
from ..annotations.events import mention_rows
from ..annotations.stored_causes import CAUSES, EVENT_TYPES, GROUNDS, TYPED_MENTIONS
from ..annotations.table import Entry, Mark
from ..errors import AnnotationError, LegalCoreError
from ..models.architectures import VECTORS, get_module
from ..models.cause_pairs import TERMINATION, Candidates, Event
from ..models.cause_targets import align_causes
from ..models.causes import CauseReader, pair_inputs
from ..models.context import find_lead_ins
from ..models.lexicon import look_up
from ..models.shims import to_tensor
from ..models.threads import limit_worker_threads, one_thread_each
from ..models.words import Ints, Words, shared_words
from .cause_duties import effects_among, find_rights, sources_among, speaks_of_ending, whole_phrase
from .head import LISTENER, HeadPipe

# "In that case" may point this many words back. Words outside the sentence need twice the score.
_LOOK_BACK, _OUTSIDE = 120, 0.5
_LONGEST_LIST = 1000
# The words of a sentence's likeliest cause lend other types some score, so those need more.
_SECOND_TYPE, _SURE_OF_TYPE = 0.5, 0.8
# Any work commences and any data is transferred, so those two words settle nothing.
_SPELT = {
    look_up(word).root: kind
    for kind in EVENT_TYPES
    if kind not in ("commencement", "transfer", "other")
    for word in (kind, {"expiry": "expire", "termination": "terminate"}.get(kind, kind))
}


class Found(NamedTuple):
    causes: list[Cause]
    rights: list[TerminationRight]
    mentions: list[Mark]


@Language.factory(
    "event_causes",
    requires=["doc.spans", "doc._.duties"],
    assigns=["doc.spans", "doc._.causes", "doc._.termination_rights", "span._.event_type"],
    default_config={
        "model": {"@architectures": "spacy-legalcore.CauseReader.v1", "tok2vec": LISTENER},
        "threshold": 0.4,
        "source_threshold": 0.15,
        "right_threshold": 0.5,
        "scorer": {"@scorers": "spacy-legalcore.CauseScorer.v1"},
    },
    default_score_weights={"causes_f": 0.0, "sources_f": 0.0, "rights_f": 0.0},
)
def make_event_causes(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    source_threshold: float,
    right_threshold: float,
    scorer: Callable | None,
) -> "EventCauses":
    """threshold (float): The probability from which an event is a cause.

    source_threshold (float): The same, for it to be a cause and a duty to be its source.
    right_threshold (float): The same, for a ground of a right to terminate.
    """
    for value in (source_threshold, right_threshold):
        if not 0 < value <= 1:
            raise LegalCoreError(f"The thresholds of {name} must be in (0, 1], not {value}.")
    pipe = EventCauses(nlp.vocab, model, name, threshold=threshold, scorer=scorer)
    pipe.source_threshold, pipe.right_threshold = source_threshold, right_threshold
    return pipe


class EventCauses(HeadPipe):
    """Reads sentences, and gives what it finds to the duties in them."""

    gold_key = CAUSES.key
    lost_gold = "causes hold no word"
    source_threshold: float
    right_threshold: float

    def predict(self, docs: Iterable[Doc]) -> list[Found | None]:
        """None for a Doc that skipped the encoder and has no duties, as event_duties leaves it."""
        limit_worker_threads()
        with torch.no_grad(), one_thread_each():
            return [self._read(doc) for doc in docs]

    def set_annotations(self, docs: Iterable[Doc], predictions: list[Found | None]) -> None:
        for doc, found in zip(docs, predictions, strict=True):
            if found is not None:
                set_causes(doc, found.causes)
                set_rights(doc, found.rights)
                TYPED_MENTIONS.write(doc, map(Entry, found.mentions))

    def _read(self, doc: Doc) -> Found | None:
        if (module := get_module(self.model)) is None:
            raise LegalCoreError(f"{self.name} has no weights: initialize it, or load a pipeline.")
        if TRIGGERS not in doc.spans:
            if VECTORS not in doc.user_data:
                return None
            raise AnnotationError(f"{self.name} needs doc._.duties. Put it after event_duties.")
        words = shared_words(doc)
        if not len(words):
            return Found([], [], [])
        device = next(module.eval().parameters()).device

        def tensors(*arrays: NDArray) -> list[torch.Tensor]:
            return [torch.from_numpy(array).to(device) for array in arrays]

        by_token = to_tensor(self.model.get_ref("tok2vec").predict([doc])[0], device)
        tokens, *features = tensors(words.rows(len(by_token)), *CauseReader.featurize(words))
        reading = module.read(by_token[tokens], *features)
        scores = reading.sentences[:, :-1].sigmoid().cpu().numpy()
        inside = reading.inside.sigmoid().cpu().numpy()
        sentences = _Sentences(doc, words)
        least = [self.threshold] * len(EVENT_TYPES) + [self.right_threshold] * len(GROUNDS)
        labels, types = scores >= least, scores[:, : len(EVENT_TYPES)]
        labels[:, : len(EVENT_TYPES)] &= types >= types.max(1, keepdims=True).clip(0, _SECOND_TYPE)
        events = [
            event
            for sentence, kind in numpy.argwhere(labels[:, : len(EVENT_TYPES)]).tolist()
            if sentence in sentences.duties
            for event in [sentences.place(sentence, kind, inside[:, kind])]
            if kind != TERMINATION or speaks_of_ending(sentences.span(event.start, event.end))
        ]
        pairs, traits = Candidates(words, labels, _citations(doc, words))(events)
        inputs = pair_inputs(numpy.array(events, dtype=numpy.int64), pairs, traits)
        chances = module.score_pairs(reading, *tensors(*inputs)).sigmoid().cpu().numpy()
        chances *= numpy.array([scores[event[:2]] for event in events])[pairs[:, 0]]
        provided = defaultdict(list)
        for i, sentence in pairs[chances >= self.source_threshold].tolist():
            provided[i].append(sentence)

        causes = []
        for i, event in enumerate(events):
            span, kind = sentences.span(event.start, event.end), EVENT_TYPES[event.type]
            own = (sentences.duties.get(sentence, []) for sentence in provided[i])
            sources = [duty for duties in own for duty in sources_among(duties, span, kind)]
            effects = effects_among(sentences.duties[event.sentence], span)
            span = whole_phrase(sentences.duties[event.sentence], span)
            causes.append(Cause(span, kind, effects, sources, float(scores[event[:2]])))
        rights = []
        for sentence in numpy.flatnonzero(labels[:, len(EVENT_TYPES) :].any(axis=1)).tolist():
            own_scores = zip(GROUNDS, scores[sentence, len(EVENT_TYPES) :].tolist(), strict=True)
            grounds = {name: score for name, score in own_scores if score >= self.right_threshold}
            whole = sentences.with_items(sentence)
            rights += find_rights(sentences.duties.get(sentence, []), whole, grounds)
        kinds = reading.kinds.exp().cpu().numpy()
        return Found(causes, rights, _type_mentions(doc, words, events, kinds))

    def read_example(self, example: Example, words: Words) -> tuple[Any, Any, int]:
        if not len(words):
            return None, None, 0
        return align_causes(example.reference, words, _citations(example.predicted, words))

    def loss(self, scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.binary_cross_entropy_with_logits(
            scores[:, 0], targets[:, 0], targets[:, 1], reduction="sum"
        )


class _Sentences:
    """A Doc's sentences as ranges of words, with the duties whose triggers they hold."""

    def __init__(self, doc: Doc, words: Words) -> None:
        self.doc, self.words = doc, words
        self.edges = numpy.append(numpy.flatnonzero(words.opens_sentence), len(words))
        self.lead_ins = find_lead_ins(words)
        self.duties: dict[int, list[Duty]] = {}
        for duty in get_duties(doc):
            at = numpy.searchsorted(words.last_tokens, duty.trigger.start)
            sentence = int(numpy.searchsorted(self.edges, at, side="right")) - 1
            self.duties.setdefault(sentence, []).append(duty)

    def span(self, start: int, end: int) -> Span:
        return self.doc[self.words.tokens[start] : self.words.last_tokens[end - 1] + 1]

    def with_items(self, sentence: int) -> Span:
        """A sentence, and the list that it leads in to."""
        start, end = self.edges[sentence : sentence + 2].tolist()
        items = numpy.flatnonzero(self.lead_ins[end : end + _LONGEST_LIST] == end - 1)
        return self.span(start, end + items.max(initial=-1) + 1)

    def place(self, sentence: int, kind: int, inside: NDArray) -> Event:
        """The likeliest words for a cause: in the sentence, in a duty's condition, or before."""
        start, end = self.edges[sentence : sentence + 2].tolist()
        conditions = (own for duty in self.duties[sentence] for own in duty.conditions)
        ranges = [self.words.from_characters(own.start_char, own.end_char) for own in conditions]
        choices = [(inside[a:b].max(), a, b) for a, b in [(start, end), *ranges] if a < b]
        if start:
            back = max(start - _LOOK_BACK, 0)
            choices.append((_OUTSIDE * inside[back:start].max(), back, start))
        _, start, end = max(choices, key=lambda choice: choice[0])
        peak = start + int(inside[start:end].argmax())
        own = numpy.searchsorted(self.edges, peak, side="right")
        start, end = self.edges[own - 1 : own + 1].tolist()
        gaps = start + numpy.flatnonzero(inside[start:end] < inside[peak] / 2)
        start, end = (
            gaps[gaps < peak].max(initial=start - 1) + 1,
            gaps[gaps > peak].min(initial=end),
        )
        return Event(sentence, kind, int(start), int(end))


def _type_mentions(doc: Doc, words: Words, events: list[Event], kinds: NDArray) -> list[Mark]:
    """A mention that spells a type has it. So has the one that best names each cause."""
    rows = mention_rows(doc)
    firsts = numpy.array([words.from_characters(*row[:2])[0] for row in rows], dtype=numpy.int64)
    firsts = firsts[firsts < len(words)]
    types = {}
    for event in events:
        first, last = numpy.searchsorted(firsts, (event.start, event.end))
        own = kinds[firsts[first:last], event.type]
        if len(own) and own.max() >= _SURE_OF_TYPE and EVENT_TYPES[event.type] != "other":
            types[first + own.argmax()] = EVENT_TYPES[event.type]
    for i, root in enumerate(words.column("root")[firsts].tolist()):
        if root in _SPELT:
            types[i] = _SPELT[root]
    return [Mark(rows[i][0], rows[i][1], kind) for i, kind in sorted(types.items())]


def _citations(doc: Doc, words: Words) -> Ints:
    """Resolved here, since contract_facts does not run in training."""
    # Every Language() imports this module, and the finders compile many patterns.
    from ..facts.citations import find_citations
    from ..facts.references import find_references
    from ..facts.section_index import SectionIndex
    from ..facts.text import ContractText

    contract = ContractText(doc)
    citations, headings = find_citations(contract)
    rows = [
        (words.from_characters(*entry.head[:2])[0], *words.from_characters(*section[:2]))
        for entry in find_references(SectionIndex(contract, citations), citations, headings, [])
        for section in entry.parts[0]
    ]
    return numpy.array(rows, dtype=numpy.int64).reshape(-1, 3)
