"""A PDF's text is what its drawn page shows."""

import re
import shutil
import subprocess
from io import BytesIO
from textwrap import wrap

import pypdfium2
import pytest
from pypdf import PdfWriter
from pypdf.annotations import FreeText
from pypdf.generic import ArrayObject, DecodedStreamObject, DictionaryObject, NameObject
from reportlab.lib.utils import ImageReader

from spacy_legalcore.errors import FormatError
from spacy_legalcore.readers.pdf import read_pdf
from tests.readers.test_pdf import FEES, GOODS, column, pdf

LIVE = (72, 120, "Buyer shall pay.")
CLAUSES = column([*wrap(FEES, 70), "", *wrap(GOODS, 70)], pitch=14)
SIGNED = column(["Signed by:", "Ann Elm", "1/15/2027"], y=500)


def old(grey=0, opacity=1, mode=0, x=72, y=600, text="Seller shall pay $5,000."):
    def draw(canvas):
        canvas.saveState()
        canvas.setFillGray(grey, opacity)
        canvas.drawString(x, y, text, mode=mode)
        canvas.restoreState()

    return draw


def patch(grey, x=70, width=200):
    def draw(canvas):
        canvas.saveState()
        canvas.setFillGray(grey)
        canvas.rect(x, 596, width, 14, stroke=0, fill=1)
        canvas.restoreState()

    return draw


def clip(canvas):
    path = canvas.beginPath()
    path.rect(0, 650, 612, 100)
    canvas.clipPath(path, stroke=0)


def picture(page, **place):
    image = pypdfium2.PdfDocument(pdf(page))[0].render(200 / 72, grayscale=True).to_pil()
    place = {"x": 0, "y": 0, "width": 612, "height": 792} | place
    return lambda canvas: canvas.drawImage(ImageReader(image), **place)


def edited(data, edit):
    writer, output = PdfWriter(BytesIO(data)), BytesIO()
    edit(writer)
    writer.write(output)
    return output.getvalue()


@pytest.mark.parametrize(
    "hidden",
    [
        [old(grey=1)],
        [old(opacity=0)],
        [old(mode=3)],
        [old(x=700)],
        [old(), patch(1)],
        [old(), patch(0)],
        [patch(0.5), old(grey=0.5)],
        [clip, old()],
        [old(), lambda canvas: canvas.setCropBox((0, 620, 612, 792))],
    ],
    ids=[
        "white",
        "clear",
        "inkless",
        "outside",
        "covered",
        "redacted",
        "camouflaged",
        "clipped",
        "cropped",
    ],
)
def test_unseen_text_is_left_out(hidden):
    contract = read_pdf(pdf([LIVE, *hidden]))
    assert contract.text == LIVE[2]
    assert contract.warnings == ("page 1: text that is not shown is left out",)


def test_white_on_a_dark_ground_is_read():
    assert read_pdf(pdf([patch(0.2), old(grey=1)])).text == "Seller shall pay $5,000."


@pytest.mark.parametrize("under", [[old(), patch(1, 172, 60)], [old(text="Seller shall pay")]])
def test_a_value_typed_over_a_patch_or_an_anchor(under):
    page = [*under, old(grey=1, x=174, text="/am1/"), old(x=174, text="$7,250.")]
    assert read_pdf(pdf(page)).text == "Seller shall pay $7,250."


def test_a_layer_that_is_off_and_a_comment_that_is_not_for_viewing():
    def hide(writer):
        def entries(**values):
            return DictionaryObject({NameObject(f"/{k}"): v for k, v in values.items()})

        page, layer = writer.pages[0], writer._add_object(entries(Type=NameObject("/OCG")))
        layers = ArrayObject([layer])
        writer.root_object.update(entries(OCProperties=entries(OCGs=layers, D=entries(OFF=layers))))
        page["/Resources"].update(entries(Properties=entries(L=layer)))
        content = DecodedStreamObject()
        layered = b" /OC /L BDC BT /F1 10 Tf 72 600 Td (Old words) Tj ET EMC"
        content.set_data(page.get_contents().get_data() + layered)
        page.replace_contents(content)
        comment = FreeText(text="Seller shall pay $1.", rect=(72, 500, 300, 520))
        comment.flags = 32
        writer.add_annotation(0, comment)

    assert read_pdf(edited(pdf([LIVE]), hide)).text == LIVE[2]


def test_attachments_and_portfolios():
    attached = edited(pdf([LIVE]), lambda writer: writer.add_attachment("a.pdf", b"terms"))
    assert read_pdf(attached).warnings == ("the files attached to it are not read",)
    collection = {NameObject("/Collection"): DictionaryObject()}
    with pytest.raises(FormatError, match="portfolio"):
        read_pdf(edited(attached, lambda writer: writer.root_object.update(collection)))


def test_red_text_is_reported():
    (warning,) = read_pdf(pdf([lambda canvas: canvas.setFillColor("red"), LIVE])).warnings
    assert warning.startswith("page 1: red text")


@pytest.mark.parametrize("mode", [0, 3])
def test_the_text_layer_of_a_scan_is_read(mode):
    layer = [old(mode=mode, x=x, y=792 - y, text=text) for x, y, text in CLAUSES]
    contract = read_pdf(pdf([*layer, picture(CLAUSES), *SIGNED]))
    assert contract.text.startswith(f"{FEES}\n\n{GOODS}\n\nSigned by:")
    assert contract.warnings == ()


def test_a_letterhead_is_no_scan_and_a_pasted_picture_is_reported():
    letterhead = picture(column(wrap(GOODS, 70), y=30))
    assert read_pdf(pdf([letterhead, *CLAUSES, *column(wrap(FEES, 70), y=300)])).warnings == ()
    pasted = picture(CLAUSES, x=72, y=50, width=370, height=480)
    (warning,) = read_pdf(pdf([pasted, *CLAUSES])).warnings
    assert warning.startswith("page 1: a picture may hold text")


def test_a_blank_scanned_page_stops_nothing():
    assert read_pdf(pdf([LIVE], [picture([])])).text == LIVE[2]


@pytest.mark.skipif(not shutil.which("ocrmypdf"), reason="OCRmyPDF is not installed")
def test_the_command_for_a_signed_scan_gives_a_file_that_reads(tmp_path):
    def fill(canvas):
        canvas.acroForm.textfield("Director", name="title", x=72, y=200, borderWidth=0)

    (tmp_path / "in.pdf").write_bytes(pdf([LIVE], [picture(CLAUSES), *SIGNED, fill]))
    with pytest.raises(FormatError, match="partly scanned.* page 2;") as refusal:
        read_pdf((tmp_path / "in.pdf").read_bytes())
    subprocess.run(re.findall("`(.*)`", str(refusal.value))[0].split(), cwd=tmp_path, check=True)
    contract = read_pdf((tmp_path / "out.pdf").read_bytes())
    assert contract.text.split("\n\n")[:3] == [LIVE[2], FEES, GOODS]
    assert contract.text.count("Ann Elm") == contract.text.count("Director") == 1
    assert contract.warnings == ()
