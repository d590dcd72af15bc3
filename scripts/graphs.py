"""The ONNX files that let the shipped pipelines start without the onnx library."""

import shutil
from pathlib import Path

import spacy

from spacy_legalcore.models import onnx_files


def graphs() -> None:
    """Write the ONNX files for the pipelines in en_legalcore/."""
    folder = Path("en_legalcore/graphs")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for config in folder.parent.glob("*/config.cfg"):
        spacy.load(config.parent)("Buyer shall pay the price.")
    for name, data in onnx_files.needed.items():
        (folder / name).write_bytes(data)
