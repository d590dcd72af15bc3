"""legalcore convert"""

from pathlib import Path
from typing import Annotated

import typer

from ..annotations.duties import TRIGGERS
from ..annotations.events import EVENTS, LINKS
from ..formats.ledger import Ledger
from ..formats.names import Format
from ..formats.reading import read_source
from ..formats.writing import WITH_DUTIES, write_target
from ..tokenizer import blank_pipeline
from .annotated import FromOption, RepairOption, add_sections, print_ledger


def convert(
    source: Annotated[Path, typer.Argument(help="A file or a folder.")],
    target: Annotated[Path, typer.Argument(help="A folder for inline and brat, or else a file.")],
    to: Annotated[Format, typer.Option("--to", help="The format to write.")],
    from_: FromOption = None,
    types: Annotated[
        list[str] | None,
        typer.Option("--type", help="Keep only this type of brat or maven annotation. Repeatable."),
    ] = None,
    drop_unsupported: Annotated[
        bool,
        typer.Option(
            "--drop-unsupported", help="Drop and count overlapping and discontinuous mentions."
        ),
    ] = False,
    repair: RepairOption = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace existing files.")] = False,
) -> None:
    """Convert annotations from one format to another.

    Mentions, links and duties move between inline, brat, CoNLL, MAVEN, JSONL and DocBin.
    """
    ledger = Ledger(drop_unsupported, types or ())
    docs = read_source(source, from_, blank_pipeline(), ledger, repair=repair)
    if to not in (Format.INLINE, Format.BRAT, Format.OFFSETS):
        docs = add_sections(docs)
    write_target(docs, target, to, ledger, overwrite=overwrite)
    print_ledger(ledger)
    keys = {"mentions": EVENTS, "links": LINKS}
    if to in WITH_DUTIES and any(TRIGGERS in doc.spans for doc in docs):
        keys["duties"] = TRIGGERS
    counts = (
        f"{name}: {sum(len(doc.spans.get(key, ())) for doc in docs):,}"
        for name, key in keys.items()
    )
    typer.echo(f"Wrote {target} (documents: {len(docs):,}, {', '.join(counts)})")
