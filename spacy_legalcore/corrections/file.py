"""The JSON file in which the review page saves a reviewer's work.

Every range is a pair of character offsets into the contract's text. Adding a field keeps the
version. Removing one, or changing its meaning, needs a new one.
"""

import datetime
import hashlib
import json
import re
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, Field, ValidationError, model_validator

from ..annotations.duties import MODALITIES, TOPICS
from ..annotations.term import DATE_FIELDS, PERIOD_FIELDS, RENEWAL_KINDS
from ..errors import FormatError
from ..readers.plain import decode

FORMAT = "legalcore-corrections"
VERSION = 1

Range = tuple[int, int]


class StoredDuty(BaseModel):
    modality: Literal[MODALITIES]  # type: ignore[valid-type]
    topic: Literal[TOPICS]  # type: ignore[valid-type]
    trigger: Range
    action: Range
    party: Range | None = None
    conditions: list[Range] = []
    times: list[Range] = []
    amounts: list[Range] = []
    qualifiers: list[Range] = []
    alternatives: list[Range] = []
    score: float | None = Field(None, ge=0, le=1)


class ReviewedDuty(StoredDuty):
    """`original` is what the model had read, where the reviewer has changed it."""

    status: Literal["unreviewed", "confirmed", "dismissed", "edited", "added"]
    original: StoredDuty | None = None


class ReviewedLink(BaseModel):
    antecedent: Range
    mention: Range
    removed: bool = False


class ReviewedParty(BaseModel):
    name: Range | None = None
    aliases: list[Range] = []

    @model_validator(mode="after")
    def _check_named(self) -> Self:
        if not (self.name or self.aliases):
            raise ValueError("a party needs a name or a short name")
        return self


class ReviewedValue(BaseModel):
    """One value of the term: "2028-05-03", "10 business day", "automatic", or None for none."""

    field: Literal[(*DATE_FIELDS, *PERIOD_FIELDS, "renewal_kind")]  # type: ignore[valid-type]
    value: str | None
    original: str | None = None
    source: Range | None = None

    @model_validator(mode="after")
    def _check_values(self) -> Self:
        kinds = "|".join(RENEWAL_KINDS.values())
        period = r"\d{1,4} (?:business )?(?:day|week|month|year)"
        if self.field in DATE_FIELDS:
            for day in filter(None, (self.value, self.original)):
                datetime.date.fromisoformat(day)
        elif self.value and not re.fullmatch(
            period if self.field in PERIOD_FIELDS else kinds, self.value
        ):
            raise ValueError(f"{self.value!r} is no value for {self.field}")
        return self


class RemovedCause(BaseModel):
    """These words do not set off the duty whose trigger is `effect`. With the trigger of a
    `source`, they do, but that duty does not provide for the event."""

    cause: Range
    type: str
    effect: Range
    source: Range | None = None


class ReviewedContract(BaseModel):
    """One contract, with all that the model found, so that it can be trained on by itself.

    parties: The whole list, if the reviewer changed it.
    """

    title: str
    sha256: str
    text: str = Field(repr=False)
    duties: list[ReviewedDuty]
    events: list[Range]
    links: list[ReviewedLink]
    parties: list[ReviewedParty] | None = None
    term: list[ReviewedValue] = []
    causes: list[RemovedCause] = []

    @model_validator(mode="after")
    def _check_against_text(self) -> Self:
        if checksum(self.text) != self.sha256:
            raise ValueError("the text was changed, and no longer matches its checksum")
        for start, end in _ranges(self):
            if not 0 <= start < end <= len(self.text):
                raise ValueError(f"characters {start}-{end} are not in the text")
        events = set(self.events)
        for link in self.links:
            if not {link.antecedent, link.mention} <= events or link.antecedent >= link.mention:
                raise ValueError(f"the link at character {link.mention[0]} joins no two events")
        return self


class _File(BaseModel):
    contracts: list[ReviewedContract]


def _ranges(value: object) -> Iterator[Range]:
    if isinstance(value, tuple):
        yield value
    elif isinstance(value, list | BaseModel):
        for part in value if isinstance(value, list) else vars(value).values():
            yield from _ranges(part)


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def read_corrections(path: str | PathLike[str]) -> dict[str, ReviewedContract]:
    """The contracts of a corrections file, by the checksum of their text."""
    try:
        content = json.loads(decode(Path(path).read_bytes()))
    except OSError as error:
        raise FormatError(error.strerror or str(error), path) from None
    except FormatError as error:
        raise FormatError(error.message, path, error.line) from None
    except json.JSONDecodeError as error:
        raise FormatError(f"not a corrections file: {error.msg}", path, error.lineno) from None
    except (RecursionError, ValueError):
        raise FormatError("not a corrections file: too deep or too long a value", path) from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise FormatError('not a corrections file; "Save" on the review page writes one', path)
    if (version := content.get("version")) != VERSION:
        message = f"corrections of version {version!r}, but this release reads version {VERSION}"
        raise FormatError(message, path)
    try:
        contracts = _File.model_validate(content).contracts
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise FormatError(f"{'.'.join(map(str, first['loc']))}: {cause}", path) from None
    if not contracts:
        raise FormatError("holds no contract", path)
    by_checksum: dict[str, ReviewedContract] = {}
    for contract in contracts:
        if by_checksum.setdefault(contract.sha256, contract) is not contract:
            raise FormatError(f"holds the text of {contract.title!r} twice", path)
    return by_checksum
