"""What has to happen around the imports of the large libraries."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager


def disable_telemetry() -> None:
    """ONNX Runtime reads this as it starts, which is too early for its own function to help."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"


@contextmanager
def without_collection() -> Iterator[None]:
    """Imports make many objects and no garbage, and the collector would keep searching them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        # This counts them as old without a search, but would thaw what a caller has frozen.
        if not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()
        if was_enabled:
            gc.enable()
