"""Write a file so that it appears whole or not at all."""

import os
import secrets
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_ACL = "system.posix_acl_access"


@contextmanager
def safe_write(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of `path` once the block ends without an error.

    Until then an old file stays as it is. Who may read it, and a link to it, outlast the change.

    private (bool): Whether a new file is for its owner alone.
    """
    if is_stream(path):
        with path.open("wb") as file:
            yield file
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with open(draft, "xb", opener=open_private if private or target.exists() else None) as file:
            yield file
            file.flush()
            if target.exists():
                _copy_access(target, file.fileno())
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, draft, str(draft)):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        draft.unlink(missing_ok=True)


def open_private(path: str, flags: int) -> int:
    """An opener for `open` that creates a file for its owner alone."""
    return os.open(path, flags, 0o600)


def is_stream(path: Path) -> bool:
    """Whether it is a pipe or a device, such as /dev/stdout, which must not be replaced."""
    return path.exists() and (not path.is_file() or str(path.parent) in ("/dev", "/dev/fd"))


def _copy_access(old: Path, new: int) -> None:
    """Where the group cannot be kept, the file stays private: its rights were for that group."""
    if sys.platform == "win32":
        return
    status = old.stat()
    with suppress(OSError):
        os.fchown(new, -1, status.st_gid)
        if sys.platform == "linux":
            with suppress(OSError):
                os.removexattr(new, _ACL)  # One that it inherited from the folder.
            if _ACL in os.listxattr(old):
                os.setxattr(new, _ACL, os.getxattr(old, _ACL))
        os.fchmod(new, stat.S_IMODE(status.st_mode))
    with suppress(OSError):
        os.fchown(new, status.st_uid, -1)  # Only root may.
