"""A reviewer's corrections: their file, and their effect on a Doc."""

from .applying import apply_corrections, read_corrected_docs
from .file import read_corrections

__all__ = ["apply_corrections", "read_corrected_docs", "read_corrections"]
