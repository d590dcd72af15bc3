"""Whose sections a citation means, going by words such as "hereof" and "of the Code"."""

import re
from collections import Counter
from enum import Enum, auto

from .citations import KEYWORDS, Citation
from .text import ContractText

_OWNER = re.compile(
    r",?\s(?i:(?P<here>here(?:of|in|to|under)|above|below|attached|(?:of|to|in) (?:this|these)\b)"
    r"|(?P<there>there(?:of|in|to|under)|of (?:such|said|that|each such)\b|to that certain))"
    r"|\s(?P<link>of|OF|to|under|in) (?i:(?:the|an?|your|our|its) (?:attached |applicable )?)?"
    rf"(?!(?i:{KEYWORDS}|part)s?\b)"
    r"(?P<name>(?:\d{4} )?[A-Z][\w.'&-]*(?: (?:and |of )?[A-Z][\w.'&-]*){0,6}|(?:main )?agreement)"
)
_STATUTE_BEFORE = re.compile(
    r"(?:U\.? ?S\.? ?C\.?(?:A\.)?|C\.? ?F\.? ?R\.?|\b(?:Code|CODE|Act|Regulations?|Regs?\.|Stat\."
    r"|Statutes?|Laws?|ERISA|UCC|IRC|FAR|DFARS|Ann\.|Rule|(?:Title|Chapter) \w+)\)?),? \(?$"
)
_STATUTE_AFTER = re.compile(
    r" (?:[A-Z][a-z]+ ){1,4}(?:Act|Code)\b| (?:GDPR|BGB|UCC|TFEU)\b|, Township \d"
)
_SEC_FORM = re.compile(r"13[DEG](?:-\d)?|14[ACD](?:-\d)?")
_DOCUMENT = re.compile(
    r"(?:agreement|contract|lease|licen[cs]e|plan|act|code|regulation|indenture|form|subpart)s?\b"
)
_SELF = re.compile(
    r"(?:[Tt]his|THIS|[Tt]hese) ((?:[A-Z][\w-]+ ){0,4}?"
    r"(?i:agreement|contract|lease|amendment|addendum|(?-i:Terms)|plan|note|licen[cs]e))\b"
)
_AND = re.compile(r",?\s(?:and|or|and/or)\s")
_COMMA = re.compile(r",\s")
_INSIDE = re.compile(r" (?:of|in|to) (?:this |the )?", re.IGNORECASE)


class Owner(Enum):
    UNSAID = auto()
    HERE = auto()
    # The contract as a whole, which matters where an attachment cites it.
    BODY = auto()
    OTHER = auto()


class Owners:
    """The owner of each citation, and whether it lies inside the next: "clause 2 of Annex A"."""

    def __init__(
        self, contract: ContractText, citations: list[Citation], *, is_amendment: bool
    ) -> None:
        self.contract = contract
        own = (m for m in _SELF.finditer(contract.text) if not contract.is_attached(m.start()))
        names = Counter(match[1].lower() for match in own)
        self.kind = max(names, key=names.__getitem__, default="agreement").split()[-1]
        if is_amendment:
            self.kind = "amendment"
        self.own_names = {name for name in names if name.endswith(self.kind)} | {self.kind}
        if not self.is_supplement:
            self.own_names |= {"agreement", "main agreement"}
        self.of = list(map(self._stated, citations))
        self.is_inside_next = [False] * len(citations)
        in_list = False
        for i in reversed(range(len(citations) - 1)):
            gap = (contract.text, citations[i].end, citations[i + 1].start)
            in_list = bool(_AND.fullmatch(*gap) or (in_list and _COMMA.fullmatch(*gap)))
            is_other_kind = citations[i].keyword != citations[i + 1].keyword
            self.is_inside_next[i] = is_other_kind and _INSIDE.fullmatch(*gap) is not None
            # The last words of "Section 13 or Section 15 of the Act" hold for both.
            may_narrow = is_other_kind and not citations[i].is_attachment
            is_narrowed = may_narrow and _COMMA.fullmatch(*gap)  # "Article 2, Paragraph 1 of"
            if self.of[i] is Owner.UNSAID and (in_list or is_narrowed or self.is_inside_next[i]):
                self.of[i] = self.of[i + 1]

    @property
    def is_supplement(self) -> bool:
        """Whether "the Agreement" is another document."""
        return self.kind in ("amendment", "addendum")

    def _stated(self, citation: Citation) -> Owner:
        text = self.contract.text
        if citation.is_this:
            return Owner.HERE
        is_form = citation.is_attachment and _SEC_FORM.fullmatch(citation.places[0].number)
        if is_form or _STATUTE_AFTER.match(text, citation.end):
            return Owner.OTHER
        if _STATUTE_BEFORE.search(self.contract.before(citation.start, 16)):
            return Owner.OTHER
        match = _OWNER.match(text, citation.end)
        if match is None:
            return Owner.UNSAID
        if match["here"]:
            names_contract = _SELF.match(text, match.end() - len("this"))
            return Owner.BODY if names_contract and not self.is_supplement else Owner.HERE
        if match["there"]:
            return Owner.OTHER
        name = match["name"].lower().rstrip(".").partition(". ")[0]
        if name in self.own_names:
            return Owner.BODY
        is_document = match["link"].lower() == "of" or _DOCUMENT.search(name)
        return Owner.OTHER if is_document else Owner.UNSAID
