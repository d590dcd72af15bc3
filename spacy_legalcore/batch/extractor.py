"""One process's model, and the way from a contract to its record."""

import warnings
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.duties import NO_DUTY_HEAD, TRIGGERS
from ..annotations.events import EVENTS
from ..annotations.stored_causes import CAUSES
from ..consequences import narrow_record
from ..errors import FormatError, LegalCoreError
from ..language import NOT_ENGLISH
from ..readers import Contract, read_contract
from ..records import Record, to_record
from ..startup import without_collection
from .settings import Settings

PROCESS_DIED = "its process died, perhaps for lack of memory"
# A vocab keeps every word that it has seen. Loading the model afresh is what frees them.
_NEW_STRINGS_LIMIT = 500_000


class SetupError(LegalCoreError):
    """A fault in the model or the settings, which would fail every contract alike."""


@dataclass(frozen=True)
class Failure:
    """One contract that gave no record. The message names it."""

    message: str


class Extractor:
    """Loads its model on first use, so that an unreadable file is reported at once."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._nlp: Language | None = None
        self._string_limit = 0

    @property
    def nlp(self) -> Language:
        if self._nlp is None or len(self._nlp.vocab.strings) > self._string_limit:
            self._nlp = None
            self._nlp = _load(self.settings)
            self._string_limit = len(self._nlp.vocab.strings) + _NEW_STRINGS_LIMIT
        return self._nlp

    def read(self, path: str | Path) -> Contract:
        encoding, skip = self.settings.encoding, self.settings.skip_unreadable_pages
        return read_contract(path, encoding=encoding, skip_unreadable_pages=skip)

    def __call__(self, contract: Contract, source: str) -> tuple[Doc, Record]:
        nlp, settings = self.nlp, self.settings
        if (length := len(contract.text)) > nlp.max_length:
            raise LegalCoreError(
                f"{length:,} characters is over the limit of {nlp.max_length:,}; "
                f"raise it with --max-length {length}"
            )
        with warnings.catch_warnings():
            # The record says so.
            warnings.filterwarnings("ignore", f"{NO_DUTY_HEAD}|{NOT_ENGLISH}")
            doc = nlp(contract.to_doc(nlp))
        for key, is_needed, component in (
            (EVENTS, True, "event_tagger"),
            (TRIGGERS, settings.duties_only, "trained event_duties for --duties"),
            (CAUSES.key, settings.after, "event_causes for --after"),
        ):
            if is_needed and key not in doc.spans:
                raise SetupError(f"the model {settings.model} has no {component}")
        model = "{lang}_{name}-{version}".format_map(nlp.meta)
        notes = [*contract.warnings, *[NO_DUTY_HEAD] * (TRIGGERS not in doc.spans)]
        record = to_record(doc, source, model, duties_only=settings.duties_only, warnings=notes)
        return doc, narrow_record(record, doc, settings.after, settings.on)


def describe_failure(source: str, error: Exception) -> Failure:
    if isinstance(error, FormatError) and error.path is not None:
        return Failure(str(FormatError(error.message, source, error.line)))
    return Failure(f"{source}: {_cause(error)}")


def _cause(error: Exception) -> str:
    message = " ".join(str(error).split())
    return message if isinstance(error, LegalCoreError) else f"{type(error).__name__}: {message}"


def _load(settings: Settings) -> Language:
    if settings.gpu:
        try:
            spacy.require_gpu()
        except ValueError as error:
            raise SetupError(f"--gpu: {error}") from None
    try:
        with without_collection():
            if settings.fast:
                nlp = import_module(settings.model).load(fast=True)
            else:
                nlp = spacy.load(settings.model)
    except Exception as error:
        raise SetupError(f"cannot load the model {settings.model}: {_cause(error)}") from error
    if settings.max_length is not None:
        nlp.max_length = settings.max_length
    if settings.calendar is not None:
        names = [name for name in nlp.pipe_names if nlp.pipe_factories[name] == "contract_facts"]
        if not names:
            raise SetupError(f"the model {settings.model} has no contract_facts for --calendar")
        for name in names:
            nlp.get_pipe(name).calendar = settings.calendar  # type: ignore[attr-defined]
    return nlp
