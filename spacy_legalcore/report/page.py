"""Docs to one HTML page that needs nothing else."""

import base64
import hashlib
import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from importlib import resources
from string import Template

from spacy.tokens import Doc

from ..errors import LegalCoreError
from .inert import escape_controls
from .page_data import contract_json, rules_json

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w-]+\.js)";\n', re.MULTILINE)
_EXPORT = re.compile("^export ", re.MULTILINE)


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
    contracts = [contract_json(doc, name) for doc, name in zip(docs, names, strict=True)]
    return assemble_page(contracts, names)


@dataclass(frozen=True)
class Review:
    """What a notebook shows as the review page."""

    page: str = field(repr=False)
    height: int

    def _repr_html_(self) -> str:
        # The frame keeps the page's style and script apart from the notebook's.
        return (
            f'<iframe title="Contract review" height="{self.height:d}" '
            'sandbox="allow-scripts allow-downloads allow-modals" '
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


def assemble_page(contracts: Sequence[str], titles: Sequence[str]) -> str:
    style, script = _read("page.css"), _join_modules("main.js")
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
        rules=rules_json(),
        data=f"[{','.join(contracts)}]",
    )
    # With the style and the script in ASCII too, the page is right in any encoding.
    return page.encode("ascii", "xmlcharrefreplace").decode("ascii")


def _join_modules(entry: str) -> str:
    """One script from the modules, in the order in which a browser would run them."""
    sources: dict[str, str] = {}
    entered = set()

    def enter(name: str) -> None:
        entered.add(name)
        source = _read(f"script/{name}")
        for imported in _IMPORT.findall(source):
            if imported not in entered:
                enter(imported)
        sources[name] = _EXPORT.sub("", _IMPORT.sub("", source))

    enter(entry)
    return "\n".join(sources.values())


def _read(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text(encoding="ascii")


def _digest(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
