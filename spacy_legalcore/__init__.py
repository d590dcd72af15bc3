"""Events, event coreference and duties in contracts. Importing this registers the extensions."""

from . import interrupts  # noqa: F401

# isort: split
from . import duty_agreement, duty_quantities, fact_annotations  # noqa: F401
from .annotations import get_clusters, project, realign, set_clusters, set_events, slice_doc
from .duty_records import Duty
from .errors import AnnotationError, FormatError, LegalCoreError
from .records import duty_rows

__all__ = [
    "AnnotationError",
    "Duty",
    "FormatError",
    "LegalCoreError",
    "duty_rows",
    "get_clusters",
    "project",
    "realign",
    "set_clusters",
    "set_events",
    "slice_doc",
]
