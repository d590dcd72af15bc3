"""Pages whose drawing order is not their reading order, or that show more than the contract."""

import random
from io import BytesIO
from textwrap import wrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfWriter
from pypdf.annotations import FreeText
from pypdf.generic import ArrayObject, FloatObject, NameObject
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from spacy_legalcore.errors import FormatError
from spacy_legalcore.readers.pdf import read_pdf

CLAUSES = [
    "1. Rent. The Tenant shall pay the rent to the Landlord within 15 days after the end of each "
    "month, by transfer to the account that the Landlord names.",
    "2. Pets. Unless the Landlord agrees in writing before the start of the term, the Tenant shall "
    "not keep a dog or any other animal in the flat.",
    "3. Repairs. The Landlord shall mend the boiler and the roof within five days after the Tenant "
    "reports a fault in either of them.",
    "4. Notice. Either party may end this lease by written notice, which takes effect on the last "
    "day of the month after the one in which it is given.",
]
LETTER = 6  # The width of one, in ten-point Courier.


def pdf(*pages):
    """Each page is a list of (x, y, text) or (x, y, text, size), or of functions that draw."""
    output = BytesIO()
    canvas = Canvas(output, pagesize=(612, 792))
    for page in pages:
        for item in page:
            canvas.saveState()
            if callable(item):
                item(canvas)
            else:
                canvas.setFont("Courier", item[3] if item[3:] else 10)
                canvas.drawString(item[0], 792 - item[1], item[2])
            canvas.restoreState()
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def typeset(clauses=CLAUSES, x=72, y=120, width=70, pitch=12):
    lines = [line for clause in clauses for line in [*wrap(clause, width), ""]]
    return [(x, y + pitch * n, line) for n, line in enumerate(lines) if line]


def rule(left, right, y):
    return lambda canvas: canvas.line(left, 792 - y, right, 792 - y)


def read(*pages):
    return read_pdf(pdf(*pages)).text.split("\n\n")


def across(lines):
    return sorted(lines, key=lambda line: (line[1], line[0]))


def word_by_word(lines):
    return [
        (x + LETTER * len(" ".join([*text.split()[:n], ""])) * (n > 0), y, word)
        for x, y, text in lines
        for n, word in enumerate(text.split())
    ]


@pytest.mark.parametrize("order", [list, across, lambda lines: lines[::-1]])
@pytest.mark.parametrize("offset", [0, 5])
def test_two_columns_between_a_title_and_a_closing_clause(order, offset):
    title, closing = "LEASE OF THE FLAT ON ELM STREET", CLAUSES[0].replace("1.", "5.")
    columns = typeset(CLAUSES[:2], 50, width=40) + typeset(CLAUSES[2:], 320, 120 + offset, 40)
    page = [(210, 90, title), *columns, *typeset([closing], 50, 270, 85)]
    assert read(order(page)) == [title, *CLAUSES, closing]


def test_columns_with_hanging_numbers():
    columns = [typeset([CLAUSES[n][3:]], 66 + 270 * n, width=38) for n in (0, 1)]
    page = across([(40, 120, "1."), (310, 120, "2."), *columns[0], *columns[1]])
    assert read(page) == CLAUSES[:2]


def test_a_value_typed_at_the_end_of_a_line():
    lines = ["The Tenant shall pay the deposit within", "days after signing.", "", "2. Law."]
    page = [(72, 120 + 12 * n, line) for n, line in enumerate(lines)]
    assert read([*page, (325, 120, "14")])[0] == f"{lines[0]} 14 {lines[1]}"


def test_a_value_typed_small_and_high_is_no_note_mark():
    page = [(72, 120, "Pay $    within    days."), (102, 117, "900", 8), (166, 117, "14", 8)]
    assert read(page) == ["Pay $900 within 14 days."]


def test_three_columns_drawn_across():
    page = [line for n in range(3) for line in typeset([CLAUSES[n]], 40 + 185 * n, width=27)]
    assert " ".join(read(across(page))) == " ".join(CLAUSES[:3])


@pytest.mark.parametrize("gap", [3, 30])
def test_a_table_of_prose_is_read_cell_by_cell(gap):
    cells = [
        typeset([clause], 50 + (240 + gap) * (n % 2), 120 + 80 * (n // 2), 40)
        for n, clause in enumerate(CLAUSES)
    ]
    assert " ".join(read(sum(cells, []))) == " ".join(CLAUSES)


@pytest.mark.parametrize("numbers_first", [True, False])
@pytest.mark.parametrize("label", ["{}.", "({})", "Section {}.", "{}"])
def test_numbers_drawn_apart_from_their_clauses(numbers_first, label):
    bodies = [typeset([c[3:]], 140, 120 + 60 * n, 60) for n, c in enumerate(CLAUSES)]
    numbers = [(60, 120.5 + 60 * n, label.format(n + 1)) for n in range(4)]
    page = numbers + sum(bodies, []) if numbers_first else sum(bodies, []) + numbers
    assert read(page) == [f"{label.format(n)} {c[3:]}" for n, c in enumerate(CLAUSES, 1)]


@settings(max_examples=15)
@given(st.integers(0, 999))
def test_words_drawn_in_any_order(seed):
    words = word_by_word(typeset())
    random.Random(seed).shuffle(words)
    assert read(words) == CLAUSES


@pytest.mark.parametrize(("x", "step"), [(40, 1), (40, 5), (560, 1)])
@pytest.mark.parametrize("order", [list, across])
def test_line_numbers(x, step, order):
    pages = [typeset(width=50), typeset(["5. Law. Scots law applies."])]
    count = iter(range(1, 99))
    pages = [
        order(lines + [(x, y, f"{n:2}") for _, y, _ in lines if (n := next(count)) % step == 0])
        for lines in pages
    ]
    assert read(*pages) == [*CLAUSES, "5. Law. Scots law applies."]


def test_ruled_court_paper():
    numbers = [(40, 70 + 24 * n, f"{n + 1:2}") for n in range(28)]
    assert read(numbers + typeset(pitch=14)) == CLAUSES


def test_the_numbers_of_a_tables_rows_stay():
    page = [
        item
        for n in range(1, 6)
        for item in [(50, 99 + 14 * n, str(n)), (90, 99 + 14 * n, "ten keys")]
    ]
    assert " ".join(read(page)) == " ".join(f"{n} ten keys" for n in range(1, 6))


@pytest.mark.parametrize(
    ("angle", "size", "grey", "opacity"),
    [
        (45, 60, 0.8, 1),
        (-30, 12, 0, 1),
        (0, 60, 0.8, 1),
        (0, 40, 0, 1),
        (0, 12, 0, 0.2),
        (90, 60, 0.8, 1),
    ],
)
def test_watermarks(angle, size, grey, opacity):
    def stamp(canvas):
        canvas.translate(150, 792 - 170)
        canvas.rotate(angle)
        canvas.setFont("Helvetica", size)
        canvas.setFillGray(grey, opacity)
        canvas.drawString(0, 0, "NOT A COPY")

    assert read([*typeset()[:4], stamp, *typeset()[4:]]) == CLAUSES


def test_a_large_title_and_a_stamp_in_the_margin_stay():
    def stamp(canvas):
        canvas.rotate(90)
        canvas.drawString(500, -30, "Filed in May")

    page = [(72, 100, "LEASE", 30), *typeset()[:1], stamp, *typeset()[1:]]
    assert read(page) == ["LEASE", *CLAUSES, "Filed in May"]


@pytest.mark.parametrize(
    "note",
    [
        [(72, 700, "2 The period is open, and", 8), (72, 710, "may change.", 8)],
        [(72, 697, "2", 6), (77, 700, "The period is open, and"), (72, 712, "may change.")],
        [rule(72, 216, 688), (72, 700, "2. The period is open, and"), (72, 712, "may change.")],
    ],
)
def test_a_footnote_joins_no_number_and_cuts_no_sentence(note):
    first = [(72, 620, "1. Rent is due in 15"), (192, 616, "2", 6), (202, 620, "days.")]
    lines = typeset(CLAUSES[1:2], y=650)
    contract = read_pdf(
        pdf(first + lines[:1] + note, [(72, 120 + y - 650, t) for _, y, t in lines[1:]])
    )
    assert contract.text.split("\n\n") == [
        "1. Rent is due in 15 days.",
        "The period is open, and may change.",
        CLAUSES[1],
    ]
    assert contract.text[contract.page_starts[1] :].startswith(lines[1][2])
    assert contract.warnings == ()


def test_a_raised_number_with_no_note_is_reported():
    page = [(72, 120, "Pay 10"), (108, 116, "6", 6), (118, 120, "on the 1"), (166, 116, "st", 6)]
    contract = read_pdf(pdf(page))
    assert contract.text == "Pay 10 on the 1st"
    assert contract.warnings[0].startswith('page 1: the raised "6" after "10"')


REDLINE = (72, 120, "Pay in ninety ten days.")
STRUCK = 72 + 7 * LETTER, 72 + 13 * LETTER


def in_a_form(canvas):
    canvas.beginForm("strike")
    canvas.line(STRUCK[0] / 2, 300, STRUCK[1] / 2, 300)
    canvas.endForm()
    canvas.translate(0, 75)
    canvas.scale(2, 2)
    canvas.doForm("strike")


@pytest.mark.parametrize(
    "strike",
    [
        [rule(*STRUCK, 117)],
        [rule(*STRUCK, 116), rule(*STRUCK, 118)],
        [lambda canvas: canvas.rect(STRUCK[0], 674.5, 36, 0.6, stroke=0, fill=1)],
        [lambda canvas: canvas.lines([(STRUCK[0], 675, STRUCK[1], 675), (72, 99, 300, 99)])],
        [in_a_form],
    ],
)
def test_struck_words_go(strike):
    contract = read_pdf(pdf([REDLINE, *strike]))
    assert contract.text == "Pay in ten days."
    assert contract.warnings == ("page 1: struck-out text is left out",)


def annotated(data, annotation):
    writer, output = PdfWriter(BytesIO(data)), BytesIO()
    if annotation:
        writer.add_annotation(0, annotation)
    else:
        writer.set_need_appearances_writer(True)
        for field in writer.pages[0]["/Annots"]:
            del field.get_object()["/AP"]
    writer.write(output)
    return output.getvalue()


def test_a_strike_out_annotation():
    box = ArrayObject(map(FloatObject, (STRUCK[0], 669, STRUCK[1], 681)))
    strike = {"/Subtype": NameObject("/StrikeOut"), "/Rect": box}
    assert read_pdf(annotated(pdf([REDLINE]), strike)).text == "Pay in ten days."


def test_an_underline_strikes_nothing_and_a_stray_line_is_reported():
    assert read_pdf(pdf([REDLINE, rule(*STRUCK, 121)])).warnings == ()
    contract = read_pdf(pdf([REDLINE, rule(0, 600, 117)]))
    assert contract.text == REDLINE[2]
    assert contract.warnings[0].startswith("page 1: a line crosses words")


def test_a_struck_line_ends_no_paragraph():
    lines = [
        "The Tenant shall pay the whole rent to",
        "Oak Homes or to any agent that it names",
        "Elm Ltd.",
    ]
    page = [(72, 120 + 12 * n, line) for n, line in enumerate(lines)]
    assert read([*page, rule(72, 306, 129)]) == [f"{lines[0]} {lines[2]}"]


@pytest.mark.parametrize("blank", [" ", "_"])
@pytest.mark.parametrize("kind", ["fields", "undrawn fields", "typed"])
def test_values_land_in_their_blanks(blank, kind):
    lines = [
        (72, 120, f"{blank * 9} shall return the deposit within {blank * 4}"),
        (72, 134, f"days and pay a fee of {blank * 5} to the agent."),
    ]
    values = [(72, 120, "Elm Ltd", 54), (324, 120, "14", 24), (204, 134, "900", 30)]

    def fill(canvas):
        for x, y, value, width in values:
            place = {"x": x, "y": 789 - y, "width": width, "height": 13}
            canvas.acroForm.textfield(value, name=value, fontSize=9, borderWidth=0, **place)

    typed = [(x + 2, y - 1.5, value) for x, y, value, _ in values]
    data = pdf(lines + (typed if kind == "typed" else [fill]))
    text = read_pdf(annotated(data, None) if kind == "undrawn fields" else data).text
    assert (
        text == "Elm Ltd shall return the deposit within 14 days and pay a fee of 900 to the agent."
    )


def test_boxes_menus_and_typed_comments():
    def fill(canvas):
        canvas.acroForm.checkbox(checked=True, x=72, y=670, size=10)
        canvas.acroForm.choice("60", options=["30", "60"], x=130, y=669, width=30, height=14)

    data = pdf([(90, 120, "Pay in"), (170, 120, "days to"), fill])
    typed = FreeText(text="Elm Ltd", rect=(218, 668, 280, 682), font_size="10pt")
    assert read_pdf(annotated(data, typed)).text == "☒ Pay in 60 days to Elm Ltd"


@pytest.mark.parametrize(
    ("ligature", "sign"), [("ti", "("), ("ti", "@"), ("ti", "5"), ("ti", "U"), ("tt", "J")]
)
def test_a_misnamed_ligature_is_mended_and_reported(ligature, sign):
    clause = "The parties (met) shall certify in time each written notice and attach its item(s)."
    contract = read_pdf(pdf([(40, 120, clause.replace(ligature, sign))]))
    assert contract.text == clause
    assert contract.warnings[0].startswith("page 1: a font misnames letters")


@pytest.mark.parametrize(
    "text",
    [
        "The Tenant shall give no ce to the Landlord.",
        "The Te#ant shall se#d the re#t.",
        "The Tenant shall no(fy the Landlord.",
        "".join(chr(ord(c) + 3) if c.isalpha() and c < "x" else c for c in " ".join(CLAUSES)),
    ],
    ids=range(4),
)
def test_a_broken_text_layer_is_reported(text):
    (warning,) = read_pdf(pdf(typeset(), typeset([text]))).warnings
    assert warning.startswith("page 2: the text layer is broken")


def test_ordinary_oddities_raise_no_warning():
    text = (
        "McNab of eBay, AT&T and PowerPoint mail a@b.example the part(s) of 2(a)(i) and/or a café."
    )
    contract = read_pdf(pdf(typeset([text])))
    assert (contract.text, contract.warnings) == (text, ())


def test_a_picture_page_can_be_skipped():
    def scan(canvas):
        canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 612, 792)

    data = pdf([(72, 120, "The Tenant shall")], [scan], [(72, 120, "keep a dog.")])
    with pytest.raises(FormatError, match="page 2;.*--skip-unreadable-pages"):
        read_pdf(data)
    contract = read_pdf(data, skip_unreadable_pages=True)
    assert contract.text == "The Tenant shall\n\nkeep a dog."
    assert contract.warnings == ("page 2: left out, a picture with no text",)
    with pytest.raises(FormatError, match="^scanned"):
        read_pdf(pdf([scan]), skip_unreadable_pages=True)
