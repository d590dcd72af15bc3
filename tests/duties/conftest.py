import re

import pytest

from spacy_legalcore.annotations.duties import Duty
from spacy_legalcore.tokenizer import blank_pipeline


@pytest.fixture(scope="package")
def with_duties():
    """Make a Doc, or take one, and give it duties whose parts are quoted."""
    nlp = blank_pipeline()
    nlp.add_pipe("contract_sections")

    def run(text, *specs):
        doc = nlp(text) if isinstance(text, str) else text

        def span(words, near=0):
            starts = [match.start() for match in re.finditer(re.escape(words), doc.text)]
            start = min(starts, key=lambda start: abs(start - near))
            return doc.char_span(start, start + len(words), alignment_mode="expand")

        def duty(modality, action, party=None, topic="other", score=None, **parts):
            """The trigger stands between asterisks in the action."""
            whole = span(action.replace("*", ""))
            at = whole.start_char + action.index("*")
            found = {name: [span(words, at) for words in quotes] for name, quotes in parts.items()}
            trigger = span(action.split("*")[1], at)
            return Duty(
                modality, topic, trigger, whole, party and span(party, at), score=score, **found
            )

        doc._.duties = [duty(**spec) for spec in specs]
        return doc

    return run
