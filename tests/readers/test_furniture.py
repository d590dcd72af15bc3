import pytest

from spacy_legalcore.readers.furniture import find_furniture

BODY = ["Buyer shall pay.", "Seller shall ship.", "Agent may audit.", "Lender may sue."]


def dropped(pages):
    return [pages[p][i] for p, i in sorted(find_furniture(pages))]


@pytest.mark.parametrize(
    "footer", ["{}", "- {} -", "Page {} of 9", "{}/9", "A-{}", "Supply Terms | {} | v2", "Draft"]
)
@pytest.mark.parametrize("first", [1, 6])
def test_footers_go(footer, first):
    footers = [footer.format(first + n) for n in range(4)]
    assert dropped(list(zip(BODY, footers, strict=True))) == footers


def test_stacked_footers_go_and_the_title_stays_once():
    pages = [["Supply Terms", line, str(n), "Private"] for n, line in enumerate(BODY, 1)]
    furniture = find_furniture(pages)
    kept = [
        s for p, page in enumerate(pages) for i, s in enumerate(page) if (p, i) not in furniture
    ]
    assert kept == ["Supply Terms", *BODY]


@pytest.mark.parametrize("edge", ["Exhibit {}", "ARTICLE {}", "{}. Reserved.", "{}00", "Title:"])
def test_headings_amounts_and_signature_lines_stay(edge):
    assert dropped([[edge.format(n), line] for n, line in enumerate(BODY, 1)]) == []


def test_a_header_that_counts_the_pages_goes():
    headers = [f"Supply Terms | {n} | v2" for n in range(1, 5)]
    assert dropped(list(zip(headers, BODY, strict=True))) == headers
    assert dropped([BODY[:1], ["Terms - Page 2 of 2", BODY[1]]]) == ["Terms - Page 2 of 2"]


def test_a_nil_in_a_table_is_no_page_number():
    assert dropped([["Fee", "-0-", "-2-", "Tax"]]) == ["-2-"]


@pytest.mark.parametrize(("end", "copies"), [("It is agreed.", 2), ("The Buyer shall pay", 3)])
def test_the_first_copy_of_a_header_stays_between_sentences(end, copies):
    assert dropped([[end], *(["Exhibit A", line] for line in BODY[:3])]) == ["Exhibit A"] * copies


def test_a_footer_of_one_exhibit_goes():
    pages = [[f"{line} {word}"] for word in ("Now.", "Later.") for line in BODY]
    for page in pages[5:]:
        page.append("Price List")
    assert dropped(pages) == ["Price List"] * 3
