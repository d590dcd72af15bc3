import pytest

import spacy_legalcore.pipeline.facts  # noqa: F401
import spacy_legalcore.pipeline.sections  # noqa: F401
from spacy_legalcore import Duty, set_clusters, set_events
from spacy_legalcore.tokenizer import blank_pipeline

# The emoji counts twice in JavaScript, so every offset after it must be converted.
SUPPLY = """SUPPLY AGREEMENT 🌾

This Supply Agreement is made on 15 January 2027 between Oak Mills Ltd, a company registered in England ("Seller"), and Elm Bakeries Inc., an Ohio corporation ("Buyer").

1. Definitions. "Effective Date" means 1 March 2027. "Goods" means white flour in sacks.

2. Term. This Agreement lasts for two years from the Effective Date. It renews for successive one-year terms unless either party gives sixty (60) days' notice.

3. Supply.

3.1 Orders. Seller shall deliver the Goods within 10 days after the Effective Date. Risk passes on such delivery.

3.2 Price. If the scales agree, Buyer shall pay $5,000 monthly. The payment shall be made by transfer.

4. Secrecy. Neither party shall disclose the recipes.

5. Ending. Buyer may terminate if a delivery under Section 3.1 is late, subject to Section 9. Seller keeps the sacks dry.
"""  # noqa: E501


@pytest.fixture(scope="session")
def reader():
    nlp = blank_pipeline()
    nlp.add_pipe("contract_sections")
    nlp.add_pipe("contract_facts")
    return nlp


@pytest.fixture(scope="session")
def find():
    def find(doc, words, after=""):
        start = doc.text.index(words, doc.text.index(after))
        return doc.char_span(start, start + len(words), alignment_mode="expand")

    return find


@pytest.fixture(scope="session")
def make_supply(reader, find):
    def make_supply():
        doc = reader(SUPPLY)

        def duty(clause, modality, topic, trigger, action, party=None, **parts):
            spans = {name: [find(doc, words, clause)] for name, words in parts.items()}
            own = [words and find(doc, words, clause) for words in (trigger, action, party)]
            return Duty(modality, topic, *own, **spans, score=0.9)

        deliveries = [find(doc, "deliver"), *(find(doc, "delivery", at) for at in ("3.1", "5. E"))]
        payments = [find(doc, "pay"), find(doc, "payment")]
        mentions = [*deliveries, *payments, find(doc, "passes")]
        set_events(doc, mentions, [0.8] * len(mentions))
        set_clusters(doc, [deliveries, payments])
        doc._.duties = [
            duty(
                *("3.1", "obligation", "delivery", "deliver", "deliver the Goods", "Seller"),
                times="within 10 days after the Effective Date",
            ),
            duty(
                *("3.2", "obligation", "payment", "pay", "pay $5,000", "Buyer"),
                conditions="If the scales agree",
                times="monthly",
                amounts="$5,000",
            ),
            duty("3.2", "obligation", "payment", "made", "The payment shall be made by transfer"),
            duty(
                *("4. S", "prohibition", "confidentiality"),
                *("disclose", "disclose the recipes", "Neither party"),
            ),
            duty(
                *("5. E", "permission", "termination", "terminate", "terminate", "Buyer"),
                conditions="if a delivery under Section 3.1 is late",
            ),
        ]
        return doc

    return make_supply


@pytest.fixture
def supply(make_supply):
    return make_supply()


@pytest.fixture(scope="session")
def saved_corrections(root):
    """What the page saved for the supply agreement, in version 1. Never regenerate it."""
    return root / "tests/fixtures/corrections-1.json"
