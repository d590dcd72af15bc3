"""A system to train: a file in configs/systems/, which lists what it changes in pipeline.cfg."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_config, load_model_from_config
from thinc.api import Config, fix_random_seed

from ..errors import FormatError
from ..models.architectures import get_module
from .recipe import Recipe


@dataclass(frozen=True)
class System:
    name: str
    config: Config

    @classmethod
    def read(cls, folder: Path, name: str, overrides: Mapping[str, Any] | None = None) -> "System":
        path = folder / f"{name}.cfg"
        if not path.is_file():
            known = ", ".join(sorted(other.stem for other in folder.glob("*.cfg")))
            raise FormatError(f"There is no system {name!r}. There are: {known}.", folder)
        own = load_config(path)
        base = own["system"].get("extends")
        parent = cls.read(folder, base).config if base else load_config(folder / "../pipeline.cfg")
        config = Config().from_str(parent.merge(own).to_str(), overrides=dict(overrides or {}))
        return cls(name, config)

    @property
    def description(self) -> str:
        return self.config["system"]["description"]

    @property
    def t5(self) -> str | None:
        """The checkpoint to start from, if this is a T5 teacher and not a pipeline."""
        return self.config["system"]["t5"]

    @property
    def teachers(self) -> list[str]:
        return self.config["system"]["teachers"]

    @property
    def recipe(self) -> Recipe:
        return Recipe(**self.config["recipe"])

    @property
    def adaptation(self) -> Recipe:
        return Recipe(**self.config["adaptation"])

    @property
    def encoder_name(self) -> str:
        return self.config["components"]["event_encoder"]["model"]["name"]

    def build(self, pretrained: Path | None = None) -> Language:
        """An untrained pipeline, whose encoder starts from `pretrained` if that is given."""
        fix_random_seed(self.recipe.seed)
        config = Config({key: self.config[key] for key in ("nlp", "components")})
        nlp = load_model_from_config(config, auto_fill=True)
        if pretrained is not None:
            get_module(nlp.get_pipe("event_encoder").model).name = str(pretrained)  # type: ignore[attr-defined]
        nlp.initialize()
        return nlp
