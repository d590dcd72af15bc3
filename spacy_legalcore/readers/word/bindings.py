"""Content controls that show a value kept elsewhere in the file, and not their own text."""

import re
from contextlib import suppress
from datetime import date

from babel.dates import format_date
from lxml import etree

from .package import Element, W, find, value

_KINDS = ("text", "date", "dropDownList", "comboBox", "checkbox")


def refresh_controls(document: Element, stores: dict[str, Element]) -> None:
    """Write each bound value into its control, as Word does on opening the file."""
    for control in document.iter(f"{W}sdt"):
        settings = find(control, "sdtPr")
        binding = find(settings, "dataBinding")
        if settings is None or binding is None or list(control.iter(f"{W}ins", f"{W}del")):
            continue
        kind = next(settings.iterchildren(*(f"{{*}}{name}" for name in _KINDS)), None)
        texts = list(control.iter(f"{W}t"))
        stored = _stored(binding, stores)
        if kind is None or not texts or stored is None:
            continue
        if not stored and find(settings, "showingPlcHdr") is not None:
            continue
        shown = _shown(stored, kind)
        if shown is not None and "".join(shown.split()) != _letters(texts):
            for text in texts:
                text.text = ""
            texts[0].text = shown


def _letters(texts: list[Element]) -> str:
    return "".join("".join(text.text or "" for text in texts).split())


def _stored(binding: Element, stores: dict[str, Element]) -> str | None:
    store = stores.get(binding.get(f"{W}storeItemID", "").upper())
    prefixes = re.findall(r"""xmlns:(\w+)=['"]([^'"]+)""", binding.get(f"{W}prefixMappings", ""))
    if store is None:
        return None
    try:
        found = store.xpath(binding.get(f"{W}xpath", ""), namespaces=dict(prefixes))
    except etree.XPathError:
        return None
    if not isinstance(found, list) or not found:
        return None
    return "".join(found[0].itertext()) if etree.iselement(found[0]) else str(found[0])


def _shown(stored: str, kind: Element) -> str | None:
    """None if the control's own text is already this value."""
    if kind.tag.endswith("checkbox"):
        return "☒" if stored.strip() in ("true", "1") else "☐"
    if kind.tag == f"{W}date":
        if stored and stored[:10] == kind.get(f"{W}fullDate", "")[:10]:
            return None
        pattern = re.sub("d{3,}", lambda day: "E" * len(day[0]), value(kind, "dateFormat") or "")
        with suppress(ValueError, KeyError, AttributeError):
            return format_date(date.fromisoformat(stored[:10]), pattern or "yyyy-MM-dd", "en")
    names = {item.get(f"{W}value"): item.get(f"{W}displayText") for item in kind}
    return names.get(stored) or stored
