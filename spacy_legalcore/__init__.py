"""Events, event coreference and duties in contracts. Importing this registers the extensions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import AnnotationError, FormatError, LegalCoreError
from .startup import is_the_command

# The command answers --help without spaCy, and imports the rest once it has work to do.
if TYPE_CHECKING or not is_the_command():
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
else:

    def __getattr__(name: str) -> Any:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = {"duty_rows": ".records", "what_follows": ".consequences"}.get(name)
        return getattr(import_module(module or ".annotations", __name__), name)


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
