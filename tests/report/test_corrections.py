import json
import re
import warnings
from dataclasses import replace

import pytest
from spacy.tokens import DocBin

from spacy_legalcore import FormatError, duty_rows, set_clusters
from spacy_legalcore.annotations.conventions import UNREAD
from spacy_legalcore.annotations.reviews import review_statuses
from spacy_legalcore.corrections import apply_corrections, read_corrected_docs, read_corrections
from spacy_legalcore.corrections.aligning import find_corrections
from spacy_legalcore.corrections.file import ReviewedContract, checksum

LEFT = [
    ("confirmed", "Seller", "obligation", "deliver the Goods"),
    ("edited", "Seller", "permission", "pay $5,000"),
    ("unreviewed", "Neither party", "prohibition", "disclose the recipes"),
    ("unreviewed", "Buyer", "permission", "terminate"),
    ("added", "Seller", "obligation", "keeps the sacks dry"),
]
CLUSTERS = [["deliver", "delivery"], ["pay", "payment"]]


def duties(doc):
    pairs = zip(review_statuses(doc), doc._.duties, strict=True)
    return [(status, str(d.party), d.modality, d.action.text) for status, d in pairs]


def clusters(doc):
    return [[mention.text for mention in cluster] for cluster in doc._.event_clusters]


def test_training_data_is_only_what_the_reviewer_decided(saved_corrections, reader):
    (doc,) = read_corrected_docs(saved_corrections, reader)
    assert duties(doc) == [duty for duty in LEFT if duty[0] != "unreviewed"]
    assert "events" not in doc.spans
    unread = {token.i for span in doc.spans[UNREAD] for token in span}
    assert [t.text for t in doc if t.i not in unread] == ["deliver", "pay", "made", "keeps"]
    edited = doc._.duties[1]
    assert ([c.text for c in edited.conditions], edited.times) == (["If the scales agree"], [])


def test_applying_twice_is_applying_once_and_survives_a_docbin(supply, saved_corrections):
    for _ in range(2):
        assert apply_corrections(supply, read_corrections(saved_corrections))
        (doc,) = DocBin().from_bytes(DocBin(docs=[supply]).to_bytes()).get_docs(supply.vocab)
        assert (duties(doc), clusters(doc)) == (LEFT, CLUSTERS)


def test_another_text_is_left_alone(reader, saved_corrections):
    doc = reader("Buyer shall pay.")
    assert not apply_corrections(doc, read_corrections(saved_corrections))
    assert "duties" not in doc.spans


def test_corrections_hold_for_a_model_that_reads_differently(supply, saved_corrections, find):
    _, pay, made, secret, _ = supply._.duties
    wider = replace(made, trigger=find(supply, "be made"))
    supply._.duties = [pay, wider, replace(secret, modality="exemption")]
    set_clusters(supply, [[find(supply, "delivery"), find(supply, "passes")]])
    apply_corrections(supply, read_corrections(saved_corrections))
    later = ("unreviewed", "Neither party", "exemption", "disclose the recipes")
    assert duties(supply) == [*LEFT[:2], later, LEFT[4]]
    assert clusters(supply) == [["passes", "delivery"]]


def test_mentions_agree_with_the_corrected_duties(supply, saved_corrections, find):
    pay = find(supply, "pay")
    assert pay._.modality == "obligation"
    apply_corrections(supply, read_corrections(saved_corrections))
    assert (pay._.modality, pay._.party.text) == ("permission", "Seller")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_reads_the_same(saved_corrections, tmp_path, encoding):
    content = json.loads(saved_corrections.read_bytes())
    (tmp_path / "a.json").write_text(json.dumps(content, indent=2), encoding, newline="\r\n")
    assert read_corrections(tmp_path / "a.json") == read_corrections(saved_corrections)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("}]}]}", "", "not a corrections file"),
        ("legalcore-corrections", "other", "not a corrections file"),
        ('"version":1', '"version":2', "version 2, but this release reads version 1"),
        ("white flour", "brown flour", "no longer matches its checksum"),
        ("[829,848]", "[829,9999]", "characters 829-9999 are not in the text"),
        ('"mention":[637,644]', '"mention":[638,644]', "joins no two events"),
        ('"prohibition"', '"wish"', "contracts.0.duties.3.modality"),
    ],
)
def test_a_damaged_file_is_explained(saved_corrections, tmp_path, old, new, message):
    path = tmp_path / "a.json"
    path.write_text(saved_corrections.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(FormatError, match=f"a.json.*{message}"):
        read_corrections(path)


def corrected(doc, **decisions):
    text = {"title": "a", "text": doc.text, "sha256": checksum(doc.text)}
    contract = ReviewedContract(**text, events=[], links=[], **{"duties": [], **decisions})
    apply_corrections(doc, {contract.sha256: contract})
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(doc.vocab)
    return stored


def test_a_corrected_term_moves_the_deadlines_that_count_from_it(supply):
    values = {"effective": "2027-04-01", "expires": None, "notice": "3 business day"}
    values["renewal_kind"] = "agreement"
    doc = corrected(supply, term=[{"field": f, "value": v} for f, v in values.items()])
    term = doc._.term
    assert (term.effective.iso, term.expires.value) == ("2027-04-01", None)
    assert term.notice.value == (3, "day", True)
    assert (term.auto_renews, term.renewal_kind) == (False, "agreement")
    assert duty_rows(doc)[0]["due"] == "2027-04-11"


def test_corrected_parties_bind_the_duties(supply, find):
    name, alias = (find(supply, words) for words in ("Oak Mills", "Buyer"))
    party = {"name": (name.start_char, name.end_char), "aliases": [(alias[0].idx, alias.end_char)]}
    rows = duty_rows(corrected(supply, parties=[party]))
    assert [row["parties"] for row in rows[:2]] == [[], ["Oak Mills"]]


@pytest.mark.parametrize(
    ("field", "value"), [("expires", "2027-02-30"), ("notice", "soon"), ("renewal_kind", "1 day")]
)
def test_a_value_must_suit_its_field(supply, field, value):
    with pytest.raises(ValueError, match="term.0"):
        corrected(supply, term=[{"field": field, "value": value}])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("[" * 100_000, "too deep"),
        ("1" * 5000, "too long"),
        ('{"format": "legalcore-corrections", "version": 1, "contracts": []}', "holds no contract"),
    ],
    ids=["deep", "long", "empty"],
)
def test_a_file_with_nothing_to_apply_is_refused(tmp_path, content, message):
    (tmp_path / "a.json").write_text(content)
    with pytest.raises(FormatError, match=message):
        read_corrections(tmp_path / "a.json")


def applied(reader, path, change, source=None):
    """The decisions that reach the reviewed text after a change, and the warnings about others."""
    corrections = read_corrections(path)
    (contract,) = corrections.values()
    doc = reader(change(contract.text))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        if not apply_corrections(doc, corrections, source=source and source.format(contract.title)):
            return None
    actions = [(status, re.sub(r"[\s\xad]", "", action)) for status, _, _, action in duties(doc)]
    return actions, [str(warning.message) for warning in caught][1:]


DECIDED = [("confirmed", "delivertheGoods"), ("edited", "pay$5,000"), ("added", "keepsthesacksdry")]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(" ", "  ").replace("\n", "\r\n"),
        lambda text: "Page 1 of 2\n" + text.replace("fl", "ﬂ").replace("Goods", "Go\xadods"),
        lambda text: text.replace("white ", ""),
    ],
)
def test_corrections_follow_a_text_that_is_read_differently(reader, saved_corrections, change):
    assert applied(reader, saved_corrections, change) == (DECIDED, [])


@pytest.mark.parametrize(("old", "new"), [("$5,000", "$6,000"), (" pay $", " not pay $")])
def test_a_decision_on_words_that_changed_is_reported(reader, saved_corrections, old, new):
    result = applied(reader, saved_corrections, lambda text: text.replace(old, new), "/in/{}")
    decisions, (lost,) = result
    assert decisions == [DECIDED[0], DECIDED[2]]
    assert re.fullmatch('not applied, as its words changed: the edited duty ".*pay.*"', lost)


def test_another_contract_from_the_same_template_is_left_alone(reader, saved_corrections):
    def change(text):
        return text.replace("white flour", "brown flour")

    assert applied(reader, saved_corrections, change, "other.txt") is None


def test_corrected_parties_and_dates_follow_the_text_too():
    text = "Oak Mills sells flour to Elm Bakery, by the sack and at cost, until 3 May 2031."
    term = [{"field": "expires", "value": "2031-05-03", "source": (68, 78)}]
    stored = {"title": "a.pdf", "text": text, "sha256": checksum(text), "term": term}
    contract = ReviewedContract(
        **stored, duties=[], events=[], links=[], parties=[{"name": (0, 9)}]
    )
    found = find_corrections("1. " + text.replace("May", "June"), {"key": contract}, "a.pdf")
    assert (found.contract.parties[0].name, found.contract.term) == ((3, 12), [])
    assert found.warnings[1].endswith('the corrected term (expires) "3 May 2031"')


def test_a_removed_cause_or_source_goes_and_an_edited_duty_keeps_its_own(kilns, find):
    def at(*words):
        return find(kilns, *words).start_char, find(kilns, *words).end_char

    def removed(section, effect, source=None):
        cause = {"cause": at("termination", section), "type": "termination"}
        return {**cause, "effect": at(effect), "source": source and at(source)}

    old = {"modality": "permission", "topic": "other", "trigger": at("cancel")}
    old["action"] = at("cancel this Agreement")
    edited = {**old, "trigger": old["action"], "status": "edited", "original": old}
    causes = [removed("4.1", "remove"), removed("4.2", "return", "terminate")]
    doc = corrected(kilns, duties=[edited], causes=causes)
    effects = [[own.trigger.text for own in r.duty.effects] for r in doc._.termination_rights]
    assert effects == [[], ["return", "reimburse"]]
