"""A trained pipeline as users get it: in 8 bits, with event_duties, and free of training data."""

from importlib.metadata import version
from typing import cast

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.util import load_model_from_config
from thinc.api import Config

from ..errors import LegalCoreError

_TRAINED = ("event_encoder", "event_tagger", "event_coref")
_PIPELINE = ("contract_sections", "contract_facts", *_TRAINED, "event_duties", "event_cleaner")
_BATCH_PIECES = 4096


def export_pipeline(trained: Language) -> Language:
    if missing := [part for part in _TRAINED if part not in trained.component_names]:
        raise LegalCoreError(f"The pipeline has no {' or '.join(missing)} to export.")
    if foreign := [part for part in trained.component_names if part not in _PIPELINE]:
        raise LegalCoreError(
            f"Exporting would drop {', '.join(foreign)}. Set components.event_encoder.model.int8 "
            "to true and use spacy package instead."
        )
    settings = trained.config.interpolate()
    components = {part: settings["components"].get(part, {"factory": part}) for part in _PIPELINE}
    components["event_encoder"]["model"] |= {"int8": True, "max_batch_pieces": _BATCH_PIECES}
    config = {"nlp": {**settings["nlp"], "pipeline": list(_PIPELINE)}, "components": components}
    # A fresh vocab, because the old one lists the words of the training contracts.
    nlp = load_model_from_config(Config(config), auto_fill=True)
    for part, target in nlp.pipeline:
        if isinstance(target, TrainablePipe):
            source = cast(TrainablePipe, trained.get_pipe(part))
            target.model.from_bytes(source.model.to_bytes())
            target.cfg.update(source.cfg)
    nlp.meta |= {
        "description": "Events, event coreference and duties in contracts",
        "requirements": [f"en_legalcore>={version('en_legalcore')}"],
    }
    return nlp
