"""The readers against the pages that Chromium and LibreOffice draw."""

import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

from spacy_legalcore.readers.html import read_html
from spacy_legalcore.readers.pdf import read_pdf
from spacy_legalcore.readers.word import read_word
from tests.readers.test_pdf_tables import PAYMENTS, TERMS


def table(rows, attributes):
    cells = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)
    return f"<p>It reads as follows:<table width=480 cellpadding=6 {attributes}>{cells}</table>"


TABLES = (
    table(PAYMENTS, "border=1 style='border-collapse:collapse'")
    + table(PAYMENTS, "")
    + table(TERMS, "border=1")
    + "<p>That is all."
)
PAGE = """<!doctype html><meta charset=utf-8><style>
@counter-style own { system: extends lower-roman; prefix: "("; suffix: ") " }
@media not print { .a { display: none } }
@media (min-width: 300px) and (hover: hover) { .b { opacity: 0 } }
@media speech, (prefers-color-scheme: dark), (width < 300px) { .c { display: none } }
@supports not (display: grid) { .c { display: none } }
.d { & b { text-decoration: line-through } }
</style>
<p>One <strike>no</p><p>no</strike> two.</p><del><p>no</p></del>
<p class=a>no<p class=b>no<p class=c>Three.<p class=d>Four <b>no</b> five.</p>
<div style="visibility:hidden">no<p style="visibility:visible">Six.</div>
<div style="font-size:0">no<p style="font-size:12pt">Seven.</div>
<p style="color:#fff">no<p style="color:#fff;background:navy">Eight.
<p style="height:0;overflow:hidden">no<p style="position:absolute;left:-9999px">no</p>
<noscript>no</noscript><dialog>no</dialog><p hidden style="display:block">Nine.
<ol style="list-style:own"><li>Ten.<li>Eleven.</ol><ol type=A start=28><li>Twelve.</ol>
<table><tr><td>Fourteen.</td></tr><p>Thirteen.</table>
"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_chromium():
    with sync_playwright() as driver:
        offline = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"]
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=offline)
        page = browser.new_page()
        page.emulate_media(media="screen")
        printed = []
        for markup in (PAGE, TABLES):
            page.set_content(markup)
            printed.append(read_pdf(page.pdf(print_background=True)).text)
    text = read_html(PAGE.encode(), None).text
    assert text.split() == printed[0].split()
    assert "no" not in text.split()
    assert read_html(TABLES.encode(), None).text == printed[1]


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice(tmp_path):
    markup = f"<meta charset=utf-8><ol><li>Pay in <s>ten</s> five days.<li>Keep it.</ol>{TABLES}"
    (tmp_path / "a.html").write_text(markup, encoding="utf-8")
    office = ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--convert-to"]
    for step in (["docx:MS Word 2007 XML", "a.html"], ["pdf", "a.docx"]):
        subprocess.run([*office, *step], cwd=tmp_path, check=True)
    text = read_word((tmp_path / "a.docx").read_bytes()).text
    assert text == read_html(markup.encode(), None).text
    assert text == read_pdf((tmp_path / "a.pdf").read_bytes()).text
