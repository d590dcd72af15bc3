"""What a run over contracts can be told."""

from dataclasses import dataclass
from enum import StrEnum

from ..errors import LegalCoreError

DEFAULT_MODEL = "en_legalcore"


class OutputFormat(StrEnum):
    TEXT = "text"
    MENTIONS = "mentions"
    JSONL = "jsonl"
    CSV = "csv"
    DUTY_CSV = "duty-csv"
    XLSX = "xlsx"
    ICS = "ics"
    HTML = "html"
    SPACY = "spacy"


@dataclass(frozen=True)
class Settings:
    model: str = DEFAULT_MODEL
    gpu: bool = False
    max_length: int | None = None
    encoding: str | None = None
    duties_only: bool = False
    skip_unreadable_pages: bool = False
    calendar: str | None = None
    fast: bool = False
    # The type of event whose consequences are wanted, and its day as YYYY-MM-DD.
    after: str | None = None
    on: str | None = None

    def __post_init__(self) -> None:
        if self.fast and self.model != DEFAULT_MODEL:
            raise LegalCoreError(f"--fast is a setting of {DEFAULT_MODEL}; leave out --model")
        if self.on and not self.after:
            raise LegalCoreError("--on is the day of an event; name it, as in --after termination")
