import re

import pytest
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from scripts.evaluation.folders import save_docs
from spacy_legalcore.annotations.events import Link, set_events, set_links
from spacy_legalcore.annotations.sections import SECTIONS


def make_doc(marked, verbs_only=False):
    """ "pay/a" is a mention of event a; "pay/a/.9" gives its link a score; "1." opens a section."""
    parts = [token.split("/") for token in marked.split()]
    doc = Doc(Vocab(), words=[part[0] for part in parts])
    doc.cats = {"verbs_only": float(verbs_only)}
    starts = [token.i for token in doc if re.fullmatch(r"\d\.|Preamble|Recitals", token.text)]
    doc.spans[SECTIONS] = [
        Span(doc, start, end, doc[start].text.strip("."))
        for start, end in zip(starts, [*starts[1:], len(doc)], strict=False)
    ]
    mentions = [doc[i : i + 1] for i, part in enumerate(parts) if len(part) > 1]
    latest, links = {}, []
    for i, mention in enumerate(mentions):
        _, event, *score = parts[mention.start]
        if event in latest:
            links.append(Link(latest[event], i, float(score[0]) if score else None))
        latest[event] = i
    set_events(doc, mentions)
    set_links(doc, mentions, links)
    return doc


@pytest.fixture(name="make_doc")
def make_doc_fixture():
    return make_doc


@pytest.fixture
def corpus(tmp_path):
    full = "1. Acme pays/a and the payment/a is final 2. Bolt ships/b and then pays/a"
    sparse = "1. Acme pays/a and the payment is final 2. Bolt ships/b and then pays/a"
    for fold, verb in enumerate(["signs", "audits"]):
        docs = [make_doc(f"{full} and {verb}/c"), make_doc(sparse, verbs_only=True)]
        save_docs(tmp_path / "corpus" / f"fold-{fold}.spacy", docs)
    return tmp_path / "corpus"
