import errno
import os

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
