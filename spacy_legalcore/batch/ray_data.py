"""The pipeline as a Ray Data stage, with one model to each actor."""

import os
from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa
import ray.data
import spacy

from ..errors import LegalCoreError
from ..readers import Contract, read_contract
from ..records import RECORD_VERSION, Record
from .extractor import DEFAULT_MODEL, Extractor, Failure, Settings, SetupError, describe_failure
from .sources import source_name

__all__ = ["extract_events"]

# Stated, not inferred: a part in which no event has a page must still agree with the others.
_EVENT = pa.struct(
    [
        ("section", pa.string()),
        ("section_title", pa.string()),
        ("page", pa.int64()),
        ("party", pa.string()),
        ("modality", pa.string()),
        ("text", pa.string()),
        ("deadline", pa.string()),
        ("deadline_amount", pa.float64()),
        ("deadline_unit", pa.string()),
        ("deadline_day_type", pa.string()),
        ("deadline_start", pa.string()),
        ("clause", pa.string()),
        ("clause_cut", pa.bool_()),
        ("cluster", pa.int64()),
        ("score", pa.float64()),
        ("link_score", pa.float64()),
        ("start", pa.int64()),
        ("end", pa.int64()),
        ("antecedent_offset", pa.int64()),
        ("clause_offset", pa.int64()),
    ]
)
RECORD_SCHEMA = pa.schema(
    [
        ("source", pa.string()),
        ("version", pa.int64()),
        ("model", pa.string()),
        ("duties_only", pa.bool_()),
        ("events", pa.list_(_EVENT)),
    ]
)
_STAGE_SCHEMA = RECORD_SCHEMA.append(pa.field("error", pa.string()))
_ROWS_PER_YIELD = 32


def extract_events(
    contracts: ray.data.Dataset,
    *,
    model: str | os.PathLike[str] = DEFAULT_MODEL,
    actors: int | None = None,
    gpu: bool = False,
    max_length: int | None = None,
    encoding: str | None = None,
    duties_only: bool = False,
) -> ray.data.Dataset:
    """Map rows that have a `text` or a `path`, and perhaps a `source`, to one record each.

    A contract that fails has its message in `error`, and no `events`.

    actors (Optional[int]): The most models to run at once. By default, what the cluster holds.
    """
    settings = Settings(locate_model(os.fspath(model)), gpu, max_length, encoding, duties_only)
    return contracts.map_batches(
        ExtractEvents,
        batch_size=None,
        batch_format="pyarrow",
        **actor_options(settings, ray.data.ActorPoolStrategy(min_size=1, max_size=actors)),
    )


def actor_options(settings: Settings, pool: ray.data.ActorPoolStrategy) -> dict[str, Any]:
    return {
        "compute": pool,
        "fn_constructor_args": (settings,),
        "num_cpus": 1,
        "num_gpus": int(settings.gpu),
    }


def locate_model(model: str) -> str:
    """Actors have working folders of their own, so a model's folder goes by its full path."""
    is_folder = os.path.isdir(model) and not spacy.util.is_package(model)
    return os.path.abspath(model) if is_folder else model


def extract_row(extractor: Extractor, row: Mapping[str, Any]) -> Record | Failure:
    try:
        if row.get("text") is None and row.get("path") is not None:
            contract = read_contract(os.fsdecode(row["path"]), encoding=extractor.settings.encoding)
        elif (row.get("text") or "").strip():
            contract = Contract(row["text"])
        else:
            raise LegalCoreError("empty: the row holds no text")
        return extractor(contract, _source(row))[1]
    except SetupError:
        raise
    except Exception as error:
        return describe_failure(_source(row) or "a row without a source", error)


def _source(row: Mapping[str, Any]) -> str:
    if row.get("source") is not None:
        return str(row["source"])
    return source_name(row["path"]) if row.get("path") is not None else ""


class ExtractEvents:
    def __init__(self, settings: Settings) -> None:
        self.extractor = Extractor(settings)

    def __call__(self, block: pa.Table) -> Iterator[pa.Table]:
        if {"text", "path"}.isdisjoint(block.column_names):
            raise SetupError(f"expected a column text or path; got {', '.join(block.column_names)}")
        for batch in block.to_batches(_ROWS_PER_YIELD):
            yield pa.Table.from_pylist([*map(self._record, batch.to_pylist())], _STAGE_SCHEMA)

    def _record(self, row: Mapping[str, Any]) -> Mapping[str, Any]:
        result = extract_row(self.extractor, row)
        if isinstance(result, Failure):
            return {"source": _source(row), "version": RECORD_VERSION, "error": result.message}
        return result
