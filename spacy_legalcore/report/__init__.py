"""Results as people read them: the review page, a spreadsheet and a terminal summary."""

from .page import render_html, review

__all__ = ["render_html", "review"]
