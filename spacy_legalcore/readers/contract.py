"""The text of a contract, as a reader returns it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc


@dataclass(frozen=True)
class Contract:
    """A contract's text and, for a PDF, the character offset at which each page starts.

    `warnings` say what could not be read right, each with its cause and, in a PDF, its page.
    """

    text: str
    page_starts: tuple[int, ...] = ()
    warnings: tuple[str, ...] = ()

    def to_doc(self, nlp: "Language") -> "Doc":
        """Tokenise the text and mark its pages. `nlp(doc)` then runs the pipeline."""
        # The process that reads files starts without these.
        import numpy
        from spacy.tokens import Span

        from ..annotations.sections import PAGES

        doc = nlp.make_doc(self.text)
        if self.page_starts:
            starts = numpy.searchsorted(doc.to_array("IDX"), self.page_starts).tolist()
            bounds = zip(starts, [*starts[1:], len(doc)], strict=True)
            doc.spans[PAGES] = [
                Span(doc, start, end, label=str(number))
                for number, (start, end) in enumerate(bounds, 1)
                if start < end
            ]
        return doc
