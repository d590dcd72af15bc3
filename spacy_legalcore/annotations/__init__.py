"""The Doc's layout, with a file for each kind of annotation. Importing it registers the extensions.

Everything lives in span groups, so it survives a default DocBin.
"""

from . import duty_quantities, mention_readings  # noqa: F401
from .causes import TerminationRight
from .copying import project, realign, slice_doc
from .duties import Cause, Duty
from .events import EVENTS, LINKS, get_clusters, set_clusters, set_events
from .sections import PAGES, SECTION_TITLES, SECTIONS

__all__ = [
    "EVENTS",
    "LINKS",
    "PAGES",
    "SECTIONS",
    "SECTION_TITLES",
    "Cause",
    "Duty",
    "TerminationRight",
    "get_clusters",
    "project",
    "realign",
    "set_clusters",
    "set_events",
    "slice_doc",
]
