import pytest
import spacy

from spacy_legalcore import Cause, Duty, TerminationRight, set_clusters
from spacy_legalcore.quantities.periods import Period

TEXT = """\
This Agreement is made between Oak Mills Ltd ("Supplier") and Elm Stores Inc. ("Buyer").

1. Payment

1.1 Supplier shall invoice monthly.

1.2 Buyer shall pay within 30 days of the invoice.

2. Termination

2.1 Either party may terminate if a breach is not cured 20 days after notice.

2.2 Buyer may cancel this Agreement on 90 days' notice.

3. Effect of Termination

3.1 Supplier shall return the tools within 10 days after termination.

3.2 On termination under Section 2.2, Buyer shall reimburse the work in progress within two \
weeks after receiving Supplier's accounts.
"""


@pytest.fixture(scope="session")
def outliner():
    nlp = spacy.blank("en")
    nlp.add_pipe("contract_sections")
    nlp.add_pipe("contract_facts")
    return nlp


@pytest.fixture(scope="session")
def find():
    def find(doc, words, after=""):
        start = doc.text.index(words, doc.text.index(after))
        return doc.char_span(start, start + len(words), alignment_mode="expand")

    return find


@pytest.fixture
def chain(outliner, find):
    """A contract with its duties, causes and rights to terminate, all set by hand."""
    doc = outliner(TEXT)

    def duty(section, modality, party, verb, time=None):
        trigger, times = find(doc, verb, section), [find(doc, time, section)] if time else []
        return Duty(modality, "other", trigger, trigger, find(doc, party, section), times=times)

    doc._.duties = invoice, pay, end, cancel, give_back, reimburse = [
        duty("1.1", "obligation", "Supplier", "invoice"),
        duty("1.2", "obligation", "Buyer", "pay", "within 30 days of the invoice"),
        duty("2.1", "permission", "Either party", "terminate"),
        duty("2.2", "permission", "Buyer", "cancel", "on 90 days' notice"),
        duty("3.1", "obligation", "Supplier", "return", "within 10 days after termination"),
        duty("3.2", "obligation", "Buyer", "reimburse", TEXT[TEXT.index("within two") : -2]),
    ]
    doc._.causes = [
        Cause(find(doc, "the invoice"), "invoice", [pay], [invoice], 0.9),
        Cause(find(doc, "a breach"), "breach", [end]),
        Cause(find(doc, "termination", "3.1"), "termination", [give_back], [end, cancel]),
        Cause(find(doc, "termination under Section 2.2"), "termination", [reimburse], [cancel]),
    ]
    doc._.termination_rights = [
        TerminationRight(end, "breach", Period(20, "day"), 0.8),
        TerminationRight(cancel, "convenience", Period(90, "day")),
    ]
    mentions = [cancel.trigger, find(doc, "termination", "3.2")]
    set_clusters(doc, [mentions, [end.trigger], [find(doc, "termination", "3.1")]])
    return doc
