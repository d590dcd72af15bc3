"""The `contract_facts` component."""

from collections.abc import Iterable
from pathlib import Path

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..annotations.sections import SECTIONS
from ..errors import AnnotationError
from ..quantities.calendars import business_day_test


@Language.factory(
    "contract_facts",
    requires=["doc.spans", "token.is_sent_start"],
    assigns=["doc.spans", "doc._.parties", "doc._.definitions", "doc._.references", "doc._.term"],
    default_config={"calendar": None, "day_first": None},
)
def make_contract_facts(
    nlp: Language, name: str, calendar: str | None, day_first: bool | None
) -> "ContractFacts":
    return ContractFacts(name, calendar=calendar, day_first=day_first)


class ContractFacts(Pipe):
    """Set the parties, defined terms, cross-references and term.

    calendar (Optional[str]): Whose business days to count, such as "US", "GB-ENG" or "NYSE".
    day_first (Optional[bool]): How to read 03/04/2027. By default, as the contract's other dates.
    """

    def __init__(
        self,
        name: str = "contract_facts",
        *,
        calendar: str | None = None,
        day_first: bool | None = None,
    ) -> None:
        if calendar is not None:
            business_day_test(calendar)
        self.name = name
        self.calendar = calendar
        self.day_first = day_first

    def __call__(self, doc: Doc) -> Doc:
        # Every Language() imports this module, and the finders compile many patterns.
        from ..facts.reader import set_facts

        if SECTIONS not in doc.spans:
            raise AnnotationError(
                f'{self.name} needs doc.spans["{SECTIONS}"]. Put it after contract_sections.'
            )
        set_facts(doc, day_first=self.day_first, calendar=self.calendar)
        return doc

    # Everything there is to save is in the pipeline's config.
    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return b""

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "ContractFacts":
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        pass

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "ContractFacts":
        return self
