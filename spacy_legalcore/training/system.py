"""A system to train: a file in configs/systems/, which lists what it changes in pipeline.cfg."""

from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from spacy.util import load_config, load_model_from_config
from thinc.api import Config, fix_random_seed

from ..errors import FormatError
from .recipe import Recipe


@dataclass(frozen=True)
class System:
    name: str
    config: Config

    @classmethod
    def read(cls, folder: Path, name: str) -> "System":
        path = folder / f"{name}.cfg"
        if not path.is_file():
            known = ", ".join(sorted(other.stem for other in folder.glob("*.cfg")))
            raise FormatError(f"There is no system {name!r}. There are: {known}.", folder)
        own = load_config(path)
        base = own["system"].get("extends")
        parent = cls.read(folder, base).config if base else load_config(folder / "../pipeline.cfg")
        return cls(name, parent.merge(own))

    @property
    def description(self) -> str:
        return self.config["system"]["description"]

    @property
    def t5(self) -> str | None:
        """The checkpoint to start from, if this is a T5 teacher and not a pipeline."""
        return self.config["system"]["t5"]

    @property
    def development(self) -> bool:
        return self.config["system"]["development"]

    @property
    def teachers(self) -> list[str]:
        return self.config["system"]["teachers"]

    @property
    def max_excerpts(self) -> int | None:
        return self.config["system"]["max_excerpts"]

    @property
    def start_from(self) -> str | None:
        return self.config["system"]["start_from"]

    @property
    def mentions_from(self) -> str | None:
        return self.config["system"]["mentions_from"]

    @property
    def max_labelled(self) -> int | None:
        return self.config["system"]["max_labelled"]

    @property
    def weights(self) -> list[float] | None:
        return self.config["system"]["weights"]

    @property
    def quantize(self) -> bool:
        return self.config["system"]["quantize"]

    @property
    def recipe(self) -> Recipe:
        return Recipe(**self.config["recipe"])

    def for_development(self) -> "System":
        """The same, with the development fold kept out of its training."""
        if self.development:
            return self
        config = self.config.merge({"system": {"development": True}})
        return System(f"{self.name}-development", config)

    def build(self) -> Language:
        """An untrained pipeline."""
        fix_random_seed(self.recipe.seed)
        config = Config({key: self.config[key] for key in ("nlp", "components")})
        nlp = load_model_from_config(config, auto_fill=True)
        nlp.initialize()
        return nlp
