"""Copy the whole contracts of assets/contracts.json from their pinned commits, or from folders."""

import hashlib
import json
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from spacy_legalcore.errors import FormatError, LegalCoreError
from spacy_legalcore.safe_write import safe_write

from .fetch import check_out, is_repository
from .manifest import some_of


def fetch_contracts(manifest: Path, target: Path, sources: dict[str, str]) -> int:
    """Add the contracts that `target` lacks, and return their number. Never replaces a file.

    sources: For any collection, a git repository or a folder that holds its files at any depth.
    """
    contents = json.loads(manifest.read_bytes())
    added = sum(
        _fetch_collection(name, collection, target / name, sources.get(name, ""))
        for name, collection in contents["collections"].items()
    )
    with safe_write(target / "cuad" / "annotated.tsv") as file:
        file.write("".join(f"{n}\t{name}\n" for n, name in contents["originals"].items()).encode())
    return added


def _checksum(path: Path) -> str:
    # Labels are offsets, so not even a line end may differ.
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _fetch_collection(name: str, collection: dict[str, Any], target: Path, source: str) -> int:
    missing = {}
    for relative, checksum in collection["sha256"].items():
        if not (target / relative).exists():
            missing[relative] = checksum
        elif _checksum(target / relative) != checksum:
            raise FormatError(
                "Its checksum is wrong. Move it away, then fetch again.", target / relative
            )
    if not missing:
        return 0
    advice = f"To use a copy that you have, run: weasel run fetch-contracts . --vars.{name} FOLDER"
    source = source or collection["repository"]
    folder = Path(source).expanduser()
    with TemporaryDirectory(prefix="legalcore-") as scratch:
        if is_repository(source, folder):
            check_out(source, collection["commit"], collection["folder"], scratch, advice)
            folder = Path(scratch)
        # By content, since archives and file systems respell names.
        offered = {_checksum(path): path for path in folder.rglob("*.txt") if path.is_file()}
        if absent := [PurePosixPath(own).name for own in missing if missing[own] not in offered]:
            raise LegalCoreError(f"{source} lacks, or has changed, {some_of(absent)}. {advice}")
        for relative, checksum in missing.items():
            (target / relative).parent.mkdir(parents=True, exist_ok=True)
            with safe_write(target / relative) as file:
                file.write(offered[checksum].read_bytes())
    return len(missing)
