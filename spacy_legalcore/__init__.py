"""Events, event coreference and duties in contracts. Importing this registers the extensions."""

from .errors import AnnotationError, FormatError, LegalCoreError
from .startup import disable_telemetry, without_collection

disable_telemetry()

with without_collection():
    from .annotations import (
        Cause,
        Duty,
        TerminationRight,
        get_clusters,
        project,
        realign,
        set_clusters,
        set_events,
        slice_doc,
    )
    from .consequences import what_follows
    from .records import duty_rows

__all__ = [
    "AnnotationError",
    "Cause",
    "Duty",
    "FormatError",
    "LegalCoreError",
    "TerminationRight",
    "duty_rows",
    "get_clusters",
    "project",
    "realign",
    "set_clusters",
    "set_events",
    "slice_doc",
    "what_follows",
]
