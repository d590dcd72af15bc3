"""A trained pipeline as users get it: in 8 bits, and free of its training data."""

from importlib.metadata import version

from spacy.language import Language
from spacy.util import load_model_from_config
from thinc.api import Config

from ..errors import LegalCoreError

ENCODER = "event_encoder"
_BATCH_PIECES = 4096


def export_pipeline(trained: Language) -> Language:
    """A copy with every component, and without the training settings, whose paths are private."""
    if ENCODER not in trained.component_names:
        raise LegalCoreError(f"The pipeline has no {ENCODER} to export.")
    settings = trained.config.interpolate()
    settings["components"][ENCODER]["model"] |= {"int8": True, "max_batch_pieces": _BATCH_PIECES}
    config = Config({section: settings[section] for section in ("nlp", "components")})
    # A fresh vocab, because the old one lists the words of the training contracts.
    nlp = load_model_from_config(config, auto_fill=True)
    nlp.from_bytes(trained.to_bytes(exclude=["vocab", "meta.json"]))
    for _, component in nlp.components:
        # Heads that 0.2.0 saved hold fingerprints of their documents.
        getattr(component, "cfg", {}).pop("trained_on", None)
    nlp.meta |= {
        "description": "Events, event coreference and duties in contracts",
        "requirements": [f"en_legalcore>={version('en_legalcore')}"],
    }
    return nlp
