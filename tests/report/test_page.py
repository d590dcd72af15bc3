"""The review page, driven in headless Chromium."""

import shutil

import pytest
from spacy.tokens import Span

from spacy_legalcore.annotations import Link, set_events, set_links
from spacy_legalcore.duty_annotations import Deadline, Duty, set_duties
from spacy_legalcore.errors import LegalCoreError
from spacy_legalcore.report import render_html, review
from spacy_legalcore.tokenizer import blank_pipeline

BLANK = blank_pipeline()
BLANK.add_pipe("sentencizer")
MODALS = {"shall": "obligation", "may": "permission", "not": "prohibition"}
STEMS = {"pay": "pay", "payment": "pay", "ship": "ship", "shipment": "ship", "audit": "audit"}
SECTIONS = [
    "Fees: Buyer shall pay within 30 days. Late payment bears interest.",
    "Goods: Seller shall ship the goods after payment. Each shipment is insured.",
    "Records: BUYER may audit the books. Seller shall not pay a broker.",
]
MARKUP = "</script><img src=x onerror=\"document.title='run'\"><!--<script>&amp; $data </title>😀"


def annotate(sections):
    """Number the texts as sections, and annotate them from the word lists above."""
    texts = [f"{number} {text}\r\n\r\n" for number, text in enumerate(sections, 1)]
    doc = BLANK("".join(texts))
    doc.spans["sections"], doc.spans["section_titles"] = [], []
    start = 0
    for number, text in enumerate(texts, 1):
        section = doc.char_span(start, start + len(text), str(number), alignment_mode="expand")
        colon = next(token.i for token in section if token.text == ":")
        doc.spans["sections"].append(section)
        doc.spans["section_titles"].append(Span(doc, section.start + 1, colon, str(number)))
        start += len(text)
    mentions = [doc[token.i : token.i + 1] for token in doc if token.text in STEMS]
    set_events(doc, mentions, [0.9] * len(mentions))
    links, latest, duties = [], {}, []
    for i, mention in enumerate(mentions):
        modality = MODALS.get(doc[mention.start - 1].text)
        if modality != "prohibition":
            if STEMS[mention.text] in latest:
                links.append(Link(latest[STEMS[mention.text]], i, 0.75))
            latest[STEMS[mention.text]] = i
        if modality:
            party = mention.start - (3 if modality == "prohibition" else 2)
            limit = doc[mention.end : mention.end + 3]
            deadline = Deadline(limit) if limit[0].text == "within" else None
            duties.append(Duty(mention, modality, doc[party : party + 1], deadline))
    set_links(doc, mentions, links)
    set_duties(doc, duties)
    return doc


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
        yield chromium.new_context(viewport={"width": 1400, "height": 800}, offline=True)
        chromium.close()


@pytest.fixture
def show(browser, tmp_path):
    """Open a page from a file. The test fails if it makes a request or logs an error."""
    page = browser.new_page()
    page.set_default_timeout(120_000)
    file = tmp_path / "review.html"
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))

    def open_page(html):
        file.write_text(html, encoding="ascii")
        page.goto(file.as_uri())
        return page

    yield open_page
    page.close()
    assert (set(requests), errors) == ({file.as_uri()}, [])


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def focused(page):
    return page.evaluate("document.activeElement.textContent")


def test_the_page_shows_the_text_its_outline_and_its_clusters(show):
    page = show(render_html(annotate(SECTIONS), titles="Supply"))
    assert page.title() == "Supply"
    assert texts(page, "#counts") == ["7 events · 4 duties · 2 clusters"]
    assert texts(page, "#contract p") == [f"{n} {text}" for n, text in enumerate(SECTIONS, 1)]
    assert texts(page, "#outline .name") == ["1 Fees", "2 Goods", "3 Records"]
    pay, payment, ship, _, shipment, audit, _ = page.locator("#contract mark").evaluate_all(
        "marks => marks.map(mark => getComputedStyle(mark).backgroundColor)"
    )
    assert (pay, ship) == (payment, shipment)
    assert len({pay, ship, audit}) == 3


def test_a_click_shows_the_other_clauses_with_their_scores(show):
    page = show(render_html(annotate(SECTIONS)))
    page.locator("#contract mark").first.click()
    assert texts(page, "#detail .fact") == ["obligation", "Party Buyer", "Deadline within 30 days"]
    assert texts(page, "#detail .place .note") == ["event 0.90", *["event 0.90 · link 0.75"] * 2]
    assert texts(page, "#detail .words")[1] == "Late payment bears interest."
    page.locator("#detail .clause").last.click()
    assert texts(page, "#outline [aria-current] .name") == ["2 Goods"]
    assert texts(page, "#contract .peer") == ["pay", "payment", "payment"]


def test_the_register_filters(show):
    page = show(render_html(annotate(SECTIONS)))
    assert texts(page, "#register mark") == ["pay", "ship", "audit", "pay"]
    assert texts(page, "#register .deadline") == ["within 30 days"]
    page.select_option("#party", label="Buyer")
    assert texts(page, "#register mark") == ["pay", "audit"]
    page.select_option("#modality", "permission")
    assert texts(page, "#register td") == ["3", "BUYER", "permission", "audit the books."]
    page.select_option("#party", label="No party found")
    page.select_option("#modality", label="All events")
    assert texts(page, "#register mark") == ["payment", "payment", "shipment"]
    page.fill("#search", "IS  insured")
    assert texts(page, "#register td:last-child") == ["Each shipment is insured."]
    page.check("#timed")
    assert texts(page, "#register-count") == ["0 of 7 events"]


def test_the_party_filter_keeps_joint_duties_and_groups_mutual_ones(show):
    names = ["Buyer", "Seller and the Buyer", "Either party", "the Parties", "Seller"]
    doc = annotate([f"Fee: {name} shall pay." for name in names])
    pairs = zip(doc.spans["events"], doc.spans["section_titles"], strict=True)
    set_duties(doc, [Duty(m, "obligation", doc[title.end + 1 : m.start - 1]) for m, title in pairs])
    page = show(render_html(doc))
    for label, sections in [("Buyer", "12"), ("Seller", "25"), ("Each or either party", "34")]:
        page.select_option("#party", label=label)
        assert texts(page, "#register td:first-child") == list(sections)


def test_everything_works_by_keyboard(show):
    page = show(render_html(annotate(SECTIONS)))

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("Tab", "End", "ArrowUp", "Enter")
    assert texts(page, "#outline [aria-current] .name") == ["2 Goods"]
    press("Tab", "Tab")
    assert focused(page) == "payment (1 Fees) to payment (2 Goods)"
    press("Enter")
    assert texts(page, "#detail h2") == ["payment mention 3 of 3"]
    press("Tab", "ArrowRight", " ")
    assert texts(page, "#detail h2") == ["shipment mention 2 of 2"]
    press("n")
    assert focused(page) == "ship"
    press("k", "k", "j", "p")
    assert texts(page, "#detail h2") == ["pay mention 1 of 3"]
    press("/", "k", "Tab", "End", "Enter")
    assert page.input_value("#search") == "k"
    assert texts(page, "#detail h2") == ["pay mentioned once"]
    press("Tab")
    assert focused(page).startswith("3 Records")
    press("Escape")
    assert page.locator("[aria-current]").count() == 0


def test_the_next_event_is_taken_from_where_the_reader_has_scrolled(show):
    page = show(render_html(annotate(SECTIONS * 30)))
    page.keyboard.press("j")
    page.locator("#outline button").nth(49).click()
    page.keyboard.press("j")
    assert texts(page, "#detail [aria-current] .place > :first-child") == ["50 Goods"]
    assert focused(page) == "ship"


def test_the_outline_gives_the_opening_words_of_a_section_without_a_title(show):
    doc = annotate(SECTIONS)
    doc.spans["section_titles"] = list(doc.spans["section_titles"])[:2]
    assert texts(show(render_html(doc)), "#outline .name")[1:] == ["2 Goods", f"3 {SECTIONS[2]}"]


def test_markup_is_text_wherever_it_stands(show):
    doc = annotate([f"{MARKUP}: {MARKUP} Buyer shall pay {MARKUP}", "Late: A payment is due."])
    markup = doc.spans["section_titles"][0]
    set_duties(doc, [Duty(doc.spans["events"][0], "obligation", markup, Deadline(markup))])
    page = show(render_html(doc, titles=MARKUP))
    page.keyboard.press("j")
    assert page.title() == MARKUP
    assert texts(page, "#contract mark") == ["pay", "payment"]
    for selector in ("h1", "#contract", "#outline", "#map", "#party", "#register", "#detail"):
        assert MARKUP in page.text_content(selector)
    assert page.locator("img").count() == 0


def test_several_contracts_share_a_page(show):
    empty = BLANK("")
    set_events(empty, [])
    page = show(render_html(iter([annotate(SECTIONS), empty]), titles=["a.txt", "b.txt"]))
    page.keyboard.press("j")
    page.select_option("#picker", label="b.txt")
    page.keyboard.press("n")
    assert texts(page, "#counts") == ["0 events · 0 duties · 0 clusters"]
    assert page.locator("mark").count() == 0


def test_a_sentence_of_50000_words_is_drawn_in_bounded_pieces(show):
    words = "Buyer shall pay " + "to the other side " * 5
    doc = annotate([f"All: {words * 2200}", "End: The last payment."])
    html = render_html(doc)
    assert len(html) < 4 * len(doc.text)
    page = show(html)
    paragraphs = texts(page, "#contract p")
    assert " ".join(paragraphs).split() == doc.text.split()
    assert max(map(len, paragraphs)) < 5000
    assert page.locator("#register tr").count() == 100
    page.locator("#outline button").last.click()
    assert page.locator("#contract mark").last.bounding_box()["y"] < 800
    page.locator("#contract mark").last.click()
    assert texts(page, "#detail .more") == ["2,185 earlier mentions"]
    page.locator("#register tr").last.focus()
    page.wait_for_selector("#register tr:nth-child(200)")


def test_a_long_register_follows_the_selection_and_prints_whole(show):
    page = show(render_html(annotate(SECTIONS[:1] * 400)))
    page.locator("#contract mark.duty").nth(349).click()
    assert texts(page, "#register [aria-current] td:first-child") == ["350"]
    assert texts(page, "#earlier") == ["Show earlier (299 above)"]
    page.click("#earlier")
    assert focused(page).startswith("299Buyer")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert texts(page, "#register td:first-child") == [str(n) for n in range(1, 401)]


def test_the_notebook_view_is_the_same_page_in_a_sandbox(show):
    view = review(annotate([*SECTIONS, f"Odd: {MARKUP}"]), height=500)
    page = show(f"<!DOCTYPE html><p>A notebook</p>{view._repr_html_()}")
    frame = page.frame_locator("iframe[sandbox='allow-scripts'][height='500']")
    frame.locator("#contract mark").first.click()
    assert frame.locator("#detail .clause").count() == 3
    assert MARKUP in frame.locator("#contract").text_content()


@pytest.mark.parametrize(
    ("docs", "titles", "message"),
    [
        ("Buyer shall pay.", None, "one or more Docs"),
        ([], None, "one or more Docs"),
        ([BLANK("Buyer shall pay.")], None, "event_tagger"),
        ([BLANK("A"), BLANK("B")], ["a"], "Expected 2 titles"),
    ],
)
def test_unusable_arguments_are_explained(docs, titles, message):
    with pytest.raises(LegalCoreError, match=message):
        render_html(docs, titles=titles)
