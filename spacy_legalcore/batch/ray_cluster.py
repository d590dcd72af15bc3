"""Join a Ray cluster, or start a private one that stays on loopback."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from unittest import mock

from ..errors import LegalCoreError

# Ray reads these when it is imported. With the second at 0 it takes 127.0.0.1 as its address on
# any system; otherwise it replaces even an explicit 127.0.0.1 by looking for a route outside.
LOOPBACK_ENVIRONMENT = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


@contextmanager
def connect(address: str | None, cpus: int | None = None) -> Iterator[None]:
    """Call this before anything imports Ray. `cpus` sizes the private cluster."""
    if not (find_spec("ray") and find_spec("pyarrow")):
        raise LegalCoreError('Ray is not installed; in the project folder, pip install ".[ray]"')
    # Given "local" or "", Ray would start a cluster of its own, with its default settings.
    private = address in (None, "", "local")
    if private:
        os.environ.update(LOOPBACK_ENVIRONMENT)
    import ray

    if private:
        _start_private(cpus)
    else:
        try:
            ray.init(address, logging_level=logging.ERROR)
        except (ConnectionError, RuntimeError, ValueError) as error:
            cause = " ".join(str(error).split())
            raise LegalCoreError(f"cannot join the Ray cluster at {address}: {cause}") from None
    try:
        yield
    finally:
        ray.shutdown()


def _start_private(cpus: int | None) -> None:
    import ray

    # Even with the dashboard and usage reporting off, Ray starts the dashboard's process, which
    # asks the cloud metadata addresses where it is running. No setting prevents that.
    with mock.patch("ray._private.node.Node.start_api_server"):
        ray.init(
            "local",
            num_cpus=cpus,
            include_dashboard=False,
            logging_level=logging.ERROR,
            _node_ip_address="127.0.0.1",
        )
