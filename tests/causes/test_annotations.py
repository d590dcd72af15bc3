import json
import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from spacy_legalcore import AnnotationError, Cause, TerminationRight, project, realign, slice_doc
from spacy_legalcore.quantities.periods import Period
from spacy_legalcore.records import json_line, to_record

LINKS = {
    "pay": [("invoice", "the invoice", ["invoice"])],
    "terminate": [("breach", "a breach", [])],
    "return": [("termination", "termination", ["terminate", "cancel"])],
    "reimburse": [("termination", "termination under Section 2.2", ["cancel"])],
}
RIGHTS = [("terminate", "breach", Period(20, "day")), ("cancel", "convenience", Period(90, "day"))]


def verbs(duties):
    return [duty.trigger.text for duty in duties]


def links(doc):
    return {
        duty.trigger.text: [(own.type, own.span.text, verbs(own.sources)) for own in duty.causes]
        for duty in doc._.duties
        if duty.causes
    }


def rights(doc):
    return [(own.duty.trigger.text, own.ground, own.notice) for own in doc._.termination_rights]


def test_a_duty_knows_its_causes_and_effects(chain):
    assert links(chain) == LINKS
    effects = {duty.trigger.text: verbs(duty.effects) for duty in chain._.duties if duty.effects}
    assert effects == {
        "invoice": ["pay"],
        "terminate": ["return"],
        "cancel": ["return", "reimburse"],
    }


def test_a_right_has_its_parties_ground_and_notice(chain):
    assert rights(chain) == RIGHTS
    parties = [list(map(str, right.parties)) for right in chain._.termination_rights]
    assert parties == [["Oak Mills Ltd", "Elm Stores Inc."], ["Elm Stores Inc."]]


def _projected(doc):
    other = spacy.blank("en")(doc.text)
    project(doc, other)
    return other


def _merged(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    realign(doc)
    return doc


@pytest.mark.parametrize(
    "carry",
    [
        lambda doc: next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab)),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: Doc(doc.vocab).from_json(doc.to_json()),
        lambda doc: slice_doc(doc[3:]),
        _projected,
        _merged,
    ],
)
def test_causes_survive(chain, carry):
    carried = carry(chain)
    assert (links(carried), rights(carried)) == (LINKS, RIGHTS)


def test_joined_contracts_keep_their_own_sources(chain):
    joined = Doc.from_docs([chain, chain.copy()])
    assert rights(joined) == 2 * RIGHTS
    for cause in joined._.causes[4:]:
        assert all(duty.trigger.start >= len(chain) for duty in cause.sources + cause.effects)


def test_a_slice_has_no_source_outside_it(chain, find):
    part = slice_doc(chain[find(chain, "2.2").start :])
    assert links(part)["return"] == [("termination", "termination", ["cancel"])]
    assert rights(part) == RIGHTS[1:]


def test_a_removed_duty_leaves_every_chain(chain):
    chain._.duties = [duty for duty in chain._.duties if duty.trigger.text not in ("cancel", "pay")]
    assert [verbs(cause.sources) for cause in chain._.causes] == [[], ["terminate"], []]
    assert rights(chain) == RIGHTS[:1]
    assert to_record(chain, "", "")["duties"][0]["effects"] == []


def test_bad_values_are_refused(chain):
    duty, stranger = chain._.duties[0], chain.copy()._.duties[0]
    with pytest.raises(AnnotationError, match="'rain' is not one of: commencement"):
        chain._.causes = [Cause(chain[:1], "rain", [duty])]
    with pytest.raises(AnnotationError, match="belongs to another Doc"):
        chain._.causes = [Cause(chain[:1], "breach", [stranger])]
    with pytest.raises(AnnotationError, match="'whim' is not one of: convenience"):
        chain._.termination_rights = [TerminationRight(duty, "whim")]
    assert links(chain) == LINKS


def test_the_record_has_causes_and_rights(chain):
    record = json.loads(json_line(to_record(chain, "a.txt", "model")))
    (cause,) = record["duties"][1]["causes"]
    assert (cause["type"], cause["text"], cause["score"]) == ("invoice", "the invoice", 0.9)
    assert [(own["section"], own["text"]) for own in cause["sources"]] == [("1.1", "invoice")]
    assert cause["clocks"] == [
        {"time": 0, "amount": 30, "unit": "day", "business_days": False, "due": 0}
    ]
    assert [own["section"] for own in record["duties"][3]["effects"]] == ["3.1", "3.2"]
    right = record["termination_rights"][1]
    assert (right["parties"], right["ground"], right["notice"]) == (
        ["Elm Stores Inc."],
        "convenience",
        "P90D",
    )


def test_the_record_fits_the_arrow_schema(chain):
    pyarrow = pytest.importorskip("pyarrow")
    from spacy_legalcore.batch.record_schema import RECORD_SCHEMA

    record = to_record(chain, "a.txt", "model")
    (stored,) = pyarrow.Table.from_pylist([record], RECORD_SCHEMA).to_pylist()
    assert stored["termination_rights"] == record["termination_rights"]
    assert stored["duties"][4]["causes"] == record["duties"][4]["causes"]


def test_the_scorer_counts_by_sentence(chain):
    predicted = chain.copy()
    causes = predicted._.causes
    causes[3].sources = causes[2].sources
    predicted._.causes = causes[1:]
    predicted._.termination_rights = predicted._.termination_rights[:1]
    scores = spacy.registry.scorers.get("spacy-legalcore.CauseScorer.v1")()(
        [Example(predicted, chain)]
    )
    assert (scores["causes_p"], scores["causes_r"]) == (1, 3 / 4)
    assert (scores["sources_p"], scores["sources_r"]) == (3 / 4, 3 / 4)
    assert (scores["termination_sources_p"], scores["termination_sources_r"]) == (3 / 4, 1)
    assert scores["rights_f"] == pytest.approx(2 / 3)
