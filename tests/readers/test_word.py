import zipfile
from contextlib import suppress
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_legalcore.errors import FormatError
from spacy_legalcore.readers import read_contract
from spacy_legalcore.readers.word import read_word

MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
COMPATIBILITY = "http://schemas.openxmlformats.org/markup-compatibility/2006"
RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def docx(body, namespace=MAIN, prolog="", files=(), **parts):
    def links(targets):
        items = (f'<Relationship Type="{RELATION}/{k}" Target="{v}"/>' for k, v in targets.items())
        return f"<Relationships>{''.join(items)}</Relationships>"

    output = BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", links({"officeDocument": "/word/document.xml"}))
        archive.writestr("word/_rels/document.xml.rels", links({k: f"{k}.xml" for k in parts}))
        for name, xml in files:
            archive.writestr(name, xml)
        for name, xml in {"document": f"<w:body>{body}</w:body>", **parts}.items():
            root = f'<w:{name} xmlns:w="{namespace}" xmlns:mc="{COMPATIBILITY}">'
            archive.writestr(f"word/{name}.xml", f"{prolog}{root}{xml}</w:{name}>")
    return output.getvalue()


def read(*body, **parts):
    return read_word(docx("".join(body), **parts)).text.split("\n\n")


def w(name, *children, **attributes):
    written = "".join(f' w:{key}="{value}"' for key, value in attributes.items())
    return f"<w:{name}{written}>{''.join(children)}</w:{name}>"


def run(text, *effects):
    return w("r", w("rPr", *effects), w("t", text))


def p(*content, props=""):
    return w("p", w("pPr", props), *(c if c.startswith("<") else run(c) for c in content))


def numbered(depth, list_id=1):
    return w("numPr", w("ilvl", val=depth), w("numId", val=list_id))


def item(depth, list_id=1, mark=""):
    return p("x", props=numbered(depth, list_id) + w("rPr", mark))


def level(depth, style, template, *more):
    parts = w("start", val=1), w("numFmt", val=style), w("lvlText", val=template)
    return w("lvl", *parts, *more, ilvl=depth)


def define(*levels, key=1):
    return w("abstractNum", *levels, abstractNumId=key) + instance(key, key)


def instance(list_id, key, *overrides):
    return w("num", w("abstractNumId", val=key), *overrides, numId=list_id)


def labels(*body, **parts):
    return [paragraph.removesuffix("x").strip() for paragraph in read(*body, **parts)]


def field(instruction, result=None, data=""):
    def mark(kind, *children):
        return w("r", w("fldChar", *children, fldCharType=kind))

    code = instruction if instruction.startswith("<") else w("r", w("instrText", instruction))
    shown = "" if result is None else mark("separate") + (result and run(result))
    return mark("begin", data) + code + shown + mark("end")


def cell(*content, props=""):
    return w("tc", w("tcPr", props), *content)


OUTLINE = define(
    level(0, "decimal", "%1."), level(1, "decimal", "%1.%2"), level(2, "lowerLetter", "(%3)")
)


def test_a_file_is_read(tmp_path):
    (tmp_path / "a.DOCX").write_bytes(docx(p("Buyer ", "shall pay.") + p() + p("Done.")))
    assert read_contract(tmp_path / "a.DOCX").text == "Buyer shall pay.\n\nDone."


def test_strict_format():
    assert read(p("Pay"), namespace="http://purl.oclc.org/ooxml/wordprocessingml/main") == ["Pay"]


@pytest.mark.parametrize(
    ("depths", "expected"),
    [
        ([0, 1, 2, 2, 1, 2, 0, 1], ["1.", "1.1", "(a)", "(b)", "1.2", "(a)", "2.", "2.1"]),
        ([1, 1, 0], ["1.1", "1.2", "2."]),
    ],
)
def test_levels_count_and_restart(depths, expected):
    assert labels(*map(item, depths), numbering=OUTLINE) == expected


@given(st.lists(st.integers(0, 2), min_size=1))
def test_full_labels_always_increase(depths):
    numbering = define(*(level(d, "decimal", "%1.%2.%3"[: 3 * d + 2]) for d in range(3)))
    found = [tuple(map(int, s.split("."))) for s in labels(*map(item, depths), numbering=numbering)]
    assert found == sorted(set(found))
    assert [len(label) - 1 for label in found] == depths


def test_legal_numbering_and_a_level_that_never_restarts():
    numbering = define(
        level(0, "upperRoman", "Article %1", w("rPr", w("caps"))),
        level(1, "decimalZero", "Section %1.%2", w("isLgl")),
        level(2, "lowerRoman", "(%3)", w("lvlRestart", val=0)),
        level(3, "bullet", "\uf0b7"),
    )
    assert labels(*map(item, [0, 1, 2, 0, 1, 2, 3]), numbering=numbering) == [
        "ARTICLE I", "Section 1.01", "(i)", "ARTICLE II", "Section 2.01", "(ii)", "•",
    ]  # fmt: skip


def test_lists_of_one_definition_continue_unless_overridden():
    numbering = (
        OUTLINE
        + instance(2, 1)
        + instance(3, 1, w("lvlOverride", w("startOverride", val=7), ilvl=0))
        + instance(4, 1, w("lvlOverride", level(0, "upperLetter", "%1)"), ilvl=0))
        + define(level(0, "decimal", "%1."), key=5)
    )
    body = [item(0, list_id) for list_id in (1, 2, 5, 3, 3, 1, 4, 0, 99)]
    assert labels(*body, numbering=numbering) == ["1.", "2.", "1.", "7.", "8.", "9.", "J)", "", ""]


def test_numbering_through_styles():
    in_list = w("pPr", w("numPr", w("numId", val=2)))
    styles = (
        w("style", in_list, styleId="Top")
        + w("style", w("basedOn", val="Top"), styleId="Sub")
        + w("style", w("basedOn", val="Sub"), styleId="Child")
        + w("style", w("pPr", w("numPr", w("numId", val=1))), styleId="List")
        + w("style", w("basedOn", val="Loop"), styleId="Loop")
    )
    numbering = define(
        level(0, "decimal", "%1."), level(1, "decimal", "%1.%2", w("pStyle", val="Sub"))
    ) + define(w("numStyleLink", val="List"), key=2)
    body = [p("x", props=w("pStyle", val=name)) for name in ("Top", "Sub", "Child", "Loop")]
    body.append(p("x", props=w("pStyle", val="Top") + w("numPr", w("ilvl", val=1))))
    body.append(p("x", props=w("pStyle", val="Top") + w("numPr", w("numId", val=0))))
    assert labels(*body, numbering=numbering, styles=styles) == ["1.", "1.1", "1.2", "", "1.3", ""]


def test_tracked_changes_are_accepted():
    deleted = w("del", w("r", w("delText", "ten")))
    old_numbering = w("pPrChange", w("pPr", numbered(1)))
    assert read(
        p("Pay in ", deleted, w("ins", run("five")), " days.", props=numbered(0)),
        p(deleted, props=numbered(0) + w("rPr", w("del"))),
        p(w("moveFrom", run("Ship.")), props=numbered(0) + w("rPr", w("moveFrom"))),
        p("File ", props=numbered(0) + w("rPr", w("del"))),
        p("reports.", w("ins", deleted), props=numbered(0)),
        p(w("moveTo", run("Ship.")), props=numbered(0)),
        p("End.", props=old_numbering),
        numbering=OUTLINE,
    ) == ["1. Pay in five days.", "2. File reports.", "3. Ship.", "End."]


def test_hidden_and_struck_text_is_left_out():
    styles = w("style", w("rPr", w("vanish")), styleId="Note")
    assert read(
        p("Pay", run(" ten", w("strike")), run(" five", w("strike", val=0)), props=numbered(0)),
        p(run("Ask.", w("rStyle", val="Note")), props=numbered(0) + w("rPr", w("vanish"))),
        p("Term.", props=numbered(0) + w("rPr", w("vanish"), w("specVanish"))),
        p("It ends."),
        p(props=numbered(0) + w("sectPr")),
        item(0),
        numbering=OUTLINE,
        styles=styles,
    ) == ["1. Pay five", "2. Term. It ends.", "3. x"]


def test_fields_show_their_results():
    box = w("ffData", w("checkBox", w("default", val=0), w("checked")))
    entries = w("listEntry", val="cash"), w("listEntry", val="kind")
    menu = w("ffData", w("ddList", w("result", val=1), *entries))
    assert read(
        p("See ", field("REF _Ref1 \\r", "3.2"), " and ", w("fldSimple", run("4"), instr="REF b")),
        p(field(field("MERGEFIELD a", "hidden"), "Buyer"), field("XE index")),
        p(field("FORMCHECKBOX", data=box), " in ", field("FORMDROPDOWN", "", data=menu)),
        p(field("LISTNUM"), " pay, ", field("LISTNUM \\l 3"), " file", props=numbered(1)),
        item(2),
        numbering=OUTLINE,
    ) == ["See 3.2 and 4", "Buyer", "☒ in kind", "1.1 (a) pay, (b) file", "(c) x"]


RAISED = w("vertAlign", val="superscript")
CUSTOM_MARK = w("footnoteReference", id=1, customMarkFollows=1)


@pytest.mark.parametrize(
    "mark",
    [
        run("2", RAISED),
        run("1", RAISED) + run("2", RAISED),
        run("2", w("rStyle", val="Mark")),
        run("2", w("position", val=8)),
        field("NOTEREF _Ref1 \\f \\h", "2"),
        w("fldSimple", run("2", RAISED), instr="NOTEREF _Ref1"),
        w("r", CUSTOM_MARK, w("t", "2")),
        w("r", CUSTOM_MARK) + run("2"),
    ],
    ids=range(8),
)
def test_a_note_mark_joins_no_number(mark):
    styles = w("style", w("rPr", RAISED), styleId="Mark")
    notes = w("footnote", p("A note."), id=1)
    assert read(p("in 30", mark, " days"), styles=styles, footnotes=notes)[0] == "in 30 days"


def test_other_superscripts_and_citations_of_notes_stay():
    body = p(
        "the 1", run("st", RAISED), " 9 m", run("2", RAISED), ", note ", field("NOTEREF a", "2")
    )
    assert read(body) == ["the 1st 9 m², note 2"]


def math(name, *children):
    inner = (c if c.startswith("<") else f"<m:r><m:t>{c}</m:t></m:r>" for c in children)
    namespace = "http://schemas.openxmlformats.org/officeDocument/2006/math"
    return f'<m:{name} xmlns:m="{namespace}">{"".join(inner)}</m:{name}>'


TWELFTH = math("f", math("num", "1"), math("den", "12"))


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (math("oMath", TWELFTH), "1/12"),
        (math("oMathPara", math("oMath", "2", TWELFTH)), "2 1/12"),
        (math("oMath", math("f", math("num", "a+b"), math("den", TWELFTH))), "(a+b)/(1/12)"),
        (
            math("oMath", math("sSup", math("e", math("d", math("e", "1+r"))), math("sup", "2"))),
            "(1+r)^2",
        ),
        (field("MACROBUTTON NoMacro [thirty days]"), "[thirty days]"),
        (w("fldSimple", instr=" MACROBUTTON  NoMacro 30 "), "30"),
        (field('SYMBOL 163 \\f "Arial" \\s 10') + run("5"), "£5"),
        (field('SYMBOL 163 \\f "Symbol"', ""), "≤"),
        (field("SYMBOL 0x20AC \\u") + field("SYMBOL 128"), "€€"),
        (run("2") + field("EQ \\f(1,2)"), "2 1/2"),
        (field("eq \\F((a+b);\\r(,2)) \\* MERGEFORMAT"), "(a+b)/(√2)"),
    ],
    ids=range(11),
)
def test_equations_and_fields_that_hold_their_text(content, shown):
    assert read(p("pay ", content, " now")) == [f"pay {shown} now"]


def test_a_named_listnum_is_a_list_of_its_own():
    legal = field("LISTNUM LegalDefault"), field('LISTNUM "LegalDefault" \\l 2')
    body = item(0), item(0), p(legal[0], " x"), p(legal[1], " x"), p(field("LISTNUM Own"), " x")
    assert labels(*body, item(0), numbering=OUTLINE) == ["1.", "2.", "1.", "1.1.", "1)", "3."]


def test_wrappers_and_special_characters():
    def control(content):
        return w("sdt", w("sdtPr", w("alias", val="Name")), w("sdtContent", content))

    marks = w("t", "non"), w("noBreakHyphen"), w("t", "ex"), w("softHyphen"), w("t", "clusive")
    symbols = w("sym", font="Wingdings", char="F0FE"), w("sym", font="Calibri", char="00A7")
    assert read(
        control(p(control(run("Buyer ")), w("hyperlink", w("smartTag", run("pays"))))),
        p(w("r", *marks, w("tab"), *symbols, w("br"), w("t", "end"))),
    ) == ["Buyer pays", "non-exclusive\t☒§\nend"]


def test_a_text_box_and_notes_follow_their_paragraph_once():
    box = w("txbxContent", p("Boxed."))
    drawn = (
        f"<mc:AlternateContent><mc:Choice>{w('drawing', box)}</mc:Choice>"
        f"<mc:Fallback>{w('pict', box)}</mc:Fallback></mc:AlternateContent>"
    )
    notes = w("r", w("footnoteReference", id=2), w("endnoteReference", id=2))
    assert read(
        p("Buyer", w("r", drawn), " shall", notes, " pay."),
        p("Next.", w("del", w("r", w("footnoteReference", id=3)))),
        footnotes=w("footnote", p("Foot."), id=2) + w("footnote", p("Gone."), id=3),
        endnotes=w("endnote", p("End."), id=2),
    ) == ["Buyer shall pay.", "Boxed.", "Foot.", "End.", "Next."]


def test_tables_are_read_row_by_row():
    inner = w("tbl", w("tr", cell(p("Each")), cell(p("$5"))))
    number = p(props=numbered(0))
    table = w(
        "tbl",
        w("tr", cell(number, props=w("vMerge", val="restart")), cell(p("Fees."), p("Pay."))),
        w("tr", cell(number, props=w("vMerge")), cell(p("Bolts"), inner, p())),
        w("tr", w("trPr", w("del")), cell(item(0))),
        w(
            "sdt",
            w("sdtContent", w("tr", cell(number), cell(p("Term"), props=w("gridSpan", val=2)))),
        ),
    )
    assert read(table, p("After"), numbering=OUTLINE) == [
        "1. Fees.", "Pay.", "Bolts", "Each\t$5", "2. Term", "After",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (docx(p("Pay"))[:-40], "damaged"),
        (docx("<w:p>"), "damaged Word file"),
        (docx(p("Pay")).replace(b"word/document.xml", b"word/elsewher.xml"), "part is missing"),
        (docx(p("Pay"), namespace="urn:sheets"), "another kind"),
        (docx(p("&a;"), prolog='<!DOCTYPE d [<!ENTITY a "Pay">]>'), "DOCTYPE"),
        (docx(item("one"), numbering=OUTLINE), "not a number"),
        (docx(p("Pay") + w("altChunk")), "embedded"),
        (docx(p(w("r", w("drawing")))), "scanned"),
        (docx(w("p", w("r", w("fldChar", fldCharType="begin"))) + p("Pay")), "field"),
    ],
    ids=range(9),
)
def test_refusals(data, cause):
    with pytest.raises(FormatError, match=cause):
        read_word(data)


def test_an_endless_chain_of_notes_is_refused():
    def citing(note):
        return p(w("r", w("footnoteReference", id=note)))

    with pytest.raises(FormatError, match="nested too deeply"):
        read(citing(0), footnotes="".join(w("footnote", citing(n + 1), id=n) for n in range(999)))


def test_zip_bombs_are_refused():
    with pytest.raises(FormatError, match="too large once unzipped: over 25 MB"):
        read(" " * 25_000_001)
    output = BytesIO(docx(p("Pay")))
    with zipfile.ZipFile(output, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/media/a.png", "")
        archive.getinfo("word/media/a.png").file_size = 10**9
    with pytest.raises(FormatError, match="too large once unzipped: over 100 MB"):
        read_word(output.getvalue())


@given(st.data())
def test_a_corrupted_file_is_refused_or_read_whole(data):
    damaged = bytearray(docx(p("Buyer shall pay.")))
    damaged[data.draw(st.integers(0, len(damaged) - 1))] ^= data.draw(st.integers(1, 255))
    with suppress(FormatError):
        assert read_word(bytes(damaged)).text == "Buyer shall pay."


STORE = [
    ("customXml/item1.xml", '<d xmlns="urn:d"><days>60</days><on>2027-03-01T00:00:00Z</on></d>'),
    ("customXml/about.xml", '<item xmlns:ds="urn:ds" ds:itemID="{ab}"/>'),
    (
        "customXml/_rels/item1.xml.rels",
        f'<Links><Link Type="{RELATION}/customXmlProps" Target="about.xml"/></Links>',
    ),
]


@pytest.mark.parametrize(
    ("path", "kind", "expected"),
    [
        ("/n:d/n:days", w("text"), "60"),
        ("/n:d/n:days", w("dropDownList", w("listItem", value=60, displayText="sixty")), "sixty"),
        ("/n:d/n:on", w("date", w("dateFormat", val="d MMMM yyyy")), "1 March 2027"),
        ("/n:d/n:on", w("date", fullDate="2027-03-01T00:00:00Z"), "30"),
        ("/n:d/n:absent", w("text"), "30"),
        ("/n:d[", w("text"), "30"),
    ],
)
def test_a_bound_control_shows_the_stored_value(path, kind, expected):
    binding = w("dataBinding", prefixMappings="xmlns:n='urn:d'", xpath=path, storeItemID="{AB}")
    control = w("sdt", w("sdtPr", binding, kind), w("sdtContent", run("3"), run("0")))
    assert read(p("Pay ", control), files=STORE) == [f"Pay {expected}"]


def test_a_symbol_that_only_a_new_word_knows():
    choices = (
        '<mc:Choice><symEx xmlns="urn:new"/></mc:Choice><mc:Fallback><w:t>☑</w:t></mc:Fallback>'
    )
    assert read(p(w("r", f"<mc:AlternateContent>{choices}</mc:AlternateContent>"))) == ["☑"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("AUTONUM", ["1.", "2.", "3."]),
        (r"AUTONUM \* alphabetic \s )", ["a)", "b)", "c)"]),
        (r"AUTONUMLGL \e", ["1", "1.1", "2"]),
        ("AUTONUMOUT", ["I.", "A.", "II."]),
    ],
)
def test_automatic_number_fields(code, expected):
    assert (
        labels(*(p(field(code), "x", props=w("outlineLvl", val=n)) for n in (0, 1, 0))) == expected
    )


def test_white_text_is_read_only_on_a_colour():
    white = run("/sn1/", w("color", val="FFFFFF"))
    shaded = w("tbl", w("tr", cell(p(white), props=w("shd", val="clear", fill="003366"))))
    assert read(p("Signed", white, "Ann"), shaded) == ["Signed Ann", "/sn1/"]


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        (w("r", w("object")), "embedded object"),
        (w("r", w("drawing", '<extent cy="9000000"/><blip/>')), "a picture may hold text"),
        (run("ten", w("color", val="FF0000")), "red text"),
        (run("nothing", w("color", val="FFFFFF")), "not shown"),
    ],
)
def test_what_may_be_misread_is_reported(item, cause):
    (warning,) = read_word(docx(p("Pay ", item))).warnings
    assert cause in warning
