"""A system to train: a file in configs/systems/, which lists what it changes in pipeline.cfg."""

import logging
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from spacy.language import Language
from spacy.util import load_config, load_model_from_config
from thinc.api import Config, fix_random_seed

from ..errors import FormatError
from .recipe import Recipe

logger = logging.getLogger("spacy")

# The systems of version 0.1.0 that are gone, and what runs in their place.
_SUCCESSORS = {
    "student": ("student-first", "taught", "taught-no-*"),
    "undistilled": ("brief", "brief-*", "minilm-l4"),
    "teacher": ("roberta-*", "modernbert-large"),
    "t5-small": ("t5-base", "t5-large"),
    "paper-coref": ("paper-coref-cpu", "paper-coref-encoder"),
}


@dataclass(frozen=True)
class System:
    name: str
    config: Config

    @classmethod
    def read(cls, folder: Path, name: str) -> "System":
        path = folder / f"{name}.cfg"
        if path.is_file():
            own = load_config(path)
            if base := own.get("system", {}).get("extends"):
                return cls(name, cls.read(folder, base).config.merge(own))
            return cls(name, load_config(folder / "../pipeline.cfg").merge(own))
        for successor, patterns in _SUCCESSORS.items():
            if any(fnmatch(name, pattern) for pattern in patterns):
                logger.warning("The system %s is gone. Its successor %s runs.", name, successor)
                return cls.read(folder, successor)
        known = ", ".join(sorted(other.stem for other in folder.glob("*.cfg")))
        raise FormatError(f"There is no system {name!r}. There are: {known}.", folder)

    @property
    def description(self) -> str:
        return self.config["system"]["description"]

    @property
    def t5(self) -> str | None:
        """The checkpoint to start from, if this is a T5 teacher and not a pipeline."""
        return self.config["system"]["t5"]

    @property
    def start(self) -> str | None:
        return self.config["system"]["start"]

    @property
    def start_fold(self) -> int:
        return self.config["system"]["start_fold"]

    @property
    def teachers(self) -> list[str]:
        return self.config["system"]["teachers"]

    @property
    def weights(self) -> list[float]:
        weights = self.config["system"]["weights"] or [1.0] * len(self.teachers)
        if len(weights) != len(self.teachers) or min(weights) <= 0:
            raise FormatError(f"{self.name} needs one positive weight for each teacher.")
        return weights

    @property
    def pruning(self) -> float:
        return self.config["system"]["pruning"]

    @property
    def quantize(self) -> bool:
        return self.config["system"]["quantize"]

    @property
    def recipe(self) -> Recipe:
        return Recipe(**self.config["recipe"])

    @property
    def top_up(self) -> Recipe:
        return Recipe(**{**self.config["recipe"], **self.config["top_up"]})

    def build(self) -> Language:
        """An untrained pipeline."""
        fix_random_seed(self.recipe.seed)
        components = {
            name: self.config["components"][name] for name in self.config["nlp"]["pipeline"]
        }
        config = Config({"nlp": self.config["nlp"], "components": components})
        nlp = load_model_from_config(config, auto_fill=True)
        nlp.initialize()
        return nlp
