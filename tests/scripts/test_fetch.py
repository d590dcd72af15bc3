import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from scripts.recipe.fetch import fetch_corpus
from scripts.recipe.fetch_contracts import fetch_contracts
from scripts.recipe.manifest import Manifest
from spacy_legalcore import LegalCoreError

FIXTURES = Path(__file__).parents[1] / "fixtures" / "legalcore"
MANIFEST = Manifest.read(FIXTURES / "manifest.json")


@pytest.fixture
def upstream(tmp_path, monkeypatch):
    """A manifest for a repository that, like LegalCore's, has removed the data from its tip."""
    for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"):
        monkeypatch.delenv(name, raising=False)
    folder = tmp_path / "upstream"
    shutil.copytree(FIXTURES, folder / "data" / "raw")
    (folder / "data" / "raw" / "55.txt").write_text("Not in the manifest.")

    def git(*arguments):
        identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True)

    git("init", "-q")
    git("add", ".")
    git("commit", "-qm", "Add data")
    commit = git("rev-parse", "HEAD").strip()
    git("rm", "-qr", "data")
    git("commit", "-qm", "Remove data")
    return replace(MANIFEST, repository=folder.as_uri(), commit=commit, folder="data/raw")


@pytest.mark.parametrize("as_path", [False, True])
def test_the_pinned_commit(upstream, tmp_path, as_path):
    target = tmp_path / "assets"
    assert fetch_corpus(upstream, target, str(tmp_path / "upstream") if as_path else "") == 11
    assert upstream.check(target) is None
    assert len(list(target.iterdir())) == 11


def test_a_missing_commit_says_what_to_do(upstream, tmp_path):
    with pytest.raises(LegalCoreError, match="Could not get commit 1111.*--vars.source FOLDER"):
        fetch_corpus(replace(upstream, commit="1" * 40), tmp_path / "assets")
    assert not (tmp_path / "assets").exists()


def test_only_missing_documents_are_added(tmp_path):
    assert fetch_corpus(MANIFEST, tmp_path, str(FIXTURES)) == 11
    assert fetch_corpus(MANIFEST, tmp_path, "absent") == 0
    (tmp_path / "2.txt").unlink()
    with pytest.raises(LegalCoreError, match="absent is neither a folder"):
        fetch_corpus(MANIFEST, tmp_path, "absent")
    assert fetch_corpus(MANIFEST, tmp_path, str(FIXTURES)) == 1


def test_a_changed_file_is_neither_copied_nor_replaced(tmp_path):
    changed = shutil.copytree(FIXTURES, tmp_path / "changed")
    (changed / "3.txt").write_text("edited")
    (changed / "4.txt").unlink()
    with pytest.raises(LegalCoreError, match="wrong checksum: 3.txt; missing: 4.txt"):
        fetch_corpus(MANIFEST, tmp_path / "assets", str(changed))
    assert not (tmp_path / "assets").exists()
    with pytest.raises(LegalCoreError, match="3.txt: Its checksum is wrong"):
        fetch_corpus(MANIFEST, changed, str(FIXTURES))
    assert (changed / "3.txt").read_text() == "edited"


def test_a_windows_checkout_has_the_same_checksums(tmp_path):
    for path in FIXTURES.glob("*.txt"):
        (tmp_path / path.name).write_text(path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert MANIFEST.check(tmp_path) is None


def test_contracts_are_found_by_their_content_and_never_replaced(labelled_sources, tmp_path):
    manifest, target = labelled_sources / "contracts.json", tmp_path / "contracts"
    source = shutil.copytree(labelled_sources / "cuad", tmp_path / "source")
    renamed = (source / "annotated/original 1.txt").rename(source / "renamed.txt")
    text = renamed.read_bytes()
    renamed.write_bytes(text + b"\r\n")
    with pytest.raises(LegalCoreError, match="has changed, original 1.txt.*--vars.cuad FOLDER"):
        fetch_contracts(manifest, target, {"cuad": str(source)})
    assert not target.exists()
    renamed.write_bytes(text)
    assert fetch_contracts(manifest, target, {"cuad": str(source)}) == 14
    assert "1\toriginal 1.txt" in (target / "cuad/annotated.tsv").read_text().splitlines()
    (target / "cuad/annotated/original 2.txt").write_text("edited")
    with pytest.raises(LegalCoreError, match="original 2.txt: Its checksum is wrong"):
        fetch_contracts(manifest, target, {"cuad": str(source)})


def test_the_manifest_of_contracts_matches_the_real_ones(root, shared_data, tmp_path):
    sources = {name: str(shared_data / name) for name in ("cuad", "lexpredict")}
    assert fetch_contracts(root / "assets/contracts.json", tmp_path, sources) > 560
