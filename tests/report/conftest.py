import re

import pytest
from spacy.tokens import Span

import spacy_legalcore.pipeline.facts  # noqa: F401
import spacy_legalcore.pipeline.sections  # noqa: F401
from spacy_legalcore import Cause, Duty, TerminationRight, set_clusters, set_events
from spacy_legalcore.quantities.periods import Period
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


KILNS = """KILN AGREEMENT

This Agreement is made on 3 May 2027 between Ash Kilns Ltd ("Maker") and Yew Pots Inc. ("Potter").

1. Fees.

1.1 Maker shall invoice monthly. Potter shall pay $900 within thirty (30) days of the invoice.

1.2 Potter shall be responsible for all taxes. No Firing shall be made at night.

2. Faults. Maker shall, at its own cost, repair a cracked kiln or refund its price.

3. Termination.

3.1 Breach. Either party may terminate if a breach is not cured 20 days after notice.

3.2 Convenience. Potter may cancel this Agreement on 90 days' notice.

4. Effect of Termination.

4.1 Maker shall remove the kilns within one month after termination.

4.2 Potter shall return the keys within 10 days after termination.

4.3 On termination under Section 3.2, Potter shall reimburse the work in progress.

5. Control. Maker shall report any change in its ownership. Liability for fraud is unlimited.
"""

# The party stands in <>, the action in [], and the trigger between asterisks.
WORDINGS = [
    ("obligation", "<Ann> shall [promptly *pay* the rent]", "Ann must promptly pay the rent"),
    ("obligation", "<Ann> shall [*bring* the keys]", "Ann must bring the keys"),
    ("obligation", "<Ann> shall [*process* each order]", "Ann must process each order"),
    ("obligation", "<Ann> is [*responsible* for taxes]", "Ann must be responsible for taxes"),
    ("permission", "<Ann> shall be [*entitled* to a bonus]", "Ann will be entitled to a bonus"),
    ("exemption", "<Ann> is not [*liable* for delay]", "Ann will not be liable for delay"),
    ("exemption", "<Ann> shall [have no *liability* for it]", "Ann will have no liability for it"),
    ("exemption", "<Ann> shall have no [*liability* for it]", "Ann will have no liability for it"),
    ("permission", "<Ann> shall [have *access* to it]", "Ann may have access to it"),
    ("prohibition", "<Ann> is barred from [*selling* it]", "Ann must refrain from selling it"),
    ("permission", "It renews unless <Ann> [*notifies* Bo]", "Ann may notify Bo"),
    ("permission", "It renews unless <Ann> [*furnishes* notice]", "Ann may furnish notice"),
    ("obligation", "<Ann> shall have [*signed* the note]", "Ann must have signed the note"),
    ("obligation", "<Ann> shall be [*insured* for fire]", "Ann must be insured for fire"),
    ("obligation", "<Ann> shall duly [*furnished* it]", "Ann (obligation): furnished it"),
    ("prohibition", "<Ann> is not [*employed* by Bo]", "Ann must not be employed by Bo"),
    ("prohibition", "<Neither party> may [*assign* it]", "Each party must not assign it"),
    ("exemption", "<Neither Ann nor Bo> need [*attend*]", "Ann and Bo need not attend"),
    ("prohibition", "<No Lender> shall [*sue*]", "Each Lender must not sue"),
    ("prohibition", "<Norfolk Ltd> shall not [*sue*]", "Norfolk Ltd must not sue"),
    ("permission", "<Either party> may [*sue*]", "Either party may sue"),
    (
        "prohibition",
        "[No Loan shall be *made*] by <Borrowers>",
        "Borrowers (prohibition): No Loan shall be made",
    ),
    ("obligation", "[The fee is *due*]", "Obligation: The fee is due"),
    ("obligation", "He shall [*sweep* it]", "[Party not found] must sweep it"),
    ("obligation", "<Ann> shall: [*Paint* the Shed]", "Ann must paint the Shed"),
    ("obligation", "<Ann> shall [*Process* the Data]", "Ann must Process the Data"),
    ("prohibition", "[*Publication* is barred]", "Prohibition: Publication is barred"),
]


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


@pytest.fixture
def kilns(reader, find):
    """A contract with causes, rights to terminate, key clauses, and rows that are hard to word."""
    doc = reader(KILNS)

    def duty(clause, modality, party, trigger, action, score=0.9, **parts):
        spans = {name: [find(doc, words, clause)] for name, words in parts.items()}
        own = [find(doc, words, clause) for words in (trigger, action, party)]
        return Duty(modality, "other", *own, **spans, score=score)

    must, may, cost = "obligation", "permission", "at its own cost"
    doc._.duties = invoice, pay, _, _, _, _, end, cancel, remove, give_back, reimburse = [
        duty("1.1", must, "Maker", "invoice", "invoice", times="monthly"),
        duty(
            *("1.1", must, "Potter", "pay", "pay $900"),
            times="within thirty (30) days of the invoice",
            amounts="$900",
        ),
        duty("1.2", must, "Potter", "responsible", "responsible for all taxes"),
        duty("1.2", "prohibition", "Potter", "made", "No Firing shall be made at night", 0.3),
        duty(
            *("2. F", must, "Maker", "repair", "repair a cracked kiln"),
            qualifiers=cost,
            alternatives="refund",
        ),
        duty("2. F", must, "Maker", "refund", "refund its price", alternatives="repair"),
        duty(
            *("3.1", may, "Either party", "terminate", "terminate"),
            conditions="if a breach is not cured 20 days after notice",
        ),
        duty("3.2", may, "Potter", "cancel", "cancel this Agreement", times="on 90 days' notice"),
        duty(
            *("4.1", must, "Maker", "remove", "remove the kilns"),
            times="within one month after termination",
        ),
        duty(
            *("4.2", must, "Potter", "return", "return the keys"),
            times="within 10 days after termination",
        ),
        duty(
            *("4.3", must, "Potter", "reimburse", "reimburse the work in progress"),
            conditions="On termination under Section 3.2",
        ),
    ]
    doc._.causes = [
        Cause(find(doc, "the invoice"), "invoice", [pay], [invoice]),
        Cause(find(doc, "a breach"), "breach", [end]),
        Cause(find(doc, "termination", "4.1"), "termination", [remove], [end, cancel]),
        Cause(find(doc, "termination", "4.2"), "termination", [give_back], [end, cancel]),
        Cause(find(doc, "termination under Section 3.2"), "termination", [reimburse], [cancel]),
    ]
    doc._.termination_rights = [
        TerminationRight(end, "breach", Period(20, "day"), 0.8),
        TerminationRight(cancel, "convenience", Period(90, "day"), 0.9),
    ]
    kinds = {
        "Change Of Control": "Maker shall report any change in its ownership.",
        "Uncapped Liability": "Liability for fraud is unlimited.",
    }
    clauses = {kind: find(doc, words) for kind, words in kinds.items()}
    doc.spans["key_clauses"] = [Span(doc, own.start, own.end, k) for k, own in clauses.items()]
    return doc


@pytest.fixture
def worded(reader):
    """A Doc with a duty of each grammatical form, and how each reads as a row."""
    marked = "".join(f"{clause} .\n\n" for _, clause, _ in WORDINGS)
    doc = reader.make_doc(re.sub(r"[<>[\]*]", "", marked))

    def span(found):
        edges = (len(re.sub(r"[<>[\]*]", "", marked[:edge])) for edge in found.span())
        return doc.char_span(*edges)

    duties = []
    for (modality, *_), line in zip(WORDINGS, re.finditer(".+", marked), strict=True):
        parts = (re.compile(p).search(marked, *line.span()) for p in (r"\*.*\*", r"\[.*]", "<.*>"))
        duties.append(Duty(modality, "other", *(part and span(part) for part in parts)))
    doc._.duties = duties
    return doc, [reading for *_, reading in WORDINGS]


@pytest.fixture(scope="session")
def saved_corrections(root):
    """What the page saved for the supply agreement, in version 1. Never regenerate it."""
    return root / "tests/fixtures/corrections-1.json"
