"""The extensions on mentions never contradict doc._.duties."""

import pytest


@pytest.fixture
def read(mentions, with_duties):
    def read(marked, *duties):
        found = mentions(marked)
        with_duties(found[0].doc, *duties)
        return found

    return read


@pytest.mark.parametrize(
    ("marked", "modality", "action", "expected"),
    [
        (
            "Agent shall neither {use} nor {disclose} it.",
            "prohibition",
            "*use* nor disclose it",
            "XX",
        ),
        (
            "Agent is barred to {use}, {copy}, reverse {engineer} or otherwise {sell} it.",
            "prohibition",
            "*use*, copy, reverse engineer or otherwise sell it",
            "XXXX",
        ),
        ("Agent shall {cease} to {use} it.", "obligation", "*cease* to use it", "X-"),
        ("Agent shall {cease} and {desist}.", "obligation", "*cease* and desist", "XX"),
        ("Agent shall not {fail} to {pay}.", "prohibition", "*fail* to pay", "X-"),
        ("Agent shall {keep} and not {sell} it.", "obligation", "*keep* and not sell it", "X-"),
        (
            "Agent shall {use} best efforts to {sell}.",
            "obligation",
            "*use* best efforts to sell",
            "XX",
        ),
        ("Agent shall {pay} fees and {charges}.", "obligation", "*pay* fees and charges", "X-"),
        ("Agent shall {pay} it. Buyer may {audit}.", "exemption", "*pay* it", "X-"),
        ("It renews unless Agent {gives} {notice}.", "permission", "*gives* notice", "X-"),
    ],
)
def test_only_verbs_that_share_a_duty_s_sense_have_its_modality(
    read, marked, modality, action, expected
):
    found = read(marked, {"modality": modality, "action": action, "party": "Agent"})
    assert [span._.modality for span in found] == [modality if c == "X" else None for c in expected]
    assert {span._.party.text for span in found if span._.modality} == {"Agent"}


def test_conditions_declarations_and_other_parties_stay(read):
    found = read("Owner hereby {grants} it. If Agent {fails} within 5 days, Owner shall {sue}.")
    assert [span._.modality for span in found] == ["declaration", "condition", None]
    assert [span._.party.text for span in found] == ["Owner", "Agent", "Owner"]
    assert found[1]._.deadline_amount == 5


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (["yearly", "inside of a week", "net 20"], ("net 20", 20, "day", None, None)),
        (
            ["5 calendar days of loading"],
            ("5 calendar days of loading", 5, "day", "calendar", "loading"),
        ),
        (["by 3 May 2030"], ("by 3 May 2030", None, None, None, None)),
        (["yearly"], (None,) * 5),
        ([], (None,) * 5),
    ],
)
def test_a_trigger_s_deadline_is_one_of_its_duty_s_times(read, times, expected):
    text = "Agent shall {pay} within 5 calendar days of loading: yearly, inside of a week, net 20"
    duty = {"modality": "obligation", "action": "*pay*", "times": times}
    (pay,) = read(f"{text}, by 3 May 2030 .", duty)
    parts = ("", "_amount", "_unit", "_day_type", "_start")
    values = (pay._.get(f"deadline{part}") for part in parts)
    assert tuple(getattr(value, "text", value) for value in values) == expected
    assert pay._.party is None
