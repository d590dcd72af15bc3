import json
from dataclasses import replace

import pytest
from spacy.tokens import DocBin

from spacy_legalcore import FormatError, duty_rows, set_clusters
from spacy_legalcore.annotations.reviews import review_statuses
from spacy_legalcore.corrections import apply_corrections, read_corrected_docs, read_corrections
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


def test_the_file_stands_alone_as_training_data(saved_corrections, reader):
    (doc,) = read_corrected_docs(saved_corrections, reader)
    assert (duties(doc), clusters(doc), len(doc.spans["events"])) == (LEFT, CLUSTERS, 6)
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
    contract = ReviewedContract(**text, duties=[], events=[], links=[], **decisions)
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
