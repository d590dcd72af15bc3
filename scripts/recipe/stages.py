"""The recipe. Each step makes whatever it lacks, and keeps what is finished."""

import json
import random
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import DocBin
from spacy.util import load_config, load_model_from_config
from thinc.api import Config
from tqdm import tqdm

from spacy_legalcore.annotations.events import EVENTS, LINKS
from spacy_legalcore.errors import FormatError
from spacy_legalcore.models.architectures import get_module
from spacy_legalcore.safe_write import safe_write
from spacy_legalcore.training.export import export_pipeline
from spacy_legalcore.training.vectors import StoredVectors

from . import labels
from .calibration import calibrate
from .contracts import SPLITS, TRAIN, docs_path, read_docs
from .encoding import store_vectors
from .passages import CONTRACTS, MIXTURE, WRITTEN
from .reading import Reading
from .stage import MODEL, run_stage, save_whole

# Each head's stage: the components that it trains, and the passages that they cannot do without.
HEADS: dict[str, tuple[tuple[str, ...], str | None]] = {
    "tagger": (("event_tagger",), None),
    "coref": (("event_coref",), None),
    "duties": (("event_duties",), labels.DUTIES),
    "key-clauses": (("key_clauses",), labels.KEY_CLAUSES),
    "facts": (("fact_tagger",), labels.FACTS),
    "causes": (("cause_tagger", "event_causes"), labels.CHAINS),
}
PIPELINE = (
    *("contract_sections", "event_encoder", "key_clauses", "fact_tagger", "contract_facts"),
    *("event_tagger", "event_coref", "event_duties", "event_causes"),
    "event_cleaner",
)
_UNTRAINED = ("contract_sections", "contract_facts", "event_cleaner")
_KINDS = (labels.LINKS, labels.DUTIES, labels.KEY_CLAUSES, labels.FACTS, labels.CHAINS, MIXTURE)
# T5 writes about a hundred words a second on a CPU.
_TAUGHT_PASSAGES = 12


@dataclass
class Recipe:
    """paths: Values for the configs' own [paths], such as `encoder`."""

    corpus: Path = Path("corpus")
    configs: Path = Path("configs")
    output: Path = Path("training")
    paths: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not (self.corpus / "train.spacy").exists():
            raise FormatError("There is no train.spacy. Run: weasel run corpus", self.corpus)

    def has_labels(self, head: str) -> bool:
        kind = HEADS[head][1]
        return kind is None or docs_path(self.corpus, kind, TRAIN).exists()

    def train(self, name: str) -> Path:
        """Run the config of that name, without the heads for which the corpus has no labels."""
        config = load_config(self.configs / f"{name}.cfg")
        made = {"frozen": self.output / "frozen", "stored": self.output / "vectors"}
        made |= {"taught": self.output / "taught.spacy", "teacher": self.output / "pipeline"}
        made["start"] = self.output / "encoder" / MODEL
        paths = {**made, "corpus": self.corpus, **self.paths}
        config["paths"] |= {key: str(paths[key]) for key in config["paths"].keys() & paths.keys()}
        lacking = {own for head in HEADS if not self.has_labels(head) for own in HEADS[head][0]}
        config["nlp"]["pipeline"] = [own for own in config["nlp"]["pipeline"] if own not in lacking]
        for component in lacking:
            config["components"].pop(component, None)
        return run_stage(config, self.output / name)

    def train_encoder(self) -> Path:
        self.train("encoder")
        return self.train("encoder-deep")

    @cached_property
    def frozen(self) -> Language:
        """The encoder in 8 bits, as users get it, so that the heads learn its very vectors."""
        if not (path := self.output / "frozen").exists():
            save_whole(export_pipeline(spacy.load(self.train_encoder())), path)
        return spacy.load(path)

    @cached_property
    def vectors(self) -> StoredVectors:
        folder = self.output / "vectors"
        if not (folder / "complete").exists():
            vocab = self.frozen.vocab
            own = [self.corpus / f"{split}.spacy" for split in SPLITS]
            own.append(docs_path(self.corpus, WRITTEN, TRAIN))
            whole, passages = (
                (doc for path in own + self._files(*kinds) for doc in read_docs(path, vocab))
                for kinds in ([CONTRACTS], _KINDS)
            )
            encoder: Any = self.frozen.get_pipe("event_encoder")
            store_vectors(get_module(encoder.model), whole, passages, folder)
            (folder / "complete").touch()
        return StoredVectors(folder)

    def _files(self, *kinds: str) -> list[Path]:
        return [docs_path(self.corpus, kind, split) for kind in kinds for split in SPLITS]

    def teach(self) -> None:
        """T5 tags passages from all over contracts, since the gold data has only openings."""
        if (path := self.output / "taught.spacy").exists():
            return
        teacher: Any = spacy.load(self.train("t5")).get_pipe("t5_tagger")
        docs = [*read_docs(docs_path(self.corpus, labels.LINKS, TRAIN))]
        docs = random.Random(0).sample(docs, min(_TAUGHT_PASSAGES, len(docs)))
        for doc in tqdm(docs, "T5 is tagging"):
            del doc.spans[EVENTS], doc.spans[LINKS]
            teacher.teach([doc])
        with safe_write(path) as file:
            file.write(DocBin(["SENT_START"], True, docs).to_bytes())

    def train_head(self, head: str) -> None:
        if not self.has_labels(head):
            tqdm.write(f"The corpus has no labels for {head}, so the pipeline goes without.")
            return
        self.vectors  # noqa: B018
        if head == "tagger":
            self.teach()
        self.train(head)

    def pipeline(self) -> Path:
        """Join and calibrate the heads. One whose stage has not run is as the encoder's left it."""
        path, vectors = self.output / "pipeline", self.vectors
        done = [head for head in HEADS if (self.output / head / MODEL).exists()]
        if not path.exists() or spacy.util.load_meta(path / "meta.json")["stages"] != done:
            nlp = _join(self.frozen, *(spacy.load(self.output / head / MODEL) for head in done))
            nlp.meta["stages"] = done
            self._finish(Reading(nlp, vectors), path)
        return path

    def fast_pipeline(self) -> Path:
        for head in HEADS:
            self.train_head(head)
        teacher = self.pipeline()
        if not (path := self.output / "fast-pipeline").exists():
            nlp = _join(spacy.load(teacher), spacy.load(self.train("fast")))
            self._finish(Reading(nlp), path)
        return path

    def _finish(self, read: Reading, path: Path) -> None:
        tqdm.write(json.dumps(calibrate(read, self.corpus)))
        nlp = export_pipeline(read.nlp)
        nlp.meta["stages"] = read.nlp.meta.get("stages")
        save_whole(nlp, path)


def _join(*pipelines: Language) -> Language:
    """Each trained component comes from the last pipeline that has it."""
    sources = {name: nlp for nlp in pipelines for name in nlp.pipe_names}
    settings = {"lang": "en", "tokenizer": pipelines[0].config["nlp"]["tokenizer"]}
    joined = load_model_from_config(Config({"nlp": settings}), auto_fill=True)
    for name in PIPELINE:
        if name in _UNTRAINED:
            joined.add_pipe(name)
        elif name in sources:
            joined.add_pipe(name, source=sources[name])
    return export_pipeline(joined)
