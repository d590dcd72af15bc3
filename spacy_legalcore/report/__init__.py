"""Results as people read them: the review page, spreadsheets, a calendar and a terminal summary."""

from .page import render_html, review

__all__ = ["render_html", "review"]
