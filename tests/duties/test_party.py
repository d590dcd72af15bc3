import pytest

# A text, then each mention's party, or "-" for none.
CASES = """
The Company shall {pay} the fee. | Company
Acme Widgets, Inc. shall {pay} the fee. | Acme Widgets, Inc.
Zorbix shall {pay} the fee and {keep} records. | Zorbix | Zorbix
The Bank of Erewhon shall {pay} the fee. | Bank of Erewhon
Example Ltd ("exco") is a maker of tools. Each year exco shall {report}. | exco
Party A shall {pay} Party B. | Party A
Neither party may {assign} this Agreement. | Neither party
The receiving party shall {return} the data. | receiving party
Buyer and Seller shall {meet}. | Buyer and Seller
Each of Buyer and Seller shall {sign}. | Buyer and Seller
Buyer and its Affiliates shall {comply}. | Buyer
Buyer, at its own cost, shall {insure} the goods. | Buyer
Buyer (and not Seller) shall {insure} the goods. | Buyer
Upon request of Seller, Buyer shall {report}. | Buyer
During the Term Buyer shall {report}. | Buyer
Buyer shall {notify} Seller and Seller shall {respond}. | Buyer | Seller
If Buyer {notifies} Seller, it shall {give} reasons. | Buyer | Buyer
Any party that {fails} to pay shall {bear} the costs. | Any party | Any party
You must {pay} the fee. | You
Agent shall not: (a) {sell} the goods; or (b) {lease} them. | Agent | Agent
The fee shall be {paid} by Buyer. | Buyer
The goods shall be {packed} and {shipped} to Buyer by Seller. | Seller | Seller
Buyer shall be {notified} of the delay. | -
The fee shall be {paid} by wire transfer. | -
Buyer shall {return} the goods {supplied} by Seller. | Buyer | Seller
Licensor hereby {grants} to Licensee the right to {use} the marks. | Licensor | Licensee
Buyer shall {cause} Carrier to {collect} the goods. | Buyer | Carrier
Buyer may {terminate} by {giving} notice. | Buyer | Buyer
Buyer shall not sell without Seller's prior written {consent}. | Seller
Buyer shall not sell without the {consent} of Seller. | Seller
Any {breach} by Buyer is material. | Buyer
Buyer shall report upon its {receipt} of the goods. | Buyer
The {termination} of Agent ends the fees. | -
This Agreement shall {terminate} in 2030. | -
The Products shall {conform} to the sample. | -
The employees of Buyer shall {wear} badges. | -
Buyer's auditors may {inspect} the books. | -
Buyer shall keep the data {provided} by Seller. | Seller
Seller tells Buyer that it will {deliver}. | Seller
Any third party may {object}. | -
Buyer shall be {liable} for the tax. | Buyer
Zorbix shall have the right to {audit} the books. | Zorbix
Zorbix shall be responsible for {insuring} the goods. | Zorbix
No deed to which Buyer is a party will {restrict} the sale. | -
Zorbix will {enter} into the lease. | Zorbix
Any failure by Buyer to {pay} is a breach. | Buyer
Buyer's failure to {pay} is a breach. | Buyer
Seller shall pay for the time of Buyer's staff to {unload} it. | -
A breach of any {provision} by Buyer is material. | -
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_party(mentions, case):
    text, *expected = case.split(" | ")
    assert [str(mention._.party or "-") for mention in mentions(text)] == expected
