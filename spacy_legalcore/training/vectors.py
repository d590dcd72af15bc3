"""A frozen encoder's vectors on disk, so that the heads can train for many passes."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy
import torch
from numpy.typing import NDArray
from spacy.tokens import Doc
from tqdm import tqdm

from ..errors import FormatError
from ..models.encoder import WindowEncoder
from ..models.words import Words
from ..safe_write import safe_write
from .contracts import CONTRACT, FIRST_TOKEN


def _name(doc: Doc) -> str:
    return f"{hashlib.sha256(doc.user_data.get(CONTRACT, doc.text).encode()).hexdigest()[:24]}.npy"


class StoredVectors:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._open: dict[str, Any] = {}

    def __getitem__(self, doc: Doc) -> NDArray:
        """One for each token, in half precision. A passage's are those of its whole contract."""
        name, first = _name(doc), doc.user_data.get(FIRST_TOKEN, 0)
        if name not in self._open:
            if not (self.folder / name).exists():
                raise FormatError("This has no vectors for a document of the corpus.", self.folder)
            self._open[name] = numpy.load(self.folder / name, mmap_mode="r")
        return numpy.asarray(self._open[name][first : first + len(doc)])


def store_vectors(
    encoder: WindowEncoder, whole: Iterable[Doc], passages: Iterable[Doc], folder: Path
) -> None:
    """Encode each whole document, but of a contract only the windows that a passage needs."""
    needed = defaultdict(list)
    for doc in passages:
        first = doc.user_data.get(FIRST_TOKEN, 0)
        needed[_name(doc)].append(slice(first, first + len(doc)))
    folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(torch.get_num_threads()) as pool, torch.no_grad():
        for doc in tqdm(whole, "Encoding", mininterval=2):
            if (name := _name(doc)) not in needed or (folder / name).exists():
                continue
            is_needed = numpy.zeros(len(doc), dtype=bool)
            for tokens in needed[name]:
                is_needed[tokens] = True
            words = Words(doc)
            windows = encoder.eval().cut(words)
            tokens_of = numpy.split(words.tokens, numpy.cumsum([len(w.first) for w in windows]))
            kept = [i for i in range(len(windows)) if is_needed[tokens_of[i]].any()]
            chosen = [windows[i] for i in kept]
            vectors = numpy.zeros((len(doc), encoder.width), dtype=numpy.float16)
            if chosen:
                rows = encoder.begin_fast(chosen, pool)() if encoder.is_fast else encoder(chosen)
                vectors[numpy.concatenate([tokens_of[i] for i in kept])] = rows.cpu().numpy()
            with safe_write(folder / name) as file:
                numpy.save(file, vectors)
