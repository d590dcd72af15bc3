"""The `contract_facts` component."""

import sys
from functools import cache

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.util import load_model

from ..annotations.facts import FACT_SPANS
from ..annotations.sections import SECTIONS
from ..errors import AnnotationError
from ..quantities.calendars import business_day_test

SHIPPED = "en_legalcore"
_TAGGING = ["contract_sections", "event_encoder", "fact_tagger", "event_cleaner"]


@cache
def _load_tagger(name: str) -> Language:
    nlp = load_model(name, enable=_TAGGING)
    nlp.max_length = sys.maxsize  # The caller's own pipeline has accepted the text.
    return nlp


class ContractFacts(Pipe):
    """Set the parties, term, governing law, cap, amendments, defined terms and references.

    calendar (Optional[str]): Whose business days to count, such as "US", "GB-ENG" or "NYSE".
    day_first (Optional[bool]): How to read 03/04/2027. By default, as the contract's other dates.
    tagger (Optional[str]): The pipeline that reads a Doc which no `fact_tagger` has read. With
        None, such a Doc gets its defined terms and references, and no names or dates.
    """

    def __init__(
        self,
        nlp: Language,
        name: str,
        calendar: str | None,
        day_first: bool | None,
        tagger: str | None,
    ) -> None:
        if calendar is not None:
            business_day_test(calendar)
        self.name = name
        self.calendar = calendar
        self.day_first = day_first
        self.tagger = tagger

    def __call__(self, doc: Doc) -> Doc:
        # Every Language() imports this module, and the finders compile many patterns.
        from ..facts.reader import set_facts

        if SECTIONS not in doc.spans:
            raise AnnotationError(
                f'{self.name} needs doc.spans["{SECTIONS}"]. Put it after contract_sections.'
            )
        tagged = doc
        if FACT_SPANS not in doc.spans and self.tagger is not None:
            tagged = _load_tagger(self.tagger)(doc.text)
        set_facts(doc, tagged, day_first=self.day_first, calendar=self.calendar)
        return doc


make_contract_facts = Language.factory(
    "contract_facts",
    requires=["doc.spans", "token.is_sent_start"],
    assigns=[
        *("doc.spans", "doc._.parties", "doc._.definitions", "doc._.references", "doc._.term"),
        *("doc._.governing_law", "doc._.liability_cap", "doc._.amendments"),
    ],
    default_config={"calendar": None, "day_first": None, "tagger": SHIPPED},
    func=ContractFacts,
)
