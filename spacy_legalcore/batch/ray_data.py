"""The pipeline as a Ray Data stage, with one model to each actor."""

import os
from collections.abc import Mapping
from typing import Any

import pyarrow as pa
import ray.data
import spacy

from ..errors import LegalCoreError
from ..quantities.calendars import business_day_test
from ..readers import Contract
from ..records import RECORD_VERSION, Record
from .extractor import Extractor, Failure, SetupError, describe_failure
from .record_schema import RECORD_SCHEMA
from .settings import DEFAULT_MODEL, Settings
from .sources import source_name

__all__ = ["extract_events"]

_STAGE_SCHEMA = RECORD_SCHEMA.append(pa.field("error", pa.string()))


def extract_events(
    contracts: ray.data.Dataset,
    *,
    model: str | os.PathLike[str] = DEFAULT_MODEL,
    actors: int | None = None,
    gpu: bool = False,
    max_length: int | None = None,
    encoding: str | None = None,
    duties_only: bool = False,
    skip_unreadable_pages: bool = False,
    calendar: str | None = None,
    fast: bool = False,
) -> ray.data.Dataset:
    """Map rows that have a `text` or a `path`, and perhaps a `source`, to one record each.

    A contract that fails has its message in `error`, and no `events`.

    actors (Optional[int]): The most models to run at once. By default, what the cluster holds.
    """
    if calendar is not None:
        business_day_test(calendar)
    model = locate_model(os.fspath(model))
    settings = Settings(
        model, gpu, max_length, encoding, duties_only, skip_unreadable_pages, calendar, fast
    )
    return contracts.map_batches(
        ExtractEvents,
        **actor_options(settings, ray.data.ActorPoolStrategy(min_size=1, max_size=actors)),
    )


def actor_options(settings: Settings, pool: ray.data.ActorPoolStrategy) -> dict[str, Any]:
    return {
        # With a GPU, Ray insists on a size. A larger one would merge blocks and leave actors idle.
        "batch_size": 1,
        "batch_format": "pyarrow",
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
            contract = extractor.read(os.fsdecode(row["path"]))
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

    def __call__(self, block: pa.Table) -> pa.Table:
        if {"text", "path"}.isdisjoint(block.column_names):
            raise SetupError(f"expected a column text or path; got {', '.join(block.column_names)}")
        return pa.Table.from_pylist([*map(self._record, block.to_pylist())], _STAGE_SCHEMA)

    def _record(self, row: Mapping[str, Any]) -> Mapping[str, Any]:
        result = extract_row(self.extractor, row)
        if isinstance(result, Failure):
            return {"source": _source(row), "version": RECORD_VERSION, "error": result.message}
        return result
