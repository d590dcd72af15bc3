"""Take over what a stopped run had done, if a fresh run would give just the same."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from typing import Any

import spacy

from ..errors import FormatError
from .destination import ResultFile
from .receipt import read_receipt
from .settings import OutputFormat, Settings
from .sources import file_checksum, source_name

_SPACY_MAX_LENGTH = 1_000_000


def describe_run(
    settings: Settings, format: OutputFormat, corrections: Iterable[Path]
) -> dict[str, Any]:
    """All that a contract's result depends on, but for its file. The keys name it in a message."""
    options = asdict(settings) | {"format": format.value}
    options["duties"] = options.pop("duties_only")
    options["corrections"] = sorted(map(file_checksum, corrections))
    model = Path(settings.model)
    if spacy.util.is_package(settings.model):
        model = spacy.util.get_package_path(settings.model)
    return {f"--{name.replace('_', '-')}": value for name, value in options.items()} | {
        "the model's files": _stamp(model) if (model / "meta.json").exists() else None,
        "the installed library": [_stamp(Path(__file__).parents[1]), spacy.__version__],
    }


def take_over(output: ResultFile, paths: Sequence[Path]) -> list[Path]:
    """Tell the output which contracts it has, and list the others. No file is changed."""
    by_source = {source_name(path): path for path in paths}
    found = map(read_receipt, (output.target, output.draft))
    receipts = [one for one in found if one and any(piece.source for piece in one.pieces)]
    if receipts:
        last = receipts[-1]
        if changed := _changes(last.run, output.run):
            raise _refusal(f"since the last run, {' and '.join(changed)} changed", output)
        for piece in last.pieces:
            if piece.source and piece.source not in by_source:
                raise _refusal(f"it holds {piece.source}, which is not among the inputs", output)
    for receipt in receipts:
        for piece in () if _changes(receipt.run, output.run) else receipt.pieces:
            path = by_source.get(piece.source)
            if path is not None and file_checksum(path) == piece.source_checksum:
                output.done[piece.source] = receipt.file, piece
    return [path for source, path in by_source.items() if source not in output.done]


def _changes(old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    """Lifting a limit only lets more contracts through, and changes none that was done."""
    lengths = [run.get("--max-length") or _SPACY_MAX_LENGTH for run in (old, new)]
    lifted = {
        "--max-length": lengths[0] <= lengths[1],
        "--skip-unreadable-pages": new["--skip-unreadable-pages"],
    }
    return [name for name in new if old.get(name) != new[name] and not lifted.get(name)]


def _refusal(cause: str, output: ResultFile) -> FormatError:
    return FormatError(f"cannot resume: {cause}; leave out --resume to start again", output.path)


def _stamp(folder: Path) -> str:
    """Sizes and times, since reading all the weights would slow every start."""
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    stamps = sorted((path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files)
    return sha256(json.dumps(stamps).encode()).hexdigest()
