"""Docs to one HTML page that needs nothing else."""

import base64
import hashlib
import html
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from importlib import resources
from string import Template

from spacy.tokens import Doc

from ..annotations import SECTIONS, get_section_title
from ..errors import LegalCoreError
from ..records import EventRow, event_rows, quote
from ..span_table import read_rows
from .inert import escape_controls

_EVENT_FIELDS = (
    *("start", "end", "page", "cluster", "score", "antecedent_offset", "link_score"),
    *("modality", "party", "deadline", "clause_offset", "clause_cut"),
)


def render_html(docs: Doc | Iterable[Doc], *, titles: str | Iterable[str] | None = None) -> str:
    """Return the review page for one processed Doc or several.

    titles (Optional[Union[str, Iterable[str]]]): A name for each Doc.
    """
    docs = [docs] if isinstance(docs, Doc | str) else list(docs)
    if not docs or not all(isinstance(doc, Doc) for doc in docs):
        raise LegalCoreError("The review page needs one or more Docs, such as nlp(text) returns.")
    if titles is None:
        titles = "Contract" if len(docs) == 1 else (f"Contract {i + 1}" for i in range(len(docs)))
    names = [titles] if isinstance(titles, str) else [str(title) for title in titles]
    if len(names) != len(docs):
        raise LegalCoreError(f"Expected {len(docs)} titles, one for each Doc; got {len(names)}.")
    contracts = [
        contract_json(doc, name, event_rows(doc)) for doc, name in zip(docs, names, strict=True)
    ]
    return assemble_page(contracts, names)


@dataclass(frozen=True)
class Review:
    """What a notebook shows as the review page."""

    page: str = field(repr=False)
    height: int

    def _repr_html_(self) -> str:
        # The frame keeps the page's style and script apart from the notebook's.
        return (
            f'<iframe title="Contract review" sandbox="allow-scripts" height="{self.height:d}" '
            'style="width: 100%; box-sizing: border-box; border: 1px solid #8888" '
            f'srcdoc="{html.escape(self.page)}"></iframe>'
        )


def review(
    docs: Doc | Iterable[Doc], *, titles: str | Iterable[str] | None = None, height: int = 720
) -> Review:
    """Show the review page in a notebook, as the last expression of a cell.

    height (int): The height of its frame, in pixels.
    """
    return Review(render_html(docs, titles=titles), height)


def contract_json(doc: Doc, title: str, rows: Iterable[EventRow]) -> str:
    """What the page's script needs of one contract, safe to put inside a script element."""
    text = doc.text
    sections = []
    for row in sorted(read_rows(doc, SECTIONS), key=lambda row: (row.start_char, -row.end_char)):
        heading = get_section_title(row.to_span(doc))
        sections.append(
            {
                "label": doc.vocab.strings[row.label],
                "title": quote(text, heading),
                "start": row.start_char,
                "end": row.end_char,
                "title_start": None if heading is None else heading.start_char,
                "title_end": None if heading is None else heading.end_char,
            }
        )
    events = [
        {name: value for name, value in row.items() if name in _EVENT_FIELDS}
        | {"clause_end": row["clause_offset"] + len(row["clause"])}
        for row in rows
    ]
    contract = {"title": title, "text": text, "sections": sections, "events": events}
    return json.dumps(contract, separators=(",", ":")).replace("<", "\\u003c")


def assemble_page(contracts: Sequence[str], titles: Sequence[str]) -> str:
    style, script = _read("page.css"), _read("page.js")
    policy = (
        "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; "
        f"style-src '{_digest(style)}'; script-src '{_digest(script)}'"
    )
    title = titles[0] if len(titles) == 1 else f"{len(titles)} contracts"
    page = Template(_read("page.html")).substitute(
        policy=policy,
        title=html.escape(escape_controls(title)),
        style=style,
        script=script,
        data=f"[{','.join(contracts)}]",
    )
    # With the style and the script in ASCII too, the page is right in any encoding.
    return page.encode("ascii", "xmlcharrefreplace").decode("ascii")


def _read(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text(encoding="ascii")


def _digest(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
