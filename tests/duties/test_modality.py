import pytest

# A text, then the first three letters of each mention's modality, or "-" for none.
CASES = """
Buyer shall {pay} the fee. | obl
Buyer must promptly {pay} the fee. | obl
Buyer {agrees} to {pay} the fee. | - obl
Buyer is {required} to {pay} the fee. | - obl
Buyer is responsible for {insuring} the goods. | obl
The fee shall be {paid} in euros. | obl
Buyer shall, at its own cost, {insure} the goods. | obl
Buyer shall at all times {keep} books, records and accounts. | obl
Buyer shall (at its own cost) {insure} the goods. | obl
Seller shall {use} reasonable efforts to {deliver} the goods. | obl obl
Seller shall {continue} to {supply} the goods. | obl obl
Seller shall {hire} staff in order to {meet} the demand. | obl -
Seller shall {cause} Carrier to {collect} the goods. | obl -
Each report shall {include} the total. | obl
Buyer shall {order} not less than ten units and {pay} for them. | obl obl
Buyer shall, not less than once a year, {audit} the stock. | obl
Buyer shall not later than May 1 {pay} the fee. | obl
Not less than ten units shall be {ordered}. | obl
No fewer than ten units shall be {ordered}. | obl
Buyer shall not only {pay} the fee but also {insure} the goods. | obl obl
In no event later than May 1, Buyer shall {pay} the fee. | obl
Buyer shall not {sell}, {lease} or otherwise {transfer} the goods. | pro pro pro
Buyer may not {assign} this Agreement. | pro
Buyer cannot {assign} this Agreement. | pro
Buyer won't {assign} this Agreement. | pro
Neither party may {assign} this Agreement. | pro
Neither Buyer nor Seller shall {disclose} the price. | pro
No party shall {disclose} the price. | pro
No refund shall be {made}. | pro
In no event shall Buyer {disclose} the price. | pro
Under no circumstances may Buyer {disclose} the price. | pro
Buyer shall in no event {disclose} the price. | pro
Buyer shall neither {sell} nor {lease} the goods. | pro pro
Buyer shall not {sell} the goods, nor shall it {lease} them. | pro pro
Buyer agrees not to {compete}. | pro
Buyer has no right to {sublicense} the software. | pro
Buyer is prohibited from {selling} the goods. | pro
Buyer shall refrain from {selling} the goods. | pro
Buyer shall not, and shall cause its agents not to, {sell} the goods. | pro
Buyer may {ask} for consent, which shall not be unreasonably {withheld}. | per pro
BUYER SHALL NOT {SELL} THE GOODS. | pro
Buyer may {inspect} the goods and {reject} any that are {damaged}. | per per -
Buyer shall be {entitled} to {audit} the books. | - per
Buyer shall have the right, but not the obligation, to {cure} the defect. | per
Buyer {reserves} the right to {change} the design. | - per
Nothing in this Agreement shall prevent Buyer from {selling} other goods. | per
Buyer may {sell} the goods but shall not {export} them. | per pro
Buyer need not {pay} for samples. | exe
Buyer is not required to {pay} for samples. | exe
Buyer shall have no obligation to {pay} for samples. | exe
Buyer is under no obligation to {pay} for samples. | exe
Neither party shall be obligated to {renew}. | exe
Nothing herein shall require Buyer to {purchase} any goods. | exe
If Buyer {fails} to {pay}, Seller may {terminate} this Agreement. | con con per
Seller may {terminate} if Buyer {breaches} this Agreement and {fails} to {cure}. | per con con con
If Buyer shall {fail} to {pay}, Seller shall {notify} it. | con con obl
Should Buyer {cancel} the order, it shall {pay} a fee. | con obl
In the event that Buyer {cancels} the order, Seller may {keep} the deposit. | con per
In the event of a material {breach}, Seller may {terminate}. | con per
Unless {terminated} earlier, this Agreement shall {expire} in 2030. | con -
Buyer shall, if {requested} by Seller, {return} the goods. | con obl
Buyer may {resell}, provided that it {pays} the fee. | per con
Buyer may {resell}; provided, however, that Buyer shall not {export}. | per pro
If sales {plummet} sharply, Buyer may {terminate}. | - per
Licensor hereby {grants} to Licensee a license to {use} and {copy} the software. | dec per per
Seller {represents} and {warrants} that it {owns} the goods. | dec dec -
Buyer {acknowledges} that Seller shall {keep} the deposit. | dec obl
The Company does hereby {appoint} Agent. | dec
This Agreement shall be {governed} by the laws of Ohio and shall {survive}. | - -
"Goods" shall {mean} the items {listed} below. | - -
Buyer shall {provide} such data as Seller may {request}. | obl -
Any party that {fails} to {pay} shall {bear} the costs. | - - obl
Buyer shall {pay} upon {delivery} and {acceptance} of the goods. | obl - -
A breach may {result} in harm. | -
Buyer shall {pay}. Seller {delivered} the goods. | obl -
Agent shall not: (a) {sell} the goods; (b) {lease} them; or (c) {make} any promise. | pro pro pro
Agent shall: (a) {sell} the goods; (b) not {lease} them; and (c) {keep} records. | obl pro obl
Agent shall not (i) {sell} the goods that Buyer may {order} or (ii) {lease} them. | pro - pro
Agent agrees to:¶(a) {Promote} the goods.¶(b) {Keep} records.¶ | obl obl
Agent agrees as follows:¶(a) To {promote} the goods.¶(b) Not to {export} them. | obl pro
Agent may:¶• {sell} the goods¶• {lease} the goods | per per
Agent may: (a) {sell} (i) parts or (ii) tools; and (b) {lease} cars. | per per
You may not: (a) {sell}; (b) {rent} it. We may: (a) {sail} a boat; (b) {pay}. | pro pro per per
Seller may {terminate} if: (a) Buyer {fails} to pay; or (b) Buyer {becomes} insolvent. | per con con
Agent shall not:¶(a) {sell} cars.¶2.1 Notes.¶(c) {Provide} means give. | pro -
Buyer shall not, without consent, directly or indirectly {solicit} staff. | pro
Buyer agrees, if {asked} by Seller, to {return} the goods. | con obl
If a strike event {causes} a delay, which is not {cured}, Buyer may {cancel}. | con - per
Buyer may {cancel} if Seller is late and shall {fail} to {deliver}. | per con con
A Claimant or his lawyer may {appeal}. | per
At no time during the Term shall Buyer {sell} the goods. | pro
Buyer shall in good faith {review} pending orders. | obl
The dispute shall be {referred} to an expert who shall {decide} it. | obl obl
The goods shall be {referred} to as stock. | -
If freight rates spike, the price will be {adjusted}. | obl
Buyer may {cancel}, and in such case Seller will {refund} the price. | per obl
Buyer shall {order} monthly, although payment will be {made} yearly. | obl obl
The lease shall provide that Buyer may {sublet} the yard. | per
Each claim shall be in writing and {sent} by post. | obl
Buyer needs Seller's consent (such consent not to be {withheld} or {delayed}). | pro pro
Buyer shall {make} no copies and shall {bear} no costs. | pro exe
Buyer shall {order} no fewer than ten units. | obl
Buyer agrees to be {bound} by the award. | obl
It is clarified that Buyer may {resell} the goods. | per
Buyer recognizes the loss that can be {caused} by delay. | -
Seller may run a sale, the date of which will be {agreed} in writing. | obl
Seller may cancel if Buyer does not pay when due and {fails} to {cure}. | con con
Buyer shall {collect} the drafts and {finalize} them. | obl obl
Seller may {cancel} where: (a) Buyer {fails} to pay; or (b) Buyer {becomes} insolvent. | per con con
Buyer shall {remain} liable and shall not {become} a rival. | obl pro
The loser shall {bear} the costs. | obl
Buyer shall {tell} Seller whether or not it will {attend}. | obl -
Buyer agrees to {admit} Seller, to {ensure} that the stock is sound. | obl -
If the goods that Buyer ordered are late, that Party shall {pay}. | obl
Buyer may ask for the help that it needs, for which Buyer shall {pay}. | obl
To the extent within its control, Seller shall {supply} the files. | obl
The parties, for value which is hereby acknowledged, {agree} as follows: | dec
Buyer may {finish} {making} the goods. | per per
Buyer shall not¶7¶{sell} the goods. | pro
Buyer shall not¶Source: ACME INC, 10-K, 3/1/2020¶{sell} the goods. | pro
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_modality(mentions, case):
    text, expected = case.replace("¶", "\n\n").split(" | ")
    assert [(mention._.modality or "-")[:3] for mention in mentions(text)] == expected.split()
