"""The review page, driven in headless Chromium. One module, so that its tests share a browser."""

import csv
import datetime
import io
import json
import re
import shutil
import textwrap
from collections import Counter
from importlib import resources

import pypdfium2
import pytest

from spacy_legalcore import Duty, set_clusters, set_events, what_follows
from spacy_legalcore.corrections.applying import apply_corrections, read_corrections
from spacy_legalcore.errors import LegalCoreError
from spacy_legalcore.report import render_html, review
from spacy_legalcore.report.duty_lines import duty_lines
from spacy_legalcore.report.ical import calendar_entries
from spacy_legalcore.report.page import assemble_page
from spacy_legalcore.report.page_data import contract_json
from spacy_legalcore.report.spreadsheet import DUTY_CSV_HEADER, duty_csv_rows

MARKUP = "</script><img src=x onerror=\"document.title='run'\"><!--<script>&amp; $data </title>😀"
KEY_WORDS = ["deliver", "pay", "made", "disclose", "terminate"]
SUBJECTS = [f"{a} {b}" for a in ("Rye", "Oat", "Corn", "Malt") for b in ["Sacks", "Bins", "Carts"]]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("Chromium is not on PATH")
    # The browser itself must not look up any host either.
    arguments = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with playwright.sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=program, args=arguments)
        yield chromium.new_context(offline=True).new_page()
        chromium.close()


@pytest.fixture
def show(browser, tmp_path):
    """Open a page from a file. The test fails if it makes a request or logs an error."""
    page = browser
    page.set_default_timeout(60_000)
    file = tmp_path / "review.html"
    requests, errors = [], []
    listeners = {
        "request": lambda request: requests.append(request.url.partition("#")[0]),
        "pageerror": lambda error: errors.append(error),
        "console": lambda message: errors.append(message.text),
    }
    for name, listener in listeners.items():
        page.on(name, listener)

    def open_page(content, width=1400):
        html = content if isinstance(content, str) else render_html(content)
        file.write_text(html, encoding="ascii")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto("about:blank")
        page.goto(file.as_uri())
        return page

    yield open_page
    page.evaluate("localStorage.clear()")
    for name, listener in listeners.items():
        page.remove_listener(name, listener)
    assert (set(requests), errors) == ({file.as_uri()}, [])


@pytest.fixture(scope="module")
def long_page(reader):
    """A hard-wrapped contract with a contents page, 12 articles, 120 clauses and 120 duties."""
    contents = [f"{n}. {title} {'.' * 30} {n}" for n, title in enumerate(SUBJECTS, 1)]
    paragraphs = ["MILLING AGREEMENT", "TABLE OF CONTENTS", "\n".join(contents)]
    paragraphs.append('This Agreement is between Oak Ltd ("Miller") and Elm Inc. ("Baker").')
    for n, title in enumerate(SUBJECTS, 1):
        paragraphs.append(f"{n}. {title}.")
        for m in range(1, 11):
            clause = (
                f"{n}.{m} Weighing. Miller shall weigh lot {n}-{m} at the North Gate Of The Old "
                f"Mill In Kent, as Section {13 - n}.5 provides. Such weighing is final."
            )
            paragraphs.append(textwrap.fill(clause, 64))
    doc = reader("\n\n".join(paragraphs))
    verbs, nouns = ([doc[t.i : t.i + 1] for t in doc if t.text == w] for w in ("weigh", "weighing"))
    set_clusters(doc, zip(verbs, nouns, strict=True))
    doc._.duties = [
        Duty("obligation", "other", v, doc[v.start : v.end + 4], doc[v.start - 2 : v.start - 1])
        for v in verbs
    ]
    return render_html(doc)


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def listed(page):
    return texts(page, "#register .key-word")


def marked(page, part):
    return "".join(page.locator(f"#contract .part-{part}").all_text_contents())


def focused(page):
    return page.evaluate("document.activeElement.textContent")


def scrolled(page):
    return page.evaluate("document.getElementById('contract').scrollTop")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def choose(page, key_word):
    page.locator("#register .key-word").get_by_text(key_word, exact=True).click()


def edges_of(page, words):
    """Points just inside the first and the last letter of some words of the contract."""
    return page.evaluate(
        """words => {
            const pane = document.getElementById("contract");
            const letter = (offset) => {
                const walker = document.createTreeWalker(pane, NodeFilter.SHOW_TEXT);
                while (offset >= walker.nextNode().length) offset -= walker.currentNode.length;
                walker.currentNode.parentElement.scrollIntoView({ block: "nearest" });
                const range = new Range();
                range.setStart(walker.currentNode, offset);
                range.setEnd(walker.currentNode, offset + 1);
                return range.getBoundingClientRect();
            };
            const start = pane.textContent.indexOf(words);
            const [last, first] = [letter(start + words.length - 1), letter(start)];
            return [[first.left + 1, first.top + 8], [last.right - 1, last.top + 8]];
        }""",
        words,
    )


def select_words(page, words):
    """Drag the mouse over them."""
    start, end = edges_of(page, words)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()
    assert page.evaluate("String(getSelection())") == words


def double_click(page, name):
    page.get_by_role("button", name=name, exact=True).first.dblclick()


def exported(page):
    return list(csv.DictReader(io.StringIO(downloaded(page, "Export").read_text("utf-8-sig"))))


def python_csv(doc):
    content = DUTY_CSV_HEADER[1:] + duty_csv_rows(duty_lines(doc, "Contract"))
    return list(csv.DictReader(io.StringIO(content)))


def assert_python_agrees(page, doc):
    """The page's rows are those that Python makes of its saved file. Returns the corrections."""
    corrections = read_corrections(downloaded(page, "Save"))
    apply_corrections(doc, corrections)
    assert exported(page) == python_csv(doc)
    return next(iter(corrections.values()))


def page_with(doc, contract):
    return assemble_page([contract_json(doc, "Contract", corrections=contract)], ["Contract"])


def downloaded(page, button):
    with page.expect_download() as download:
        click(page, button)
    return download.value.path()


def is_in_view(page, selector, pane):
    box, frame = (page.locator(name).first.bounding_box() for name in (selector, pane))
    return 0 <= frame["y"] <= box["y"] < frame["y"] + frame["height"] <= 800


def correct_supply(page):
    """One correction of each kind."""
    choose(page, "deliver")
    click(page, "Confirm")
    page.get_by_role("button", name="Remove link").last.click()
    choose(page, "made")
    click(page, "Dismiss")
    choose(page, "pay")
    click(page, "Edit")
    page.select_option("#edit-modality", "permission")
    page.fill("[name=times]", "")
    page.fill("[name=party]", "seller")
    click(page, "Apply")
    select_words(page, "eeps the sacks dr")
    click(page, "Add")
    select_words(page, "Seller keeps")
    page.locator(".field.party button").click()
    page.fill("[name=party]", "Seller")
    click(page, "Apply")


# ---- Reading


def test_the_page_opens_with_parties_dates_and_rows_that_read_alone(show, supply):
    page = show(render_html(supply, titles="Supply"))
    assert page.title() == "Supply"
    assert texts(page, "#counts") == ["5 duties · 2 event clusters"]
    assert texts(page, ".parties li > span") == ["Oak Mills Ltd Seller", "Elm Bakeries Inc. Buyer"]
    dates = dict(zip(texts(page, ".dates dt"), texts(page, ".dates dd"), strict=True))
    assert dates["Last day for notice"] == "30 December 2028 computed"
    assert texts(page, "#register .reading") == [
        "Seller must deliver the Goods",
        "Buyer must pay $5,000",
        "[Party not found] obligation The payment shall be made by transfer",
        "Each party must not disclose the recipes",
        "Buyer may terminate",
    ]
    assert texts(page, "#register .line")[:3] == [
        "When within 10 days after the Effective Date [11 March 2027]",
        "Condition If the scales agree",
        "When monthly",
    ]
    assert " ".join(texts(page, "#contract p")).split() == supply.text.split()


def test_a_selected_duty_is_marked_part_by_part(show, supply):
    page = show(supply)
    choose(page, "pay")
    parts = [marked(page, part) for part in ("party", "action", "condition", "time", "amount")]
    assert parts == ["Buyer", "pay $5,000", "If the scales agree", "monthly", "$5,000"]
    assert texts(page, "#contract .peer") == ["payment"]
    choose(page, "deliver")
    assert marked(page, "time") == "within 10 days after the Effective Date"
    assert marked(page, "condition") == ""
    assert texts(page, "#detail h3") == ["This event's 3 mentions", "Cited by", "Defined terms"]
    page.locator("#detail .words").first.click(click_count=3)
    assert "shall deliver the Goods" in page.evaluate("String(getSelection())")


def test_filters_combine_and_a_party_has_its_mutual_duties(show, supply):
    page = show(supply)
    assert texts(page, "#party option")[1:] == ["Seller (2)", "Buyer (3)", "No party found (1)"]
    page.select_option("#party", label="Buyer (3)")
    assert listed(page) == ["pay", "disclose", "terminate"]
    assert "1 duty has no party" in page.text_content("#party-note")
    page.click(".chip.prohibition")
    page.click(".chip.permission")
    assert listed(page) == ["disclose", "terminate"]
    page.click("#topics summary")
    page.click(".chip.termination")
    assert texts(page, "#register-count") == ["1 of 5 duties"]
    page.reload()
    assert listed(page) == ["terminate"]
    page.check("#timed")
    click(page, "Clear the filters")
    for words, found in [("Section 3", 3), ("3.1", 1), ("SUPPLY", 3), ("the  goods", 1), ("zz", 0)]:
        page.fill("#search", words)
        assert listed(page) == KEY_WORDS[:found]
    click(page, "Clear filters")
    page.click(".chip.event")
    assert listed(page) == ["passes", "delivery", "payment", "delivery"]


def test_terms_show_their_definitions_and_references_lead_to_their_sections(show, supply):
    page = show(supply)
    page.locator("#contract .term", has_text="Goods").last.click()
    assert "white flour in sacks" in page.text_content("#detail")
    page.click("#contract .reference.resolved")
    assert texts(page, "#detail-title") == ["3.1 Orders"]
    assert texts(page, "#detail .place") == ["5 Ending"]
    page.click("#contract .reference.broken")
    assert "No such section" in page.text_content("#detail")


def test_back_returns_from_a_jump(show, long_page):
    page = show(long_page)
    link = page.locator("#contract .reference").nth(100)
    link.scroll_into_view_if_needed()
    before = scrolled(page)
    link.click()
    assert texts(page, "#detail-title") == ["2.5 Weighing"]
    after = scrolled(page)
    assert after < before / 4
    page.go_back()
    assert (scrolled(page), page.is_visible("#detail")) == (before, False)
    page.go_forward()
    assert scrolled(page) == after


def test_the_menu_and_the_filters_follow_the_history(show, supply, reader):
    empty = reader("")
    set_events(empty, [])
    page = show(render_html(iter([supply, empty]), titles=["a.txt", "b.txt"]))
    page.fill("#search", "scales")
    page.check("#timed")
    page.select_option("#picker", label="b.txt")
    press(page, "Tab", "j", "n")

    def controls():
        values = [page.input_value(name) for name in ("#picker", "#search")]
        return [*values, page.is_checked("#timed"), listed(page)]

    assert controls() == ["1", "", False, []]
    assert texts(page, "#empty") == ["No duties were found in this contract."]
    page.go_back()
    assert controls() == ["0", "scales", True, ["pay"]]
    page.goto("about:blank")
    page.go_back()
    assert controls() == ["0", "scales", True, ["pay"]]
    page.goto(page.url.partition("#")[0] + "#contract=9&at=duty-1&status=constructor")
    assert controls() == ["0", "", False, KEY_WORDS]


def test_a_long_contract_folds_its_outline_and_unwraps_its_lines(show, long_page):
    page = show(long_page)
    names = [f"{n} {title}" for n, title in enumerate(SUBJECTS, 1)]
    assert texts(page, "#outline .name")[-12:] == names
    click(page, "Fold or unfold all")
    assert len(texts(page, "#outline .name")) >= 132
    lines = [text.count("\n") + 1 for text in page.locator("#contract p").all_text_contents()]
    assert [count for count in lines if count > 1] == [12]  # The contents page.
    hues = page.locator("#contract .duty").evaluate_all(
        "marks => marks.map(mark => mark.style.getPropertyValue('--hue'))"
    )
    assert all(len(set(hues[i : i + 4])) == 4 for i in range(len(hues) - 3))


def test_the_keyboard_carries_on_from_where_the_reader_is(show, long_page):
    page = show(long_page)
    page.locator("#outline [role=treeitem]").last.focus()
    press(page, "ArrowUp", "ArrowRight", "ArrowDown", "Enter")
    place = scrolled(page)
    press(page, "Tab")
    assert (focused(page), scrolled(page)) == ("Miller", place)
    press(page, "j", "j", "k")
    assert marked(page, "action") == "weigh lot 11-1"
    page.focus("#close-detail")
    press(page, "Escape")
    assert "weigh lot 11-1" in focused(page)
    press(page, "ArrowDown", "Enter", "n")
    assert focused(page) == "weighing"
    press(page, "/", "k")
    assert page.input_value("#search") == "k"


@pytest.mark.parametrize("width", [390, 768])
def test_a_narrow_window_shows_the_row_and_its_clause_together(show, long_page, width):
    page = show(long_page, width)
    row = page.locator("#register li").nth(70)
    row.click()
    assert row.bounding_box()["width"] > 360
    assert is_in_view(page, "#contract [aria-current]", "#contract")
    assert is_in_view(page, "#contract", "main")
    assert page.evaluate("document.documentElement.scrollWidth") == width
    click(page, "Outline")
    page.locator("#outline [role=treeitem]").last.click()
    assert not page.is_visible("#outline")


def test_the_filtered_list_prints_and_exports_alone(show, long_page):
    page = show(long_page)
    page.fill("#search", "Corn")
    pdf = pypdfium2.PdfDocument(page.pdf())
    # A PDF has no spaces of its own, and a reader's guesses vary.
    printed = "".join("".join(p.get_textpage().get_text_range() for p in pdf).split())
    pdf.close()
    assert printed.count("weighlot") == 30
    assert "Search:Corn.30of120duties.Leftout:90.Thisisamodel'sreading." in printed
    assert "Suchweighing" not in printed
    rows = exported(page)
    assert rows[0]["filter"] == "Search: Corn. 30 of 120 duties. Left out: 90."
    assert len(rows) == 30
    assert [rows[9][name] for name in ("section", "party", "modality", "action", "review")] == [
        *("'7.10", "Miller", "must", "weigh lot 7-10", "model's reading, not reviewed")
    ]


def test_markup_and_formulas_are_text_wherever_they_stand(show, reader, find):
    doc = reader(f"1. Fees. =1+1 {MARKUP} shall pay {MARKUP}.")
    words = find(doc, f"=1+1 {MARKUP}")
    doc._.duties = [Duty("obligation", "other", find(doc, "pay"), doc[:], words, [words], [words])]
    page = show(render_html(doc, titles=MARKUP))
    press(page, "j")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.title() == MARKUP
    for selector in ("header h1", "#contract", "#register", "#detail", "#printout"):
        assert MARKUP in page.text_content(selector)
    assert page.locator("img").count() == 0
    assert '"=' not in downloaded(page, "Export").read_text(encoding="utf-8")


def test_an_unnumbered_section_is_named_once(show, reader, find):
    doc = reader("Signatures\n\nSigned by both.")
    set_events(doc, [])
    doc.spans["sections"] = [doc.char_span(0, len(doc.text), "Signatures")]
    doc.spans["section_titles"] = [doc.char_span(0, 10, "Signatures")]
    assert texts(show(doc), "#outline .name") == ["Signatures"]


def test_a_pipeline_without_parties_still_gives_a_register(show, reader, find):
    text = "If late, Buyer shall pay a fee within 5 days. Each party may audit. The Buyers may go."
    doc = reader(text, disable=["contract_facts"])
    pay, audit, go = (find(doc, word) for word in ("pay", "audit", "go"))
    set_events(doc, [pay, audit, go])
    limit = find(doc, "within 5 days")
    doc._.duties = [
        Duty(
            "obligation",
            "other",
            pay,
            doc[pay.start : limit.end],
            find(doc, "Buyer"),
            times=[limit],
        ),
        Duty("permission", "other", audit, audit, find(doc, "Each party")),
        Duty("permission", "other", go, go, find(doc, "The Buyers")),
    ]
    page = show(doc)
    assert texts(page, "#party option") == ["All parties", "Buyer (3)"]
    assert texts(page, "#register .reading")[0] == "Buyer must pay a fee within 5 days"
    assert texts(page, "#register .line") == ["When within 5 days"]


def test_a_sentence_of_20000_words_is_drawn_in_bounded_pieces(show, reader):
    doc = reader.make_doc(("Buyer shall pay " + "to the other side " * 10) * 470)
    set_clusters(doc, [[doc[token.i : token.i + 1] for token in doc if token.text == "pay"]])
    page = show(doc)
    paragraphs = texts(page, "#contract p")
    assert " ".join(paragraphs).split() == doc.text.split()
    assert max(map(len, paragraphs)) < 5000
    page.locator("#contract mark").last.click()
    assert texts(page, "#detail section > p") == ["454 earlier mentions"]


def test_the_notebook_view_is_the_same_page_in_a_sandbox(show, supply):
    page = show(f"<!DOCTYPE html><p>A notebook</p>{review(supply, height=700)._repr_html_()}")
    frame = page.frame_locator("iframe[height='700']:not([sandbox*=same-origin])[sandbox]")
    choose(frame, "pay")
    choose(frame, "made")
    click(frame, "Back")
    assert (marked(frame, "action"), "#" in page.url) == ("pay $5,000", False)
    click(frame, "Confirm")
    assert "cannot keep your work" in frame.locator("#message").text_content()
    with page.expect_download() as download:
        click(frame, "Save")
    assert len(read_corrections(download.value.path())) == 1


# ---- Correcting

CORRECTED = ["confirmed", "edited", "added"]


def test_corrections_are_undone_kept_and_saved(show, supply, saved_corrections):
    page = show(supply)
    correct_supply(page)
    assert listed(page) == ["deliver", "pay", "disclose", "terminate", "keep"]
    assert texts(page, "#party option")[1:] == ["Seller (4)", "Buyer (2)"]
    press(page, *["Control+z"] * 5)
    assert (listed(page), texts(page, "#register .status")) == (KEY_WORDS, [])
    assert page.is_disabled("#undo")
    press(page, *["Control+Shift+z"] * 5)
    page.reload()
    assert texts(page, "#register .status") == CORRECTED
    assert read_corrections(downloaded(page, "Save")) == read_corrections(saved_corrections)


def test_an_edit_takes_only_the_contracts_own_words(show, supply):
    page = show(supply)
    choose(page, "disclose")
    press(page, "e")
    for name, words, message in [
        ("action", "reveal the recipes", "not in the contract"),
        ("action", "", "needs an action"),
        ("action", "the recipes", "key word must be"),
    ]:
        page.fill(f"[name={name}]", words)
        press(page, "Tab")
        page.fill("[name=trigger]", "disclose")
        press(page, "Enter")
        assert message in page.text_content("#edit-error")
    press(page, "Escape")
    assert (marked(page, "action"), page.is_disabled("#undo")) == ("disclose the recipes", True)


def test_a_file_is_loaded_whole_or_refused_with_a_reason(show, supply, saved_corrections):
    page = show(supply)
    good = saved_corrections.read_text(encoding="utf-8")
    checksum = json.loads(good)["contracts"][0]["sha256"]
    for content, message in [
        (good[:500], "cut short"),
        ("[]", "not a corrections file"),
        (good.replace('"version":1', '"version":2'), "of version 2"),
        (good.replace(checksum, "0" * 64), "another contract"),
        (good.replace('"permission"', '"wish"'), "damaged"),
        ("\ufeff" + good, "Loaded 5 decisions"),
    ]:
        assert texts(page, "#register .status") == []
        file = {"name": "a.json", "mimeType": "application/json", "buffer": content.encode()}
        page.set_input_files("#file", file)
        page.locator("#message", has_text=message).wait_for()
    assert texts(page, "#register .status") == CORRECTED


def test_a_saved_file_holds_only_the_contracts_that_were_chosen(
    show, supply, reader, find, saved_corrections
):
    other = reader("Miller shall grind the corn.")
    grind = find(other, "grind")
    other._.duties = [Duty("obligation", "other", grind, grind)]
    page = show(render_html([other, supply], titles=["corn.txt", "supply.txt"]))
    file = json.loads(saved_corrections.read_bytes())
    file["contracts"].append({**file["contracts"][0], "title": "foreign", "sha256": "0" * 64})
    content = json.dumps(file).encode()
    page.set_input_files("#file", {"name": "a.json", "mimeType": "text/plain", "buffer": content})
    page.locator("#message", has_text="1 contract that this page lacks").wait_for()
    press(page, "j", "c")

    def saved(button):
        return [contract.title for contract in read_corrections(downloaded(page, button)).values()]

    assert saved("Save") == ["corn.txt"]
    assert "whole text of corn.txt. Your work on 1 other" in page.text_content("#message")
    click(page, "Choose contracts to save")
    assert [box.is_checked() for box in page.locator("#choices input").all()] == [True, False]
    page.get_by_label("supply.txt").check()
    assert saved("Save these") == ["corn.txt", "supply.txt"]
    assert "whole text of corn.txt, supply.txt." in page.text_content("#message")


def test_a_page_made_with_corrections_carries_them_on(show, supply, saved_corrections):
    corrections = read_corrections(saved_corrections)
    apply_corrections(supply, corrections)
    (contract,) = corrections.values()
    page = show(assemble_page([contract_json(supply, "Contract", corrections=contract)], ["a"]))
    assert texts(page, "#register .status") == CORRECTED
    assert read_corrections(downloaded(page, "Save")) == corrections
    choose(page, "pay")
    click(page, "Reset")
    choose(page, "terminate")
    click(page, "Dismiss")
    page.select_option("#status", "dismissed")
    page.select_option("#party", label="Buyer (2)")
    assert listed(page) == ["terminate"]
    click(page, "Undo")
    page.select_option("#party", "")
    choose(page, "made")
    click(page, "Restore")
    click(page, "Clear filters")
    page.reload()
    assert listed(page) == [*KEY_WORDS, "keep"]
    assert texts(page, "#register .reading")[1] == "Buyer must pay $5,000"


def test_a_drag_selects_from_a_marked_word_and_straight_after_typing(show, supply):
    page = show(supply)
    select_words(page, "deliver the Goods within")
    click(page, "Add")
    assert page.input_value("[name=action]") == "deliver the Goods within"
    page.locator("[name=party]").press_sequentially("Seller")
    select_words(page, "Seller shall deliver the Goods")
    page.locator(".field.action button").click()
    assert marked(page, "action") == "Seller shall deliver the Goods"
    page.mouse.dblclick(*edges_of(page, "Buyer shall pay")[0])
    page.locator(".field.party button").click()
    assert page.input_value("[name=party]") == "Buyer"


def test_a_double_click_decides_once(show, supply):
    page = show(supply)
    choose(page, "made")
    double_click(page, "Dismiss")
    choose(page, "deliver")
    double_click(page, "Confirm")
    assert texts(page, "#counts") == ["4 duties · 1 reviewed · 1 dismissed · 2 event clusters"]
    double_click(page, "Remove link")
    assert texts(page, "#detail h3").count("No longer linked") == 1
    click(page, "Undo")
    assert "This event's 3 mentions" in texts(page, "#detail h3")


def test_keys_act_on_the_row_that_the_arrows_moved_to(show, supply):
    page = show(supply)
    choose(page, "deliver")
    press(page, "ArrowDown", "c", "ArrowDown", "x")
    assert texts(page, "#register .confirmed .key-word") == ["pay"]
    assert "made" not in listed(page)
    page.locator("#contract .duty", has_text="disclose").click()
    press(page, "ArrowRight", "ArrowRight", "c")
    assert texts(page, "#register .confirmed .key-word") == ["pay", "terminate"]


def test_no_action_loses_work_without_a_word(show, supply):
    page = show(supply)
    choose(page, "pay")
    press(page, "e")
    page.fill("[name=party]", "Seller")
    press(page, "Escape")
    click(page, "Reopen the form")
    click(page, "Apply")
    for step in ("Dismiss", "Restore", "Reset", "Undo that"):
        click(page, step)
    assert texts(page, "#register .edited .reading") == ["Seller must pay $5,000"]
    select_words(page, "deliver the Goods within 10 days")
    click(page, "Add")
    page.fill("[name=party]", "Seller")
    double_click(page, "Apply")
    assert listed(page).count("deliver") == 2
    assert "beside a row with the same key word" in page.text_content("#notice")
    assert_python_agrees(page, supply)
    press(page, "x")
    assert "is deleted" in page.text_content("#notice")


def test_a_page_with_older_corrections_leaves_newer_work_alone(
    show, make_supply, saved_corrections
):
    corrections, doc = read_corrections(saved_corrections), make_supply()
    apply_corrections(doc, corrections)
    older = page_with(doc, *corrections.values())
    page = show(make_supply())
    choose(page, "deliver")
    click(page, "Dismiss")
    page = show(older)
    assert listed(page) == ["pay", "disclose", "terminate", "keep"]
    assert "1 decision that your work in this browser differs from" in page.text_content("#notice")
    choose(page, "keep")
    click(page, "Delete")
    assert listed(show(older)) == ["pay", "disclose", "terminate"]
    page.set_input_files("#file", saved_corrections)
    page.locator("#change", has_text="overruled 1 decision of yours").wait_for()
    click(page, "Undo that")
    assert listed(page) == ["pay", "disclose", "terminate"]


def test_work_that_a_browser_kept_for_the_last_release_is_recalled(show, supply, saved_corrections):
    (contract,) = json.loads(saved_corrections.read_bytes())["contracts"]
    kept = {"basis": '{"duties":[],"links":[]}', **{k: contract[k] for k in ("duties", "links")}}
    entry = [f"legalcore-review:{contract['sha256']}", json.dumps(kept)]
    show(supply).evaluate("entry => localStorage.setItem(...entry)", entry)
    assert texts(show(supply), "#register .status") == CORRECTED


def test_corrected_key_dates_reach_the_calendar(show, make_supply):
    page, doc = show(make_supply()), make_supply()
    click(page, "Edit the key dates")
    page.fill("#edit-effective", "2027-04-01")
    page.fill("#edit-notice", "30")
    click(page, "Apply")
    dates = dict(zip(texts(page, ".dates dt"), texts(page, ".dates dd"), strict=True))
    assert dates["Expires"] == "31 March 2029 corrected"
    assert texts(page, "#register .line")[0].endswith("[11 April 2027]")
    contract = assert_python_agrees(page, doc)
    entries = calendar_entries(doc, "a", contract)
    assert [str(entry.date) for entry in entries] == ["2029-03-31", "2029-03-01", "2027-04-11"]
    assert [entry.uid for entry in entries] == [e.uid for e in calendar_entries(make_supply(), "a")]

    page, doc = show(page_with(doc, contract)), make_supply()
    click(page, "Edit the key dates")
    page.select_option("#edit-renewal_kind", "agreement")
    click(page, "Apply")
    entries = calendar_entries(doc, "a", assert_python_agrees(page, doc))
    assert [entry.title for entry in entries if entry.is_cancelled] == [
        "Cancelled: Last day for notice (a)"
    ]


def test_corrected_parties_take_their_duties_with_them(show, supply):
    page = show(supply)
    click(page, "Edit the parties")
    click(page, "Remove this party")
    click(page, "Add a party")
    select_words(page, "Oak Mills")
    page.locator(".field.name button").last.click()
    page.locator("[name=alias]").last.fill("Seller")
    click(page, "Apply")
    page.reload()
    assert texts(page, ".parties li > span") == ["Elm Bakeries Inc. Buyer", "Oak Mills Seller"]
    assert_python_agrees(page, supply)
    assert supply._.duties[0].parties[0].name.text == "Oak Mills"


def test_an_alternative_follows_an_edit_of_its_key_word(show, kilns):
    page = show(kilns)
    choose(page, "refund")
    press(page, "e")
    page.fill("[name=action]", "its price")
    press(page, "Enter")
    assert "Or instead its price" in texts(page, "#register .line")
    assert_python_agrees(page, kilns)


def test_the_script_binds_a_party_as_python_does(show, reader, find):
    subjects = ["Licensor’s", "Oak", "ELM BAKERIES", "Licensor and the Licensees", "each party"]
    subjects += ["Licensor's insurer", "an Affiliate of Licensor", "a third party", "Both", "it"]
    opening = 'This Agreement is between Oak Mills Ltd ("Licensor") and Elm Bakeries Inc.'
    clauses = (f"{n}. If Licensee errs, {who} shall act." for n, who in enumerate(subjects, 1))
    doc = reader("\n\n".join([f'{opening} ("Licensee").', *clauses]))
    verbs = [doc[token.i : token.i + 1] for token in doc if token.text == "act"]
    doc._.duties = [
        Duty("obligation", "other", verb, verb, find(doc, who, f"errs, {who} shall"))
        for verb, who in zip(verbs, subjects, strict=True)
    ]
    assert [len(duty.parties) for duty in doc._.duties] == [1, 1, 1, 2, 2, 0, 0, 0, 2, 1]
    page = show(doc)
    # A row that was decided on is bound by the script.
    press(page, *["j", "c"] * len(subjects))
    assert len(texts(page, "#register .status")) == len(subjects)
    assert_python_agrees(page, doc)


# ---- Causes


def chain(page):
    parts = "#links .when b, #links .key-word, #links .event-name"
    return texts(page, parts)


def test_a_chain_shows_who_can_bring_an_event_about_and_what_follows(show, kilns):
    page = show(kilns)
    click(page, "What follows an event")
    assert chain(page) == [
        *("terminate", "cancel", "The day", "Termination"),
        *("10 days after", "return", "1 month after", "remove", "reimburse"),
    ]
    assert texts(page, ".ground") == ["For breach, after 20 days", "For convenience, after 90 days"]
    page.fill("#on", "2028-01-31")
    rows = what_follows(kilns, "termination", on=datetime.date(2028, 1, 31))
    assert [row["due"] for row in rows] == ["2028-02-29", "2028-02-10", None]
    assert chain(page)[4:] == ["by 10 Feb 2028", "return", "by 29 Feb 2028", "remove", "reimburse"]
    click(page, "Only this")
    page.reload()
    assert texts(page, ".timed .key-word") == texts(page, "#links .key-word")[2:]
    page.locator(".timed .card").first.click()
    assert marked(page, "action") == "return the keys"
    press(page, "j")
    assert marked(page, "action") == "remove the kilns"


def test_a_page_made_after_an_event_opens_on_its_chain(show, kilns):
    after = {"type": "invoice", "on": "2028-05-03"}
    page = show(assemble_page([contract_json(kilns, "a", after=after)], ["a"]))
    assert chain(page) == ["invoice", "3 May 2028", "Invoice", "by 2 Jun 2028", "pay"]
    click(page, "Register")
    page.reload()
    assert page.is_visible("#register")


def test_a_wrong_cause_or_effect_is_removed_and_restored(show, kilns):
    page = show(kilns)
    choose(page, "pay")
    double_click(page, "Remove")
    choose(page, "terminate")
    assert texts(page, "#detail .key-word") == ["remove", "return"]
    page.locator("#detail").get_by_role("button", name="Remove", exact=True).last.click()
    contract = assert_python_agrees(page, kilns)
    pay, end = kilns._.duties[1], kilns._.duties[6]
    assert (pay.causes, [duty.trigger.text for duty in end.effects]) == ([], ["remove"])
    page.evaluate("localStorage.clear()")
    page = show(page_with(kilns, contract))
    choose(page, "pay")
    click(page, "Restore")
    assert 'Set off by invoice: "the invoice"' in texts(page, "#register .line")


# ---- The script


def test_the_page_words_every_row_as_python_does(show, worded, kilns, supply):
    for doc in (worded[0], supply, kilns):
        page = show(doc)
        assert exported(page) == python_csv(doc)
    assert texts(page, "#register .check") == ["doubtful: check the clause"]
    assert {"Qualifier at its own cost", "Or instead refund its price"} < {*texts(page, ".line")}
    assert texts(page, ".clauses dt") == ["Change Of Control", "Uncapped Liability"]


def test_search_takes_words_in_any_order_and_form(show, reader):
    clauses = {
        "pay": "Ann shall pay all taxes within thirty (30) days.",
        "terminate": "Bo may terminate after three hundred and sixty-five days.",
        "notify": "Cy shall notify Ann's insurers of deliveries over $5,000.",
        "use": "Di may use 1.5% of the supplies for forty-five weeks.",
    }
    doc = reader.make_doc("\n\n".join(clauses.values()))
    for token in doc[1:]:
        token.is_sent_start = doc[token.i - 1].is_space
    verbs = [doc[token.i : token.i + 1] for token in doc if token.text in clauses]
    doc._.duties = [Duty("obligation", "other", verb, verb) for verb in verbs]
    page = show(doc)
    for found, queries in {
        "pay": ["30 days", "pay taxes", "tax payment", "paid", "thirty day"],
        "terminate": ["termination", "terminated", "365 days", "termina"],
        "notify": ["five thousand", "notice", "delivery 5000", "insurer of Ann"],
        "use": ["45", "using supply", "1.5 percent", "used"],
        "": ["3 days", "60", "pay weeks", "?"],
    }.items():
        for query in queries:
            page.fill("#search", query)
            assert listed(page) == found.split(), query


def test_an_events_mentions_are_stepped_through_and_its_term_stays(show, reader, find):
    clauses = (f"{n}. The Final Delivery is made to gate {n}." for n in range(2, 22))
    doc = reader("\n\n".join(['1. "Final Delivery" means the last load.', *clauses]))
    set_clusters(doc, [[doc[t.i : t.i + 1] for t in doc if t.text == "Delivery"]])
    page = show(doc)
    page.locator("#contract .event.term").nth(12).click()
    assert "the last load" in page.text_content("#detail")
    double_click(page, "Next mention")
    click(page, "Previous mention")
    assert texts(page, ".stepper .note") == ["14 of 21"]
    assert is_in_view(page, "#detail .current", "#detail-body")


def test_the_bar_never_hides_the_selected_row(show, long_page):
    page = show(long_page, 390)
    page.fill("#search", "weigh")
    page.locator("#register li").nth(30).click()
    press(page, *"kkkk")
    bar, row = (page.locator(f"#register{n}").bounding_box() for n in ("-bar", " [aria-current]"))
    assert bar["y"] + bar["height"] <= row["y"]


def test_the_names_that_the_modules_share_are_unique():
    declaration = re.compile(
        r"^(?:export )?(?:async )?(?:function|class|const|let) (?:\{([^}]*)\}|(\w+))", re.MULTILINE
    )
    names = Counter(
        name
        for module in resources.files("spacy_legalcore.report").joinpath("script").iterdir()
        for several, one in declaration.findall(module.read_text())
        for name in re.findall(r"\w+\b(?!:)", several or one)
    )
    assert {"SENSES", "Review", "drawChain"} < names.keys()
    assert [name for name, total in names.items() if total > 1] == []


def test_unusable_arguments_are_explained(reader):
    doc = reader("Buyer shall pay.")
    for docs, titles, message in [
        ("Buyer shall pay.", None, "one or more Docs"),
        ([], None, "one or more Docs"),
        ([doc], None, "event_tagger"),
        ([doc, doc], ["a"], "Expected 2 titles"),
    ]:
        with pytest.raises(LegalCoreError, match=message):
            render_html(docs, titles=titles)
