"""The extensions on mentions are views of doc._.duties, or what an earlier release stored."""

import re

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_legalcore import set_events, slice_doc

NAMES = ("modality", "party", "deadline")
NAMES += tuple(f"deadline_{part}" for part in ("amount", "unit", "day_type", "start"))


def values(span):
    return tuple(getattr(value, "text", value) for value in map(span._.get, NAMES))


@pytest.fixture
def read(with_duties):
    """The mentions of a text that has them in braces."""

    def read(marked, *duties):
        doc = with_duties(re.sub("[{}]", "", marked), *duties)
        found = enumerate(re.finditer("{.*?}", marked))
        set_events(doc, [doc.char_span(m.start() - 2 * n, m.end() - 2 * n - 2) for n, m in found])
        return list(doc.spans["events"])

    return read


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("*{use}* nor {disclose} it", "XX"),
        ("*{use}*, {copy}, reverse {engineer} or otherwise {sell} it", "XXXX"),
        ("*{cease}* to {use} it", "X-"),
        ("*{keep}* and not {sell} it", "X-"),
        ("*{use}* best efforts to {sell}", "XX"),
        ("*{pay}* fees and {charges}", "X-"),
    ],
)
def test_only_verbs_that_share_a_duty_s_sense_have_its_modality(read, action, expected):
    duty = {"modality": "obligation", "action": re.sub("[{}]", "", action), "party": "Agent"}
    found = read(f"Agent shall {action.replace('*', '')}. Buyer may {{audit}}.", duty)
    shown = [("obligation", "Agent") if mark == "X" else (None, None) for mark in expected + "-"]
    assert [values(span)[:2] for span in found] == shown


def test_a_mention_in_a_condition(read):
    duty = {"modality": "permission", "action": "*sue*", "conditions": ["If Agent fails"]}
    fails, sue = read("If Agent {fails}, Owner may {sue}.", duty)
    assert (fails._.modality, sue._.modality) == ("condition", "permission")
    sue.doc._.duties = []
    assert (fails._.modality, sue._.modality) == (None, None)


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (["yearly", "net 20"], ("net 20", 20, "day", None, None)),
        (
            ["within 5 calendar days of loading"],
            ("within 5 calendar days of loading", 5, "day", "calendar", "loading"),
        ),
        (["by 3 May 2030"], ("by 3 May 2030", None, None, None, None)),
        (["yearly"], (None,) * 5),
    ],
)
def test_a_trigger_s_deadline_is_one_of_its_duty_s_times(read, times, expected):
    text = "Agent shall {pay} within 5 calendar days of loading: yearly, net 20, by 3 May 2030 ."
    (pay,) = read(text, {"modality": "obligation", "action": "*pay*", "times": times})
    assert values(pay)[2:] == expected
    assert pay._.deadline is None or values(pay._.deadline)[3:] == expected[1:]


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_stored_doc_gives_every_value_that_it_holds(root, release):
    (doc,) = DocBin().from_disk(root / f"tests/fixtures/release-{release}.spacy").get_docs(Vocab())
    parties, deadlines = iter(doc.spans["event_parties"]), iter(doc.spans["event_deadlines"])
    assert len(doc.spans["event_duties"]) > 5
    for stored in doc.spans["event_duties"]:
        mention = doc[stored.start : stored.end]
        assert (mention._.modality or "none") == stored.label_
        assert values(mention)[1] == (next(parties).text if "party" in stored.kb_id_ else None)
        if "deadline" in stored.kb_id_:
            deadline = next(deadlines)
            assert mention._.deadline.text == deadline.text
            assert "|".join(str(value or "") for value in values(mention)[3:6]) == deadline.kb_id_
    expected = list(map(values, doc.spans["events"]))
    sliced = slice_doc(doc[:])
    assert list(map(values, sliced.spans["events"])) == expected


def test_stored_duties_join_new_ones_and_give_way_to_assigned_ones(root):
    (old,) = DocBin().from_disk(root / "tests/fixtures/release-0.2.0.spacy").get_docs(Vocab())
    assert len(old._.duties) == len(old.spans["duties"]) > 5
    new = old.copy()
    first = new._.duties[0]
    first.modality, first.qualifiers = "exemption", [new[:2]]
    new._.duties = [first]
    assert {span._.modality for span in new.spans["events"]} - {"condition"} == {"exemption", None}
    joined = Doc.from_docs([old, new])
    assert [len(duty.qualifiers) for duty in joined._.duties] == [0] * len(old._.duties) + [1]
    modalities = [span._.modality for doc in (old, new) for span in doc.spans["events"]]
    assert [span._.modality for span in joined.spans["events"]] == modalities


def test_a_pipeline_with_no_duty_head_says_so():
    nlp = spacy.blank("en")
    nlp.add_pipe("event_duties", config={"model": None})
    with pytest.warns(UserWarning, match="no trained event_duties"):
        assert nlp("Buyer shall pay.")._.duties == []
