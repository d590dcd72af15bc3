"""A frozen encoder's vectors on disk, so that the heads can train for many passes."""

import hashlib
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..errors import FormatError

# In `user_data`: the file name of a contract, and where a passage of it starts, in tokens.
CONTRACT, FIRST_TOKEN = "contract", "first_token"


def vectors_file(doc: Doc) -> str:
    return f"{hashlib.sha256(doc.user_data.get(CONTRACT, doc.text).encode()).hexdigest()[:24]}.npy"


class StoredVectors:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._open: dict[str, Any] = {}

    def __getitem__(self, doc: Doc) -> NDArray:
        """One for each token, in half precision. A passage's are those of its whole contract."""
        name, first = vectors_file(doc), doc.user_data.get(FIRST_TOKEN, 0)
        if name not in self._open:
            if not (self.folder / name).exists():
                raise FormatError("This has no vectors for a document of the corpus.", self.folder)
            self._open[name] = numpy.load(self.folder / name, mmap_mode="r")
        return numpy.asarray(self._open[name][first : first + len(doc)])
