"""Text that a terminal or a spreadsheet shows, and never obeys."""

import re

# Control codes, line separators, direction overrides, and the surrogates of an undecodable name.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def escape_controls(text: str) -> str:
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    return escape_controls(" ".join(text.split()))
