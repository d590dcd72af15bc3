import re

import pytest

# A limit, then its amount, unit, type of day and starting point.
LIMITS = [
    ("within thirty (30) days after the invoice date", 30, "day", None, "the invoice date"),
    ("within 10 Business Days of delivery", 10, "day", "business", "delivery"),
    ("within five working days", 5, "day", "business", None),
    ("within forty-five calendar days from receipt", 45, "day", "calendar", "receipt"),
    ("within one hundred and twenty (120) days thereafter", 120, "day", None, None),
    ("within a period of 1.5 years", 1.5, "year", None, None),
    ("within a week", 1, "week", None, None),
    ("within no more than 36 hours", 36, "hour", None, None),
    ("within the applicable 90-day period", 90, "day", None, None),
    ("within the agreed grace or cure period", None, None, None, None),
    ("within [***]", None, None, None, None),
    ("on the later of (i) delivery or (ii) May 1, 2030", None, None, None, None),
    ("at or before the launch", None, None, None, None),
    ("at least [***] before the launch", None, None, None, "the launch"),
    ("no longer than 9 days after delivery", 9, "day", None, "delivery"),
    ("within that period", None, None, None, None),
    ("within 48 hours", 48, "hour", None, None),
    ("within the 30-day cure period", 30, "day", None, None),
    ("within thirty (60) days", None, "day", None, None),
    ("within [***] days of delivery", None, "day", None, "delivery"),
    ("within [***] of delivery", None, None, None, "delivery"),
    ("no later than six (6) months following the Closing", 6, "month", None, "the Closing"),
    ("not less than 10 days prior to shipment", 10, "day", None, "shipment"),
    ("at least two weeks before the launch", 2, "week", None, "the launch"),
    ("at least 3 days in advance", 3, "day", None, None),
    ("on or before May 1, 2030", None, None, None, None),
    ("by Oct 2nd, 2033", None, None, None, None),
    ("by Sept. 2, 2033", None, None, None, None),
    ("by 11/30/2033", None, None, None, None),
    ("by 2033-11-30", None, None, None, None),
    ("on 30.11.2033", None, None, None, None),
    ("no later than 2 Oct 2033", None, None, None, None),
    ("by the 9th day of April, 2034", None, None, None, None),
    ("by the ninth day of April, 2034", None, None, None, None),
    ("within 9 days of April 9th, 2034", 9, "day", None, "April 9th, 2034"),
    ("by the end of each month", None, None, None, None),
    ("on the Closing Date", None, None, None, None),
    ("prior to shipment", None, None, None, None),
]

# Each mention with a star has the limit in angle brackets. The others have none.
CASES = """
<Within 5 days of {delivery}>, Buyer shall {*inspect} the goods and {*pay} for them.
Buyer shall, <within 5 days>, {*pay} the fee.
Buyer shall {*accept} or {*reject} the goods <within 5 days>.
Buyer shall {inspect} the goods and {*pay} for them <within 5 days>.
Buyer shall {*pay} all costs {incurred} by Seller <within 5 days>.
Seller shall {*use} its best efforts to {*deliver} <within 5 days>.
Seller may {terminate} if Buyer {*fails} to {*cure} <within 5 days>.
Seller may {terminate} for a breach that is not {*cured} <within 5 days>.
If Buyer {objects}, <within 5 days> Seller shall {*respond}.
Seller may {*terminate} upon <thirty (30) days' prior written notice> to Buyer.
Seller may {*terminate} by {*giving} <at least 30 days' notice>.
Buyer shall have <ten days after delivery> to {*inspect} the goods.
{*Payment} is due <within 30 days>.
Buyer shall {*pay} <within 5 days> and Seller shall {deliver}.
<Within 5 days>, Agent shall: (a) {*return} the goods; and (b) {*pay} the fee.
Agent shall: (a) {*return} the goods <within 5 days>; and (b) {pay} the fee.
Buyer shall promptly (but <no later than five (5) days after delivery>) {*pay} the fee.
Seller shall {*cause} Carrier to {*deliver} <within 5 days>.
Buyer shall {submit} a forecast, to be {*provided} <at least 5 days before launch>.
Buyer shall {*pay} <by 5:00 p.m.>
The date shall be {postponed} by one day.
Buyer shall {keep} the records for three years after termination.
Buyer shall {pay} within a reasonable time.
Buyer shall {sell} the goods within the Territory.
Buyer shall {report} on a monthly basis.
Buyer shall {pay} for goods {shipped} prior to termination.
Buyer may {cancel} before shipment.
Buyer shall {appear} before the court.
Buyer shall not {compete} within two years after termination.
This Agreement shall {commence} on May 1, 2030.
Buyer shall {appoint} a surveyor who shall {*report} <within 5 days>.
Buyer shall {use} such dock as Seller may {*name} on <ten days' notice>.
The lease shall {run} until {*cancelled} by Buyer on <ten days' notice>.
Meetings shall be {*held} on notice of <at least five days>.
Buyer shall {*pay} to the bank {named} by Seller <before March 1>.
Buyer shall {*respond} within a reasonable time, <not to exceed ten days>.
Seller shall {*cause} Carrier to {*deliver} <before the launch>.
Seller shall {instruct} Carrier to {*deliver} <within 5 days>.
Seller shall {*tell} Buyer of Seller's decision to {sell} <within 5 days>.
Seller shall {bear} all claims arising prior to the sale.
The cost of cooling before loading shall be {paid} by Seller.
Seller shall {inspect} the goods before or after the sale.
Seller shall {repair} it within the shortest possible time.
Zorbix may {*terminate} this lease on <ten days' notice>.
The lease shall {renew} unless {*cancelled} by Buyer on <ten days' notice>.
Buyer may {*cancel} by {*notifying} Seller <within 5 days>.
Failure of Buyer to {*respond} <within 5 days> shall {waive} the claim.
Buyer shall {*pay} the sums that are not {disputed}, <within 5 days>.
The bill shall be {deemed} right unless Buyer {*tells} Seller so, <within 5 days>, in writing.
Buyer shall {*inspect} the yard once <before the launch>.
Buyer shall be {given} <ten days> to {*cure} the fault.
Seller may {cancel} if Buyer {*fails} to {*cure} that fault <within 5 days>.
Seller may {cancel} only after Buyer has not {*rectified} it <within 5 days>.
Seller may {cancel} unless Buyer, <within 5 days>, {*replaces} the goods.
Buyer, <before any sale>, shall {*notify} Seller.
Buyer may {*renew} upon {*giving} Seller <six months' notice>.
Seller shall {bill} monthly, with {*payment} due to Seller <within 5 days>.
<Before any sale of parts or tools> as the case may be, Buyer shall {*insure} them.
Buyer may, on <ten days' notice>, {*cause} Carrier to {*unload} the goods.
"""


@pytest.mark.parametrize("limit", LIMITS, ids=lambda limit: limit[0])
def test_the_parts_of_a_limit(mentions, limit):
    (pay,) = mentions(f"Buyer shall {{pay}} the fee {limit[0]}, and Seller shall deliver.")
    start = pay._.deadline_start
    length = (pay._.deadline_amount, pay._.deadline_unit, pay._.deadline_day_type)
    assert (str(pay._.deadline), *length, start and start.text) == limit


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_which_mentions_a_limit_belongs_to(mentions, case):
    limit = "".join(re.findall("<(.*)>", re.sub("[{}]", "", case)))
    expected = [limit if star else "" for star in re.findall(r"{(\*?)", case)]
    found = mentions(re.sub("[<>*]", "", case))
    assert [str(mention._.deadline or "") for mention in found] == expected
