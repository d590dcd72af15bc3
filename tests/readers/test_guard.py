import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from reportlab.pdfgen.canvas import Canvas

from spacy_legalcore.errors import FormatError
from spacy_legalcore.readers import guard, limits, read_contract

CLAUSE = "Buyer shall pay the price."


@pytest.fixture
def plain(tmp_path):
    (tmp_path / "plain.html").write_text(f"<p>{CLAUSE}</p>")
    return tmp_path / "plain.html"


@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_READING_SECONDS", "0 seconds"), ("MAX_READING_BYTES", "0 MB")]
)
def test_a_file_past_a_limit_is_named_and_the_next_is_read(plain, monkeypatch, limit, message):
    heavy = plain.with_name("heavy.html")
    heavy.write_text(f"<p>{CLAUSE}</p>" * 200_000)
    with monkeypatch.context() as patch:
        patch.setattr(limits, limit, 0)
        with pytest.raises(FormatError, match=f"heavy.html: too complex: .* over {message}"):
            read_contract(heavy)
    assert read_contract(plain).text == CLAUSE


def test_a_crash_costs_one_file(plain, monkeypatch):
    heavy = plain.with_name("heavy.html")
    heavy.write_text(f"<p>{CLAUSE}</p>" * 200_000)
    with monkeypatch.context() as patch:
        patch.setattr(guard._Reader, "_check", lambda reader, *_: reader.process.kill())
        with pytest.raises(FormatError, match="heavy.html: .* the process that read it died"):
            read_contract(heavy)
    assert read_contract(plain).text == CLAUSE


def test_each_page_of_a_pdf_earns_time(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    for page in range(3):
        canvas.drawString(72, 500, f"{CLAUSE} Lot {page}.")
        canvas.showPage()
    canvas.save()
    assert len(read_contract(tmp_path / "a.pdf").page_starts) == 3
    assert guard._idle[os.getpid()][-1]._pages == 3


def test_threads_get_their_own_files(tmp_path):
    paths = [tmp_path / f"{number}.md" for number in range(8)]
    for path in paths:
        path.write_text(f"Lot {path.stem}")
    with ThreadPoolExecutor(2) as pool:
        texts = [contract.text for contract in pool.map(read_contract, paths)]
    assert texts == [f"Lot {number}" for number in range(8)]


def test_the_readers_start_without_spacy():
    start = guard._START.rpartition("guard.serve")[0]
    check = "from spacy_legalcore.readers import html, pdf, word; assert 'spacy' not in sys.modules"
    request = json.dumps([sys.path, 0])
    subprocess.run([sys.executable, "-c", start + check], input=request, text=True, check=True)
