import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_legalcore import Duty
from spacy_legalcore.annotations.wording import word_duty
from spacy_legalcore.clauses import complete_duties


@pytest.fixture
def complete(with_duties):
    def run(text, *specs):
        doc = with_duties(text, *({"modality": "obligation"} | spec for spec in specs))
        return complete_duties(doc, doc._.duties)

    return run


def texts(spans):
    return [span.text for span in spans]


@pytest.mark.parametrize(
    ("text", "action", "expected"),
    [
        (
            "Mill shall cover all claims arising from any patent on the loom.",
            "*cover* all claims",
            ["arising from any patent on the loom"],
        ),
        (
            "Mill shall cover all losses, including fees and fines, caused by its dyes.",
            "*cover* all losses",
            ["caused by its dyes"],
        ),
        (
            "For orders from Peru, Mill shall pack the cloth in oak crates.",
            "*pack* the cloth",
            ["For orders from Peru", "in oak crates"],
        ),
        ("Any Mill that ships late shall pay a fine.", "*pay* a fine", ["that ships late"]),
        ("Mill shall sell to Tailor, but not in Peru.", "*sell* to Tailor", ["but not in Peru"]),
        (
            "Mill shall store the cloth; provided that it is dry.",
            "*store* the cloth",
            ["provided that it is dry"],
        ),
        (
            "Mill shall dye the cloth only: (a) in oak; or (b) in tin.",
            "*dye* the cloth",
            ["only: (a) in oak; or (b) in tin"],
        ),
        (
            "At the choice of Mill, the cloth goes back.",
            "the cloth *goes* back",
            ["At the choice of Mill"],
        ),
        ("Mill shall dye the cloth, and Tailor shall cut it.", "*dye* the cloth", []),
        ("Mill shall dye the cloth and sign the form.", "*dye* the cloth", []),
        ("Mill shall dye the cloth, including the wool.", "*dye* the cloth", []),
        ("Mill shall dye the cloth, it being agreed that red is best.", "*dye* the cloth", []),
        ("In addition, Mill shall dye the cloth. It is in Peru.", "*dye* the cloth", []),
    ],
)
def test_qualifiers(complete, text, action, expected):
    (duty,) = complete(text, {"action": action, "party": "Mill"})
    assert texts(duty.qualifiers) == expected


def test_an_item_has_its_own_qualifiers_and_those_of_its_lead_in(complete):
    duties = complete(
        "For red cloth, Mill shall: (a) test the dye in its own lab; and (b) mark each roll.",
        {"action": "*test* the dye", "party": "Mill"},
        {"action": "*mark* each roll", "party": "Mill"},
    )
    assert [texts(duty.qualifiers) for duty in duties] == [
        ["For red cloth", "in its own lab"],
        ["For red cloth"],
    ]


@pytest.mark.parametrize("lead_in", ["may only", "is allowed to only", "has the right only to"])
def test_each_item_keeps_the_only_of_its_lead_in(complete, lead_in):
    specs = ({"action": f"*{verb}* wool", "party": "Mill"} for verb in ("dye", "spin"))
    duties = complete(f"Mill {lead_in}: (a) dye wool; and (b) spin wool.", *specs)
    assert [texts(duty.qualifiers) for duty in duties] == [["only"], ["only"]]


def test_an_opening_condition_limits_its_whole_statement(complete):
    duties = complete(
        "If it rains, Mill shall wait and Tailor shall leave; Agent shall stay.",
        {"action": "*wait*", "party": "Mill", "conditions": ["If it rains"]},
        {"action": "*leave*", "party": "Tailor"},
        {"action": "*stay*", "party": "Agent"},
    )
    assert [texts(duty.qualifiers) for duty in duties] == [[], ["If it rains"], []]


def test_the_rest_of_an_opening_condition_is_a_qualifier(complete):
    spec = {"action": "*wait*", "party": "Mill", "conditions": ["Except as agreed"]}
    (duty,) = complete("Except as agreed, ordered or required by law, Mill shall wait.", spec)
    assert texts(duty.qualifiers) == ["ordered or required by law"]


@pytest.mark.parametrize(
    ("text", "action", "expected"),
    [
        ("Mill shall be given notice.", "*given* notice", (None, "Mill shall be given notice")),
        ("Mill will promptly be paid.", "be *paid*", (None, "Mill will promptly be paid")),
        ("Mill shall be insured.", "*insured*", ("Mill", "insured")),
        ("Dues owed by Mill shall be paid.", "*paid*", ("Mill", "paid")),
        ("Tax is paid by the Mill.", "Tax is *paid*", ("Mill", "Tax is paid by the Mill")),
    ],
)
def test_the_party_of_a_passive_is_never_its_recipient(complete, text, action, expected):
    (duty,) = complete(text, {"action": action, "party": "Mill"})
    assert (duty.party and duty.party.text, duty.action.text) == expected


def test_a_qualifier_does_not_end_in_mid_phrase(complete):
    spec = {"action": "*keep* stock", "times": ["two weeks"]}
    (duty,) = complete("Mill shall keep stock at a level of two weeks.", spec)
    assert texts(duty.qualifiers) == ["at a level"]


def test_a_qualifier_runs_to_the_end_of_its_sentence(complete):
    first, second = complete(
        "Mill shall use the mark for sale, hire and repair. Tailor shall pay the fee.",
        {"action": "*use* the mark", "party": "Mill"},
        {"action": "*pay* the fee", "party": "Tailor"},
    )
    assert (texts(first.qualifiers), second.qualifiers) == (["for sale, hire and repair"], [])


@pytest.mark.parametrize(
    ("words", "cut", "whole"),
    [
        ("upon the sale", "upon", "upon the sale"),
        ("once (1) a month", "once (", "once (1) a month"),
        ("from time to time", "from time", "from time to time"),
        ("within ten (10) days of delivery", "within ten (", "within ten (10) days of delivery"),
        ("daily, but not during May", "during May", "not during May"),
        ("weekly and in writing", "weekly and", "weekly"),
        ("on the request of the other", "on the request", "on the request of the other"),
        ("on notice to the other or by May", "on notice to the other", "on notice to the other"),
        ("on notice to the other mill", "on notice to the other", "on notice to the other mill"),
        ("after consent from Party A, yearly", "after consent", "after consent from Party A"),
        ("on 90% of all days", "on 90%", "on 90% of all days"),
        ("yearly, if any", "yearly, if any", "yearly, if any"),
        ("monthly sales", "monthly", "monthly"),
        ("only in May", "in May", "only in May"),
        ("not only in May but always", "in May", "in May"),
        ("only: (a) in May; or (b) in June", "in May", "only: (a) in May"),
        ("only when:\n(a) it rains; or\n(b) it snows", "it rains", "only when:\n(a) it rains"),
        ("unless (a) it rains or (b) it snows", "it rains", "unless (a) it rains"),
    ],
)
def test_no_part_ends_in_mid_phrase(complete, words, cut, whole):
    (duty,) = complete(f"Mill shall report {words}.", {"action": "*report*", "times": [cut]})
    assert texts(duty.times) == [whole]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mill shall either: (1) mend it; (2) swap it; or (3) refund it.", ["sr", "mr", "ms"]),
        ("Mill shall:\n\n(a) mend it;\n\n(b) swap it; or\n\n(c) refund it.", ["sr", "mr", "ms"]),
        ('Mill shall (a) mend it (the "Fix"), or (b) swap it and refund it.', ["sr", "m", "m"]),
        ("Mill shall (a) mend it or swap it; and (b) refund it.", ["s", "m", ""]),
        ("Mill shall either mend it, or swap it and refund it.", ["sr", "m", "m"]),
        ("Mill shall mend it and swap it, or refund it.", ["r", "r", "ms"]),
        ("Mill shall mend it, swap it or refund it.", ["sr", "mr", "ms"]),
        ("Mill shall mend it or swap it and refund it.", ["", "", ""]),
        ("Mill shall mend it, swap it and refund it.", ["", "", ""]),
        ("Mill shall mend it by hand or by loom; swap it; and refund it.", ["", "", ""]),
    ],
)
def test_alternatives(complete, text, expected):
    specs = ({"action": f"*{verb}* it", "party": "Mill"} for verb in ("mend", "swap", "refund"))
    duties = complete(text, *specs)
    assert ["".join(other.text[0] for other in d.alternatives) for d in duties] == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("either mend it, swap it, or take it and refund it", ["str", "mtr", "ms", "ms"]),
        ("mend it, swap it and take it, or refund it", ["", "", "", ""]),
    ],
)
def test_commas_part_choices_that_hold_two_duties(complete, words, expected):
    verbs = ("mend", "swap", "take", "refund")
    specs = ({"action": f"*{verb}* it", "party": "Mill"} for verb in verbs)
    duties = complete(f"Mill shall {words}.", *specs)
    assert ["".join(other.text[0] for other in d.alternatives) for d in duties] == expected


def test_forbidden_acts_are_no_alternatives(complete):
    actions = ("*sell* it", "*lend* it")
    specs = ({"modality": "prohibition", "action": action, "party": "Mill"} for action in actions)
    duties = complete("Mill shall not sell it or lend it.", *specs)
    assert [duty.alternatives for duty in duties] == [[], []]


WORDS = "Mill shall pay the fee or and to , ; : . ( ) (a) (b) if provided including $5 ten days"


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*WORDS.split(), "\n\n"]), min_size=1, max_size=25), st.data())
def test_any_parts_are_completed_without_an_error(with_duties, words, data):
    doc = with_duties(" ".join(["Mill", *words]))
    places = st.sampled_from([token.i for token in doc if not token.is_space])
    spans = st.tuples(places, places).map(lambda ends: doc[min(ends) : max(ends) + 1])
    actions = data.draw(st.lists(spans, max_size=3, unique_by=lambda span: span.start))
    duties = [
        Duty("obligation", "other", own[:1], own, data.draw(spans), [data.draw(spans)])
        for own in actions
    ]
    whole = complete_duties(doc, duties)
    assert len(whole) == len(duties)
    for duty in whole:
        assert duty.action.start <= duty.trigger.start < duty.action.end
        taken = {*duty.action}
        assert not any(taken & {*qualifier} for qualifier in duty.qualifiers)
        for other in whole:
            assert (other.trigger in duty.alternatives) == (duty.trigger in other.alternatives)


@pytest.mark.parametrize(
    ("words", "action", "expected"),
    [
        ("shall only sell to tailors", "*sell* to tailors", "must only sell to tailors"),
        ("shall be solely liable for dye", "*liable* for dye", "must be solely liable for dye"),
        ("shall only be based in Peru", "*based* in Peru", "must only be based in Peru"),
        ("shall knowingly sell wool", "*sell* wool", "must knowingly sell wool"),
        ("shall not only dye but also cut", "*dye*", "must dye"),
    ],
)
def test_an_action_keeps_its_adverb(complete, words, action, expected):
    text = f"Mill {words}."
    (duty,) = complete(text, {"action": action, "party": "Mill"})
    bounds = duty.action.start_char, duty.action.end_char
    row = word_duty(text, duty.modality, duty.trigger.start_char, bounds, (0, 4))
    assert str(row) == f"Mill {expected}"


@pytest.mark.parametrize(
    ("lead", "action", "expected"),
    [
        ("Mill shall:\n• ", "Identify new dyes", "Mill must identify new dyes"),
        ("Mill shall: (a) spin; and\n", "Dye the Wool", "Mill must dye the Wool"),
        ("Mill shall ", "Process the Data", "Mill must Process the Data"),
        ("Mill shall:\n", "SHIP IT", "Mill must SHIP IT"),
    ],
)
def test_an_item_loses_its_capital(lead, action, expected):
    text = lead + action
    assert str(word_duty(text, "obligation", len(lead), (len(lead), len(text)), (0, 4))) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Publication, sale or lending of any of these patterns is prohibited",
        "Disclosure of any of the patterns in this book is not allowed",
        "Copying is strictly forbidden",
    ],
)
def test_a_forbidden_thing_is_no_verb(text):
    assert str(word_duty(text, "prohibition", 0, (0, len(text)), None)) == f"Prohibition: {text}"
