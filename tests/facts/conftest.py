import pytest

import spacy_legalcore.pipeline.facts  # noqa: F401
from spacy_legalcore.tokenizer import blank_pipeline


@pytest.fixture(scope="session")
def make_reader():
    def make_reader(**config):
        nlp = blank_pipeline()
        nlp.add_pipe("contract_sections")
        nlp.add_pipe("contract_facts", config=config)
        return nlp

    return make_reader


@pytest.fixture(scope="session")
def read(make_reader):
    return make_reader()


@pytest.fixture(scope="session")
def supply_text():
    return """SUPPLY AGREEMENT

This Supply Agreement (the "Agreement") is made on 15 January 2027 between Oak Mills Ltd, a company
registered in England ("Seller" or "we"), and Elm Bakeries Inc., an Ohio corporation ("Buyer").

1. Definitions. "Effective Date" means 1 March 2027. "Goods" means the flour listed in Exhibit A.

2. Term. This Agreement lasts for two years from the Effective Date. It renews for successive
one-year terms unless either party gives sixty (60) days' notice.

3. Supply. Seller shall deliver the Goods within 10 business days after the Effective Date.

4. Termination.

4.1 Breach. Buyer may terminate if Seller breaches Section 3 or Section 9.

4.2 Effect. After termination under Section 4.1, Section 365 of the Bankruptcy Code applies.

EXHIBIT A

White flour in sacks.
"""
