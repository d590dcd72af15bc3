"""Copy a corpus from its pinned commit or from a folder, once every checksum is right."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_legalcore.errors import FormatError, LegalCoreError
from spacy_legalcore.safe_write import safe_write

from .manifest import Manifest, checksum

_ADVICE = (
    "Nothing was changed. To use a copy of the documents that you have, run: "
    "weasel run fetch . --vars.source FOLDER"
)


def fetch_corpus(manifest: Manifest, target: Path, source: str = "") -> int:
    """Add the documents that `target` lacks, and return their number. Never replaces a file.

    source (str): A folder of documents, or a git repository. By default, the manifest's.
    """
    missing = []
    for number in manifest.ids:
        path = target / f"{number}.txt"
        if not path.exists():
            missing.append(path)
        elif checksum(path.read_bytes()) != manifest.sha256[str(number)]:
            raise FormatError("Its checksum is wrong. Move it away, then fetch again.", path)
    if not missing:
        return 0
    source = source or manifest.repository
    folder = Path(source).expanduser()
    with TemporaryDirectory(prefix="legalcore-") as scratch:
        if is_repository(source, folder):
            check_out(source, manifest.commit, manifest.folder, scratch, _ADVICE)
            folder = Path(scratch)
        elif not folder.is_dir():
            raise LegalCoreError(f"{source} is neither a folder nor a git URL. {_ADVICE}")
        if (folder / manifest.folder).is_dir():
            folder /= manifest.folder
        if fault := manifest.check(folder):
            raise LegalCoreError(f"{source} does not hold the corpus ({fault}). {_ADVICE}")
        target.mkdir(parents=True, exist_ok=True)
        for path in missing:
            with safe_write(path) as file:
                file.write((folder / path.name).read_bytes())
    return len(missing)


def is_repository(source: str, folder: Path) -> bool:
    if folder.is_dir():
        has_git = (folder / ".git").exists() or (folder / "HEAD").is_file()
        return has_git and not any(folder.glob("[0-9]*.txt"))
    return "://" in source or "@" in source


def check_out(repository: str, commit: str, part: str, folder: str, advice: str) -> None:
    """Put one folder of one commit in `folder`."""
    if (local := Path(repository).expanduser()).is_dir():
        repository = str(local.resolve())
    # A git hook sets these to its own repository, which the checkout would then overwrite.
    inherited = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    environment = {key: value for key, value in os.environ.items() if key not in inherited}
    for arguments in (
        ["init", "--quiet"],
        ["fetch", "--quiet", "--depth", "1", "--", repository, commit],
        ["-c", "core.autocrlf=false", "checkout", "--quiet", "FETCH_HEAD", "--", part],
    ):
        try:
            subprocess.run(
                ["git", "-C", folder, *arguments],
                env=environment | {"GIT_TERMINAL_PROMPT": "0"},
                capture_output=True,
                check=True,
            )
        except FileNotFoundError as error:
            raise LegalCoreError(f"Fetching needs git. Install it. {advice}") from error
        except subprocess.CalledProcessError as error:
            reason = error.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise LegalCoreError(
                f"Could not get commit {commit[:12]} of {repository} ({reason}). {advice}"
            ) from error
