"""The trained pipeline: `spacy.load("en_legalcore")`."""

from pathlib import Path
from typing import Any

from spacy_legalcore.startup import without_collection

with without_collection():
    from spacy.language import Language
    from spacy.util import get_model_meta, load_model_from_path

_FOLDER = Path(__file__).parent

__version__ = get_model_meta(_FOLDER)["version"]


@without_collection()
def load(*, fast: bool = False, **overrides: Any) -> Language:
    """fast (bool): Load the small student, which gives the same annotations with more errors."""
    return load_model_from_path(_FOLDER / ("fast" if fast else "pipeline"), **overrides)
