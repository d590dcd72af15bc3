"""Events and event coreference in contracts. Importing this registers the extensions."""

from . import duty_annotations, duty_records  # noqa: F401
from .annotations import get_clusters, project, realign, set_clusters, set_events, slice_doc
from .errors import AnnotationError, FormatError, LegalCoreError

__all__ = [
    "AnnotationError",
    "FormatError",
    "LegalCoreError",
    "get_clusters",
    "project",
    "realign",
    "set_clusters",
    "set_events",
    "slice_doc",
]
