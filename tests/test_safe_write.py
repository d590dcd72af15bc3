import errno
import os
import struct
import sys

import pytest

from spacy_legalcore.safe_write import safe_write


def test_a_failed_write_keeps_the_old_file_and_names_it(tmp_path):
    path = tmp_path / "page.html"
    path.write_bytes(b"old")
    with pytest.raises(OSError, match="page.html"), safe_write(path) as file:
        file.write(b"half of the n")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_two_writers_do_not_mix(tmp_path):
    path = tmp_path / ("n" * 250)
    with safe_write(path) as first, safe_write(path) as second:
        first.write(b"first")
        second.write(b"the second")
        assert not path.exists()
    assert path.read_bytes() == b"first"


@pytest.mark.skipif(os.name == "nt", reason="POSIX links, modes and pipes")
def test_links_permissions_and_pipes_are_kept(tmp_path):
    private, link, pipe = tmp_path / "private", tmp_path / "link", tmp_path / "pipe"
    private.touch(mode=0o600)
    link.symlink_to(private)
    with safe_write(link) as file:
        file.write(b"new")
    assert link.is_symlink() and private.read_bytes() == b"new"
    assert private.stat().st_mode & 0o777 == 0o600

    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        with safe_write(pipe) as file:
            file.write(b"through")
        assert reader.read() == b"through" and pipe.is_fifo()


def acl(user):
    """The owner may write, and one more user may read. The group and the others may not."""
    entries = [(1, 6, -1), (2, 4, user), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


@pytest.mark.skipif(sys.platform != "linux", reason="Linux access lists")
def test_an_access_list_is_kept_and_none_is_inherited(tmp_path):
    shared, plain, name = tmp_path / "shared", tmp_path / "plain", "system.posix_acl_access"
    shared.touch()
    plain.touch(mode=0o640)
    try:
        os.setxattr(shared, name, acl(1234))
    except OSError:
        pytest.skip("this file system has no access lists")
    os.setxattr(tmp_path, "system.posix_acl_default", acl(4321))
    for path in (shared, plain):
        with safe_write(path) as file:
            file.write(b"new")
    assert os.getxattr(shared, name) == acl(1234)
    assert name not in os.listxattr(plain)


@pytest.mark.skipif(os.name == "nt" or os.getuid() != 0, reason="only root gives files away")
def test_the_owner_and_the_group_are_kept(tmp_path):
    (path := tmp_path / "theirs").touch(mode=0o640)
    os.chown(path, 1234, 4321)
    with safe_write(path) as file:
        file.write(b"new")
    status = path.stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o777) == (1234, 4321, 0o640)


@pytest.mark.skipif(os.name == "nt", reason="POSIX groups")
def test_another_group_never_gains_the_rights_of_the_old_one(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    (path := tmp_path / "theirs").touch(mode=0o640)
    monkeypatch.setattr(os, "fchown", refuse)
    with safe_write(path) as file:
        file.write(b"new")
    assert path.stat().st_mode & 0o777 == 0o600
