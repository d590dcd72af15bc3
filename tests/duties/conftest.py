import re

import pytest
import spacy

from spacy_legalcore import set_events
from spacy_legalcore.tokenizer import blank_pipeline


@pytest.fixture(scope="package", params=["contract tokenizer", "default tokenizer"])
def mentions(request):
    """Run the rules on a text whose mentions are in braces, and return the mentions."""
    nlp = blank_pipeline() if request.param == "contract tokenizer" else spacy.blank("en")
    nlp.add_pipe("contract_sections")
    nlp.add_pipe("event_duties")

    def run(marked):
        doc = nlp.make_doc(re.sub("[{}]", "", marked))
        found = enumerate(re.finditer("{.*?}", marked))
        offsets = [(match.start() - 2 * n, match.end() - 2 * n - 2) for n, match in found]
        set_events(doc, [doc.char_span(start, end) for start, end in offsets])
        return list(nlp(doc).spans["events"])

    return run
