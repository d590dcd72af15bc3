import pytest

from spacy_legalcore import set_events
from spacy_legalcore.language import language_warning
from spacy_legalcore.readers import read_contract
from spacy_legalcore.records import to_record
from spacy_legalcore.tokenizer import blank_pipeline

GERMAN = "Der Käufer zahlt den Preis binnen 30 Tagen, nachdem er die Ware und eine Rechnung hat. "
OTHERS = [
    GERMAN,
    "L'acheteur doit payer le prix dans les trente jours qui suivent la livraison des biens.",
    "El comprador pagará el precio dentro de los treinta días siguientes a la entrega.",
    "De koper betaalt de prijs binnen dertig dagen na de levering van het graan.",
    "Kupujący zapłaci cenę w ciągu 30 dni od dostawy, jeżeli towar nie ma wad i jest jego.",
    "Покупатель оплачивает товар в течение тридцати дней после поставки.",
    "买方应当在收到货物以及发票之后的三十日以内，向卖方指定的银行账户支付全部价款。",
]


@pytest.mark.parametrize("text", OTHERS)
def test_another_language_is_noticed(text):
    assert language_warning(text).startswith("not in English: ")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Buyer pays on delivery. Seller ships by rail, at Buyer's cost, in sealed crates.",
        "Pears\t12 kg\tAda Berg\nPlums\t9 kg\tLuis de la Vega\nFigs\t4 kg\tJan van Dam\n" * 30,
        "THE BUYER SHALL PAY BANCO DE LA PLATA Y DEL SUR THE PRICE OF THE GOODS.",
    ],
)
def test_english_and_lists_are_not(text):
    assert language_warning(text) is None


def test_a_large_part_in_another_language_is_noticed(sample_text):
    assert language_warning(sample_text + GERMAN) is None
    assert language_warning(sample_text + GERMAN * 18).startswith("not in English in part")


def test_the_reader_the_pipeline_and_the_record_say_so(tmp_path):
    (tmp_path / "kauf.txt").write_text(GERMAN, encoding="utf-8")
    contract = read_contract(tmp_path / "kauf.txt")
    nlp = blank_pipeline()
    nlp.add_pipe("contract_sections")
    with pytest.warns(UserWarning, match="not in English"):
        doc = nlp(contract.text)
    set_events(doc, [])
    assert contract.warnings == (language_warning(GERMAN),)
    for given in ((), contract.warnings):
        assert to_record(doc, "kauf.txt", "none", warnings=given)["warnings"] == [
            *contract.warnings
        ]
