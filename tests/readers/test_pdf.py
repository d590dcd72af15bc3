from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from textwrap import wrap

import pytest
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from spacy_legalcore.errors import FormatError
from spacy_legalcore.readers import read_contract
from spacy_legalcore.readers.pdf import read_pdf
from spacy_legalcore.tokenizer import blank_pipeline

FEES = (
    "1.1 Fees. The Buyer shall pay every invoice that the Seller issues under Section 3.2 within "
    "thirty (30) days. Late sums bear Default Interest until the Buyer has paid them in full."
)
GOODS = (
    "1.2 Goods. The Seller shall pack the Goods with care and deliver them to the Northern Depot "
    "on a Business Day. The Buyer may inspect the Goods there and reject any that are broken."
)


def pdf(*pages, **options):
    """Each page is a list of (x, y, text), with y from the top, or of functions that draw."""
    output = BytesIO()
    canvas = Canvas(output, pagesize=(612, 792), **options)
    for page in pages:
        canvas.setFont("Courier", 10)
        for item in page:
            if callable(item):
                item(canvas)
            else:
                canvas.drawString(item[0], 792 - item[1], item[2])
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def column(lines, x=72, y=120, pitch=12):
    return [(x, y + pitch * n, line) for n, line in enumerate(lines)]


def scan(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 612, 792)


def paragraphs(*pages):
    return read_pdf(pdf(*pages)).text.split("\n\n")


@pytest.mark.parametrize("width", [45, 58, 66, 78])
@pytest.mark.parametrize("pitch", [12, 24])
@pytest.mark.parametrize("gap", [[], [""]])
def test_lines_become_paragraphs(width, pitch, gap):
    lines = ["1. Supply", *gap, *wrap(FEES, width), *gap, *wrap(GOODS, width)]
    assert paragraphs(column(lines, pitch=pitch)) == ["1. Supply", FEES, GOODS]


def test_a_sentence_runs_past_page_furniture_and_words_know_their_page(tmp_path):
    pages = [
        [(72, 760, "Private and confidential"), (300, 740, str(n)), *column([line])]
        for n, line in enumerate(wrap(FEES, 70), 1)
    ]
    (tmp_path / "a.PDF").write_bytes(pdf(*pages[:2], [], pages[2]))
    contract = read_contract(tmp_path / "a.PDF")
    assert contract.text == FEES
    doc = contract.to_doc(blank_pipeline())
    assert [(s.label_, s.text) for s in doc.spans["pages"]] == list(
        zip("124", wrap(FEES, 70), strict=True)
    )


def test_old_page_numbers_in_the_middle_of_a_page():
    lines = wrap(f"{FEES} {GOODS}", 45)
    page = column([lines[0], "", *lines[1:7], "", *lines[7:]]) + [(300, 132, "7"), (300, 216, "8")]
    assert " ".join(paragraphs(page)) == f"{FEES} {GOODS}"


def test_a_clause_repeated_on_every_page_is_no_header():
    assert paragraphs(*[column(wrap(FEES, 78), y=72)] * 3) == [FEES] * 3


def test_two_columns():
    lines = wrap(f"{FEES} {GOODS}", 38)
    assert paragraphs(column(lines[:7], x=50) + column(lines[7:], x=320)) == [f"{FEES} {GOODS}"]


def test_a_paragraph_drawn_out_of_turn():
    page = column(["Supply"]) + column(wrap(GOODS, 78), y=250) + column(wrap(FEES, 78), y=170)
    assert paragraphs(page) == ["Supply", FEES, GOODS]


def test_a_rotated_page():
    def turn(canvas):
        canvas.setPageRotation(90)
        canvas.translate(792, 0)
        canvas.rotate(90)

    assert paragraphs([turn, *column([*wrap(FEES, 78), "", *wrap(GOODS, 78)])]) == [FEES, GOODS]


def test_hyphens_at_line_ends():
    lines = [
        "On termination the Seller may keep a non-",
        "exclusive licence. Notice of such a termi-",
        "nation must be sent with all of the pre-",
        "and post-sale records.",
    ]
    assert paragraphs(column(lines)) == [
        "On termination the Seller may keep a non-exclusive licence. Notice of such a termination "
        "must be sent with all of the pre- and post-sale records."
    ]


def test_filled_in_fields_are_read():
    def fill(canvas):
        canvas.acroForm.textfield(name="fee", value="900 euros", x=200, y=668, height=14)

    assert "900 euros" in read_pdf(pdf([(72, 120, "The fee is"), fill])).text


def test_a_pdf_that_opens_without_a_password_is_read():
    locked = StandardEncryption("", ownerPassword="owner", canModify=0)
    assert read_pdf(pdf(column(["Pay."]), encrypt=locked)).text == "Pay."


def outlines(canvas):
    for n in range(400):
        canvas.rect(72 + n % 50 * 9, 600 - n // 50 * 12, 5, 6, fill=1)


def nested_scan(canvas):
    canvas.beginForm("scan")
    canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 61, 79)
    canvas.endForm()
    canvas.scale(10, 10)
    canvas.doForm("scan")


TEXT = column(wrap(FEES, 78))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf([scan], [scan]), "^scanned"),
        (pdf([nested_scan]), "^scanned"),
        (pdf([scan, (72, 20, "Envelope 12")]), "^scanned"),
        (pdf([outlines]), "^scanned"),
        (pdf(TEXT, [scan], TEXT, [scan]), "partly scanned.* page 2, 4;"),
        (pdf(TEXT, *[[scan]] * 3, TEXT, [scan]), "--pages 2-4,6 in.pdf"),
        (pdf(TEXT, encrypt="secret"), "encrypted"),
        (pdf(TEXT)[:-200], "damaged"),
        (b"%PDF-1.7\nnothing\n%%EOF", "damaged"),
    ],
    ids=range(9),
)
def test_refusals(data, cause):
    with pytest.raises(FormatError, match=cause):
        read_pdf(data)


@pytest.mark.parametrize("limit", ["MAX_PAGES", "MAX_PDF_CHARACTERS"])
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(f"spacy_legalcore.readers.pdf.reader.{limit}", 1)
    with pytest.raises(FormatError, match="too large"):
        read_pdf(pdf(TEXT, TEXT))


def test_zipped_data_is_checked(monkeypatch):
    monkeypatch.setattr("reportlab.rl_config.useA85", 0)
    data = pdf(TEXT, column(wrap(GOODS, 78)))
    assert read_pdf(data).text == f"{FEES}\n\n{GOODS}"
    middle = data.rindex(b"endstream") - 60
    with pytest.raises(FormatError, match="damaged PDF"):
        read_pdf(data[:middle] + bytes(8) + data[middle + 8 :])
    monkeypatch.setattr("spacy_legalcore.readers.pdf.streams.MAX_UNZIPPED_BYTES", 400)
    with pytest.raises(FormatError, match="too large once unzipped"):
        read_pdf(data)


def test_threads(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf(TEXT))
    with ThreadPoolExecutor(2) as pool:
        assert {c.text for c in pool.map(read_contract, [tmp_path / "a.pdf"] * 6)} == {FEES}
