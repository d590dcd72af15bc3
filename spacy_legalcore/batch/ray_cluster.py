"""Join a Ray cluster, or start a private one that stays on loopback."""

import logging
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from urllib.parse import urlsplit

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
    if not address or address == "local":
        _start_private(cpus)
    else:
        _join(address)
    import ray

    try:
        yield
    finally:
        ray.shutdown()


def _join(address: str) -> None:
    try:
        if address != "auto":
            _check_listening(address)
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        import ray

        ray.init(address, logging_level=logging.ERROR)
    except (OSError, RuntimeError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise LegalCoreError(f"cannot join the Ray cluster at {address}: {cause}") from None


def _check_listening(address: str) -> None:
    """Ray itself would retry a mistyped address for many minutes."""
    head = urlsplit(f"//{address}")
    if not (head.hostname and head.port):
        raise ValueError("expected HOST:PORT, or auto")
    socket.create_connection((head.hostname, head.port), timeout=10).close()


def _start_private(cpus: int | None) -> None:
    os.environ.update(LOOPBACK_ENVIRONMENT)
    import ray
    from ray._private.node import Node

    # Even with the dashboard and usage reporting off, Ray starts the dashboard's process, which
    # asks the cloud metadata addresses where it is running. No setting prevents that. The method is
    # private, so pyproject.toml allows no Ray newer than the one that this was checked with.
    start_api_server = Node.start_api_server
    Node.start_api_server = lambda *args, **kwargs: None  # type: ignore[method-assign]
    try:
        ray.init(
            "local",
            num_cpus=cpus,
            include_dashboard=False,
            logging_level=logging.ERROR,
            _node_ip_address="127.0.0.1",
        )
    except Exception as error:  # Ray raises this very class when it times out.
        raise LegalCoreError(f"cannot start Ray: {' '.join(str(error).split())}") from error
    finally:
        Node.start_api_server = start_api_server  # type: ignore[method-assign]
