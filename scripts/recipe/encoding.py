"""Storing a frozen encoder's vectors, which the corpus reader then gives to the heads."""

from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy
import torch
from spacy.tokens import Doc
from tqdm import tqdm

from spacy_legalcore.models.encoder import WindowEncoder
from spacy_legalcore.models.words import Words
from spacy_legalcore.safe_write import safe_write
from spacy_legalcore.training.vectors import FIRST_TOKEN, vectors_file


def store_vectors(
    encoder: WindowEncoder, whole: Iterable[Doc], passages: Iterable[Doc], folder: Path
) -> None:
    """Encode each whole document, but of a contract only the windows that a passage needs."""
    needed = defaultdict(list)
    for doc in passages:
        first = doc.user_data.get(FIRST_TOKEN, 0)
        needed[vectors_file(doc)].append(slice(first, first + len(doc)))
    folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(torch.get_num_threads()) as pool, torch.no_grad():
        for doc in tqdm(whole, "Encoding", mininterval=2):
            if (name := vectors_file(doc)) not in needed or (folder / name).exists():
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
