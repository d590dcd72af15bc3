"""The modality, party and deadline that releases up to 0.2.0 stored for each mention.

A head is a mention. Its label is the modality or "none", and its `kb_id_` names the parts that it
has. A deadline's `kb_id_` is "amount|unit|type of day".
"""

from collections.abc import Sequence

from .table import Table

_NAMES = ("party", "deadline", "start")


class _NamedParts(Table):
    def pack(self, counts: Sequence[int], value: str) -> str:
        return " ".join(name for name, count in zip(_NAMES, counts, strict=True) if count)

    def unpack(self, kb_id: str) -> tuple[list[str], str]:
        return [str(kb_id.split().count(name)) for name in _NAMES], ""


STORED_READINGS = _NamedParts(
    "event_duties", "event_parties", "event_deadlines", "event_deadline_starts"
)
