"""Running a `DutyReader` over a whole document, in batches that stay in the processor's cache."""

from concurrent.futures import Executor

import numpy
import torch
from numpy.typing import NDArray

from .duties import READING_SIZE, DutyReader
from .duty_decoding import Reading, decode_readings
from .duty_topics import with_roots
from .duty_views import TRIGGER_SLOT, Views, find_views, needed_slots
from .threads import limit_worker_threads, one_thread_each
from .words import Ints, Words

_MAX_BATCH_WORDS = 512
_MAX_BATCH_DUTIES = 32
_MAX_DECODED_DUTIES = 256


def predict_duties(
    reader: DutyReader, by_token: torch.Tensor, words: Words, threshold: float
) -> list[tuple[float, Reading]]:
    """Each trigger's probability, with its reading."""
    limit_worker_threads()
    with one_thread_each() as pool:
        scores, described = _find_triggers(reader, by_token, words, pool)
        triggers = numpy.flatnonzero(scores >= threshold)
        if not len(triggers):
            return []
        views = find_views(words, triggers)
        readings = _read(reader, by_token, described, words, views, pool)
    decoded = (
        reading
        for rows in _batches(numpy.arange(len(triggers)), _MAX_DECODED_DUTIES)
        for reading in decode_readings(readings[rows], views.take(rows))
    )
    return [*zip(scores[triggers].tolist(), decoded, strict=True)]


def _batches(items: Ints, size: int) -> list[Ints]:
    return numpy.split(items, range(size, len(items), size))


def _find_triggers(
    reader: DutyReader, by_token: torch.Tensor, words: Words, pool: Executor
) -> tuple[NDArray, torch.Tensor]:
    @torch.no_grad()
    def find(tokens: Ints, traits: Ints) -> tuple[torch.Tensor, ...]:
        rows, own = (torch.from_numpy(array).to(by_token.device) for array in (tokens, traits))
        return reader.find(by_token.index_select(0, rows), own)

    arrays = words.rows(len(by_token)), with_roots(words)
    batches = (_batches(array, _MAX_BATCH_WORDS) for array in arrays)
    found, described = map(torch.cat, zip(*pool.map(find, *batches), strict=True))
    return found[:, 1].exp().cpu().numpy(), described


def _read(
    reader: DutyReader,
    by_token: torch.Tensor,
    described: torch.Tensor,
    words: Words,
    views: Views,
    pool: Executor,
) -> NDArray:
    from .cpu import fast_gru

    gru = fast_gru(reader.reader) if by_token.device.type == "cpu" else None
    tokens = words.rows(len(by_token))[views.words[:, TRIGGER_SLOT]]
    reaches = needed_slots(words, views)
    readings = numpy.empty((len(tokens), READING_SIZE), dtype=numpy.float32)

    @torch.no_grad()
    def read(rows: Ints) -> None:
        arrays = (tokens[rows], *views.take(rows), reaches[rows])
        own, *seen = (torch.from_numpy(array).to(by_token.device) for array in arrays)
        readings[rows] = reader.read(by_token[own], described, *seen, gru=gru).cpu()  # type: ignore[arg-type, misc]

    # A batch shares one reach, so that no duty's reading depends on the others.
    alike = (
        numpy.flatnonzero((reaches == own).all(axis=1)) for own in numpy.unique(reaches, axis=0)
    )
    list(pool.map(read, [rows for own in alike for rows in _batches(own, _MAX_BATCH_DUTIES)]))
    return readings
