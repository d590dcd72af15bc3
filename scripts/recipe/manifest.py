"""What a corpus consists of, and where it comes from: the contents of assets/legalcore.json."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

from spacy_legalcore.errors import FormatError


@dataclass(frozen=True)
class Manifest:
    """Document N is the file N.txt. A document without a checksum is never read.

    verbs_only: The documents that follow the verbs-only convention.
    groups: Documents from one contract or template, which share a fold.
    studied: Documents that the labellers of links were shown, and that are never scored.
    """

    repository: str
    commit: str
    folder: str
    verbs_only: list[int]
    groups: list[list[int]]
    sha256: dict[str, str]
    studied: list[int] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> "Manifest":
        try:
            return cls(**json.loads(path.read_bytes()))
        except (TypeError, ValueError) as error:
            raise FormatError(f"This is not a corpus manifest: {error}", path) from error

    @property
    def ids(self) -> list[int]:
        return sorted(map(int, self.sha256))

    def group_of(self, number: int) -> int:
        """The lowest id in the document's group."""
        return next((min(group) for group in self.groups if number in group), number)

    def check(self, folder: Path) -> str | None:
        """Say which of the documents the folder lacks or holds changed, if any."""
        faults: dict[str, list[str]] = {}
        for number in self.ids:
            path = folder / f"{number}.txt"
            if not path.is_file():
                faults.setdefault("missing", []).append(path.name)
            elif checksum(path.read_bytes()) != self.sha256[str(number)]:
                faults.setdefault("wrong checksum", []).append(path.name)
        return "; ".join(f"{fault}: {some_of(names)}" for fault, names in faults.items()) or None


def checksum(data: bytes) -> str:
    # Git on Windows turns line ends into CRLF, and editors add a byte-order mark.
    return hashlib.sha256(data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")).hexdigest()


def some_of(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
