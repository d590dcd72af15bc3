"""What a defined term names: a document, a time, an event or a thing."""

import re

from .term_uses import Key

_HEADS = {
    "document": """
        agreement contract amendment addendum lease sublease deed indenture note certificate order
        statement report notice plan schedule exhibit policy manual prospectus letter form guaranty
        guarantee document documentation specification sow invoice proposal memorandum act code
        law regulation rule budget forecast filing charter bylaw guideline protocol
    """,
    "time": "date day week month quarter year period term time hour deadline anniversary season",
    "event": """
        event closing default breach termination expiration renewal merger acquisition offering
        conversion reorganization transaction sale launch acceptance delivery failure outage recall
        majeure transfer assignment audit inspection meeting distribution separation retirement
        change disposition completion occurrence incident borrowing dispute proceeding trial study
        appearance bankruptcy insolvency casualty taking suspension interruption exercise
        commercialization development manufacture manufacturing release death ipo
    """,
}
_KINDS = {head: kind for kind, heads in _HEADS.items() for head in heads.split()}
_OCCURRENCE = re.compile(
    r"(?:the|an?|any)(?: \w+)? (?:occurrence|event|consummation|happening|failure|termination)\b"
)


def term_kind(key: Key, meaning: str) -> str:
    """The kind by the term's head noun: "event" in "Event of Default" and "Default Event"."""
    words = [word for word in key if not word.isdigit()] or list(key)
    cut = next((i for i, word in enumerate(words) if i and word in ("of", "in", "for")), None)
    head = words[:cut][-1]
    if head == "code" and not re.search(r"\b(?:Code|Act)\b", meaning):  # "Source Code"
        return "thing"
    if head == "term" and cut and words[-1] in ("use", "service", "sale"):
        return "document"
    return _KINDS.get(head, "event" if _OCCURRENCE.match(meaning) else "thing")
