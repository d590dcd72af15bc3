import re

import pytest

import spacy_legalcore.pipeline.facts  # noqa: F401
from spacy_legalcore.annotations.facts import FACT_SENTENCES, FACT_SPANS
from spacy_legalcore.tokenizer import blank_pipeline

_MARK = re.compile(r"<([a-z_ ]+)(?:=([\d.]+))?\||>")
_SENTENCE_LABELS = re.compile(
    r"term|perpetual|open_end|\w*renews\w*|anniversary_exit|governing_law|amends|change"
)


def tag(nlp, marked):
    """The spans that `fact_tagger` would set, from `<label|words>` or `<label=0.6|...>`."""
    text, opened, found, reached = "", [], [], 0
    for mark in _MARK.finditer(marked):
        text, reached = text + marked[reached : mark.start()], mark.end()
        if mark[1]:
            opened.append((len(text), mark[1], mark[2] or ""))
        else:
            start, labels, score = opened.pop()
            found += [(start, len(text), label, score) for label in labels.split()]
    doc = nlp.make_doc(text + marked[reached:])
    doc.spans[FACT_SENTENCES], doc.spans[FACT_SPANS] = [], []
    for start, end, label, score in found:
        key = FACT_SENTENCES if _SENTENCE_LABELS.fullmatch(label) else FACT_SPANS
        doc.spans[key].append(doc.char_span(start, end, label, score, alignment_mode="expand"))
    return doc


@pytest.fixture(scope="session")
def make_pipeline():
    def make_pipeline(**config):
        nlp = blank_pipeline()
        nlp.add_pipe("contract_sections")
        nlp.add_pipe("contract_facts", config=config)
        return nlp

    return make_pipeline


@pytest.fixture(scope="session")
def make_reader(make_pipeline):
    def make_reader(**config):
        nlp = make_pipeline(**config)
        return lambda marked: nlp(tag(nlp, marked))

    return make_reader


@pytest.fixture(scope="session")
def read(make_reader):
    return make_reader()


@pytest.fixture(scope="session")
def supply_text():
    return """SUPPLY AGREEMENT

This Supply Agreement (the "Agreement") is made on <signed|15 January 2027> between
<party|Oak Mills Ltd>, a company registered in England ("<alias|Seller>" or "<alias|we>"), and
<party|Elm Bakeries Inc.>, an Ohio corporation ("<alias|Buyer>").

1. Definitions. "Effective Date" means 1 March 2027. "Goods" means the flour listed in Exhibit A.

2. Term. <term|This Agreement lasts for <length|two years> from the <start|Effective Date>.>
<renews_automatically|It renews for successive <renewal|one-year> terms unless either party gives
<notice|sixty (60) days>' notice.>

3. Supply. Seller shall deliver the Goods within 10 business days after the Effective Date.

4. Termination.

4.1 Breach. Buyer may terminate if Seller breaches Section 3 or Section 9.

4.2 Effect. After termination under Section 4.1, Section 365 of the Bankruptcy Code applies.

EXHIBIT A

White flour in sacks.
"""
