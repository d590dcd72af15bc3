"""The bare figures in a table's column whose heading names their unit: "Fee (EUR)"."""

import re
from collections.abc import Iterator, Mapping

from ..tables import find_tables
from .amounts import AmountMatch, find_amounts

_UNIT = re.compile(r"(?:\A|[\s(])(?P<unit>[A-Z]{3}|[A-Z]{0,3}[$€£¥₹%])\)?\Z")
_SCALED = re.compile(r"(?i)000|thousand|illion|lakh|crore|\b(?:k|mm?|bn)\b")
_FIGURE = re.compile(r"\d[\d.,' ]*")


def find_column_amounts(text: str, meanings: Mapping[str, str | None]) -> Iterator[AmountMatch]:
    for header, *rows in find_tables(text):
        for column, cell in enumerate(header):
            title = text[slice(*cell)]
            if not (named := _UNIT.search(title)) or _SCALED.search(title):
                continue
            for start, end in (
                row[column] for row in rows if _FIGURE.fullmatch(text, *row[column])
            ):
                figure, unit = text[start:end], named["unit"]
                whole = f"{figure}%" if unit == "%" else f"{unit} {figure}"
                for match in find_amounts(whole, meanings):
                    if match[:2] == (0, len(whole)):
                        yield match._replace(start=start, end=end)
