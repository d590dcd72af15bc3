"""Events, event coreference and duties in contracts. Importing this registers the extensions."""

from .errors import AnnotationError, FormatError, LegalCoreError
from .startup import disable_telemetry, without_collection

disable_telemetry()

with without_collection():
    from .annotations.causes import TerminationRight
    from .annotations.copying import project, realign, slice_doc
    from .annotations.duties import Cause, Duty
    from .annotations.events import get_clusters, set_clusters, set_events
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
