"""What every reader says of text that it cannot be sure of."""

import re
from collections.abc import Sequence

UNSEEN = "text that is not shown is left out"
PICTURE = "a picture may hold text, which is not read"
RED = "red text is read as part of the contract, though the colour may mark a deletion"
NO_TEXT = "scanned: it holds pictures and no text; save it as a PDF, and run ocrmypdf on that"


def has_words(text: str) -> bool:
    """Whether it is more than signs and the anchors of an e-signature service, such as /sn1/."""
    return re.search(r"(?<!\S)[$£€(“]?[^\W_]{2}[\w,.)”]*(?!\S)", text) is not None


def is_red(colour: Sequence[float]) -> bool:
    """colour: Red, green and blue, each from 0 to 1."""
    return colour[0] > 0.6 and max(colour[1:3]) < 0.3


def is_white(colour: Sequence[float]) -> bool:
    return min(colour[:3]) > 0.96
