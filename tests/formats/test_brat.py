import pytest

from spacy_legalcore import FormatError, get_clusters
from spacy_legalcore.formats import read_docs, write_docs
from spacy_legalcore.tokenizer import blank_pipeline

NLP = blank_pipeline()
TEXT = "Buyer pays.\nThe payment sets it\noff."
SPANS = "T1\tPay 6 10\tpays\nT2\tPay 16 23\tpayment\n"


@pytest.fixture
def read(tmp_path):
    def read(annotations, text=TEXT, **options):
        (tmp_path / "a.txt").write_bytes(text.encode())
        (tmp_path / "a.ann").write_text(annotations, encoding="utf-8")
        [doc] = read_docs(tmp_path, "brat", NLP, **options)
        return [[span.text for span in cluster] for cluster in get_clusters(doc, singletons=True)]

    return read


@pytest.mark.parametrize(
    "link",
    [
        "R1\tCoreference Arg1:T2 Arg2:T1\t",
        "R1\tcoref Anaphor:T1 Antecedent:T2",
        "R1\tEVENT_COREF Arg1:T2 Arg2:T1",
        "R1\tsameAs Arg1:T2 Arg2:T1",
        "*\tEquiv T1 T2",
        "E1\tPay:T1\nE2\tPay:T2\n*\tCoreference E2 E1",
    ],
)
def test_ways_to_corefer(read, link):
    assert read(SPANS + link) == [["pays", "payment"]]


@pytest.mark.parametrize(
    "name",
    [
        "NotCoreferent",
        "non-coref",
        "NONCOREF",
        "Coref_false",
        "PartialCoreference",
        "SameParty",
        "Identifies",
    ],
)
def test_a_relation_that_does_not_say_coreferent_is_no_link(read, name):
    with pytest.warns(UserWarning, match=f"relations of type '{name}' left out: 1"):
        assert read(f"{SPANS}R1\t{name} Arg1:T2 Arg2:T1") == [["pays"], ["payment"]]


def test_nor_is_a_set_that_denies_it(read):
    with pytest.warns(UserWarning, match="'NotSame' left out"):
        assert read(SPANS + "*\tNotSame T1 T2") == [["pays"], ["payment"]]


def test_all_else_is_counted(read):
    extra = (
        "T3\tParty 0 5\tBuyer\nE1\tPay:T1 Payer:T3\nR1\tBefore Arg1:T1 Arg2:T2\nA1\tNegated E1\n"
    )
    with pytest.warns(UserWarning) as caught:
        assert read(SPANS + extra) == [["pays"], ["payment"]]
    for loss in ("'Party' left", "arguments left", "'Before' left", "attributes left"):
        assert f"{loss} out: 1" in str(caught[0].message)


def test_types_are_named_and_can_be_chosen(read):
    annotations = SPANS + "T3\tParty 0 5\tBuyer"
    with pytest.warns(UserWarning, match="'Party' read as events"):
        assert len(read(annotations)) == 3
    with pytest.warns(UserWarning, match="'Party' left out"):
        assert read(annotations, types=["Pay"]) == [["pays"], ["payment"]]


def test_offsets_may_count_carriage_returns_and_a_byte_order_mark(read):
    assert read("T1\tPay 18 25\tpayment", "\ufeff" + TEXT.replace("\n", "\r\n")) == [["payment"]]


def test_fragments(read):
    assert read("T1\tPay 29 31;32 35\tit off") == [["it\noff"]]
    gapped = SPANS + "T3\tPay 24 28;32 35\tsets off"
    with pytest.raises(FormatError, match="a.ann:3: 'sets off' has a gap"):
        read(gapped)
    with pytest.warns(UserWarning, match="discontinuous mentions dropped: 1"):
        assert read(gapped, drop_unsupported=True) == [["pays"], ["payment"]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T3\tPay 1 6\tBuyer", "quotes 'Buyer', but at its offsets a.txt has 'uyer '"),
        ("T3\tPay 32 99\toff.", "quotes 'off.'"),
        ("T3\tPay 12 23\tThe payment", "overlaps"),
        ("T1\tPay 0 5\tBuyer", "used twice"),
        ("R1\tCoreference Arg1:T1 Arg2:T9", "No annotation has the id 'T9'"),
        ("E1\tPay:T9", "No annotation has the id 'T9'"),
        ("T3\tPay five six\tx", "not a brat annotation"),
    ],
)
def test_errors_name_the_line(read, line, message):
    with pytest.raises(FormatError, match=f"a.ann:3: .*{message}"):
        read(SPANS + line)


def test_export(read, tmp_path):
    read(SPANS + "T7\tPay 29 35\tit off\n*\tEquiv T7 T1 T2")
    write_docs(read_docs(tmp_path / "a.txt", nlp=NLP), tmp_path / "out", "brat")
    assert (tmp_path / "out" / "a.ann").read_text() == SPANS + (
        "T3\tPay 29 31;32 35\tit off\n"
        "R1\tCoreference Arg1:T2 Arg2:T1\nR2\tCoreference Arg1:T3 Arg2:T2\n"
    )
    assert "[entities]\nEVENT\nPay\n" in (tmp_path / "out" / "annotation.conf").read_text()
