"""HTML files."""

from .reader import read_html

__all__ = ["read_html"]
