"""Contract files to a folder of Parquet or JSONL parts, on a Ray cluster."""

import json
import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import ray.data
from ray.exceptions import RayError

from ..errors import LegalCoreError
from ..records import Record, json_line
from ..safe_write import safe_write
from .extractor import PROCESS_DIED, Extractor, Failure, SetupError
from .outputs import Extracted
from .ray_data import actor_options, extract_row, locate_model
from .record_schema import RECORD_SCHEMA
from .settings import Settings
from .sources import source_name

# A part is the work that is done again when a worker dies, and that an actor holds in memory.
_LARGEST_PART = 100
_PARTS_PER_ACTOR = 8
_DEATHS = 2


def write_parts(
    paths: Sequence[Path], folder: Path, suffix: str, settings: Settings, actors: int | None
) -> Iterator[Extracted | Failure]:
    """Yield each contract's outcome, once its part is on disk."""
    resource = "GPU" if settings.gpu else "CPU"
    capacity = int(ray.cluster_resources().get(resource, 0))
    if not capacity and (actors is None or settings.gpu):
        raise LegalCoreError(f"the Ray cluster has no {resource}")
    actors = min(actors or capacity, len(paths))
    size = max(1, min(_LARGEST_PART, len(paths) // (actors * _PARTS_PER_ACTOR)))
    # Paths travel as bytes, since a file's name need not be valid Unicode.
    parts = [
        {
            "target": os.fsencode(folder.absolute() / f"part-{number:06}.{suffix}"),
            "paths": [os.fsencode(path.absolute()) for path in paths[start : start + size]],
            "sources": [source_name(path) for path in paths[start : start + size]],
        }
        for number, start in enumerate(range(0, len(paths), size))
    ]
    ray.data.DataContext.get_current().enable_progress_bars = False
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    pool = ray.data.ActorPoolStrategy(
        min_size=1, initial_size=max(1, min(actors, capacity)), max_size=actors
    )
    settings = replace(settings, model=locate_model(settings.model))
    outcomes = ray.data.from_items(parts, override_num_blocks=len(parts)).map_batches(
        WritePart, **actor_options(settings, pool)
    )
    folder.mkdir(parents=True, exist_ok=True)
    try:
        for row in outcomes.iter_rows():
            outcome = json.loads(row["outcome"])
            if "fatal" in outcome:
                raise SetupError(outcome["fatal"])
            yield Failure(**outcome) if "message" in outcome else Extracted(**outcome)
    except RayError as error:
        raise LegalCoreError(f"Ray gave up: {' '.join(str(error).split())}") from None


class WritePart:
    """Writes its own records, so that only counts and messages cross the cluster."""

    def __init__(self, settings: Settings) -> None:
        self.extractor = Extractor(settings)

    def __call__(self, block: pa.Table) -> pa.Table:
        try:
            outcomes = [outcome for part in block.to_pylist() for outcome in self._run(part)]
        except (SetupError, OSError) as error:
            outcomes = [{"fatal": str(error)}]
        return pa.table({"outcome": [*map(json.dumps, outcomes)]})

    def _run(self, part: dict[str, Any]) -> list[dict[str, Any]]:
        target = Path(os.fsdecode(part["target"]))
        tallies = [target.with_name(f".{target.stem}.{i}.tries") for i in range(len(part["paths"]))]
        results = [*map(self._try, part["paths"], part["sources"], tallies)]
        if records := [result for result in results if not isinstance(result, Failure)]:
            _write(records, target)
        for tally in tallies:
            tally.unlink(missing_ok=True)
        return [*map(_outcome, results)]

    def _try(self, path: bytes, source: str, tally: Path) -> Record | Failure:
        # Ray retries for ever. A mark that outlives the process tells which file keeps ending it.
        with tally.open("ab") as file:
            if file.tell() >= _DEATHS:
                return Failure(f"{source}: {PROCESS_DIED}")
            file.write(b"x")
        try:
            return extract_row(self.extractor, {"path": path, "source": source})
        finally:
            tally.unlink(missing_ok=True)


def _outcome(result: Record | Failure) -> dict[str, Any]:
    if isinstance(result, Failure):
        return asdict(result)
    events, warnings = len(result["events"]), tuple(result["warnings"])
    return Extracted(result["source"], result["model"], events, None, warnings)._asdict()


def _write(records: list[Record], target: Path) -> None:
    with safe_write(target) as file:
        if target.suffix == ".parquet":
            pq.write_table(pa.Table.from_pylist(records, RECORD_SCHEMA), file, compression="zstd")
        else:
            file.writelines(json_line(record).encode() for record in records)
