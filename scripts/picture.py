"""Take the picture of the review page that the docs show."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from spacy_legalcore.batch.settings import DEFAULT_MODEL
from spacy_legalcore.errors import LegalCoreError


def picture(
    contract: Annotated[Path, typer.Argument()] = Path("samples/supply-agreement.txt"),
    output: Annotated[Path, typer.Option("--output", "-o")] = Path("docs/review-page.png"),
    on: Annotated[str, typer.Option(help="The day of the termination.")] = "2028-05-03",
    model: str = DEFAULT_MODEL,
) -> None:
    """Picture the review page, showing what a termination sets off. Needs Chromium."""
    import spacy
    from playwright.sync_api import sync_playwright

    from spacy_legalcore.readers import read_contract
    from spacy_legalcore.report import render_html

    if (program := shutil.which("chromium")) is None:
        raise LegalCoreError("chromium is not on PATH")
    nlp = spacy.load(model)
    html = render_html(nlp(read_contract(contract).to_doc(nlp)), titles=contract.as_posix())
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program)
        page = browser.new_page(viewport={"width": 1440, "height": 1000}, offline=True)
        page.set_content(html)
        if page.is_visible("#show-chain"):
            page.click("#show-chain")
            page.fill("#on", on)
            page.locator("#links .reading").last.click()
        else:
            typer.echo("The pipeline found no causes, so the picture shows the register.", err=True)
            page.locator("#register .reading").first.click()
        page.screenshot(path=output)
