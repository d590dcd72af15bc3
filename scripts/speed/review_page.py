"""How fast a review page opens and answers. Run this module with the page's file.

It needs Playwright, and Chromium on the PATH.
"""

import shutil
from pathlib import Path
from statistics import median

import typer

_LOADS = 5
_REPEATS = 20
# The time on the page's own clock, which starts with the navigation, once a frame has been drawn.
_DRAWN = (
    "new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
)
_ACTIONS = {
    "select a duty": "rows[Math.floor((rows.length * turn) / turns)].click()",
    "filter": "document.querySelector('.chip.obligation').click()",
    "dismiss or restore": "document.querySelector('#detail-actions button:last-child').click()",
}


def measure_page(file: Path) -> dict[str, float]:
    """Median seconds to the next frame."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        loads = []
        for _ in range(_LOADS):
            page = browser.new_page(viewport={"width": 1400, "height": 900}, offline=True)
            page.goto(file.resolve().as_uri())
            loads.append(page.evaluate(_DRAWN))
        milliseconds = {"open": median(loads)}
        for name, action in _ACTIONS.items():
            timed = f"""async ([turn, turns]) => {{
                const rows = document.querySelectorAll('#register li'), start = performance.now();
                {action};
                return await {_DRAWN} - start;
            }}"""
            milliseconds[name] = median(
                page.evaluate(timed, [i, _REPEATS]) for i in range(_REPEATS)
            )
    return {name: value / 1000 for name, value in milliseconds.items()}


def main(file: Path = typer.Argument(exists=True, help="A page with at least one duty.")) -> None:
    for name, seconds in measure_page(file).items():
        typer.echo(f"{name}: {seconds:.2f} s")


if __name__ == "__main__":
    typer.run(main)
