"""The account of all that reading or writing a format leaves behind."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import FormatError
from .standoff import Mention


@dataclass
class Ledger:
    """Counts what is left out. A mention is refused instead, unless `drop_unsupported` is set.

    types: The types of annotation that are events. If it is empty, all are.
    """

    drop_unsupported: bool = False
    types: Collection[str] = ()
    counts: Counter[str] = field(default_factory=Counter)

    def count(self, what: str, number: int = 1) -> None:
        if number:
            self.counts[what] += number

    def accepts(self, label: str) -> bool:
        if self.types and label not in self.types:
            self.count(f"annotations of type {label!r} left out")
            return False
        return True

    def lines(self) -> list[str]:
        return [f"{what}: {number:,}" for what, number in self.counts.items()]

    def unsupported(self, kind: str, detail: str, path: Path | None, line: int | None) -> None:
        if not self.drop_unsupported:
            raise FormatError(
                f"{detail}, and {kind} mentions are not supported. Correct it, or leave such "
                "mentions out with `legalcore convert --drop-unsupported`.",
                path,
                line,
            )
        self.count(f"{kind} mentions dropped")

    def separate(self, mentions: list[Mention], text: str, path: Path) -> list[Mention]:
        """The mentions in text order, with no overlap. Of nested ones, the inner one stays."""
        kept: list[Mention] = []
        for mention in sorted(mentions, key=lambda m: (m.end, -m.start)):
            if not kept or mention.start >= kept[-1].end:
                kept.append(mention)
                continue
            first, second = (text[m.start : m.end][:60] for m in (mention, kept[-1]))
            self.unsupported("overlapping", f"{first!r} overlaps {second!r}", path, mention.line)
        return kept
