"""The legal name of a company or a person, read from where it starts."""

import re

from .text import Extent

ROLE = (
    r"(?:party [a-d]|(?:sub)?licens[eo][er]|(?:sub)?less[eo][er]|landlord|tenant|buyer|seller"
    r"|purchaser|vendor|supplier|customer|client|provider|(?:sub)?contractor|consultant|company"
    r"|employe[er]|executive|borrower|lender|guarantor|franchis[eo][er]|distributor|reseller"
    r"|manufacturer|owner|architect|sponsor|discloser|recipient|carrier|shipper|investor|agent"
    r"|maker|payee|holder|issuer)"
)
LEGAL_FORM = (
    r"(?:(?i:inc|corp|ltda?|limited(?! (?:li|part|comp))|l\.? ?l\.? ?[cp]|l\.?p|plc"
    r"|p\.l\.c|gmbh|aktiengesellschaft|pte|pty|pvt|bhd|s\.?[aà]\.? ?r\.?l|s\.?p\.a|s\.?r\.l|s\.a\.s"
    r"|pllc|ulc|national association)|C(?i:orporation|ompany)|N\.?A|S\.?A\.?S?|B\.?V|A\.?G|AB|A/S"
    r"|I(?i:ncorporated)|S/A|KG|K\.K|Oyj?|P\.?C|SpA|G\.I\.E|F\.?S\.?B"
    # These are also Colorado, Nevada, a county and the south-east.
    r"|C[oO](?!,? \d| [A-Z][a-z]+,)|N\.V|(?<!, )NV|(?<!\d )SE)(?![\w-]| \d{5})"
)
_STOP = (
    r"(?!(?i:and|whereas|recitals?|witnesseth|hereinafter|herein|having|with|whose|located|d/?b/?a"
    r"|by|address|dated?|effective|this|as|is|an|background|between|attn|attention|name|title"
    r"|party [a-d])\b(?![-.]\w)|A [A-Z][A-Za-z]+ (?i:corp|limited|company))"
)
_WORD = rf"{_STOP}(?:[A-ZÀ-Þ]|\d+-?[A-Za-z]|[a-z]{{1,3}}[A-Z\d]|[a-z]-|[a-z]+\.com)[\w&'@+!/.®™-]*+"
_LINK = (
    r"(?:(?:of|the|for|de|du|des|la|van|von|der|&|-|\+|\([A-Z][A-Za-z. ]{1,20}\)|\d{1,4}) ){0,2}"
)
_WORDS = rf"(?:\d{{1,9}} )?{_WORD}(?: {_LINK}{_WORD}){{0,11}}(?: \([A-Z]\w+\)(?=, {LEGAL_FORM}))?"
# "Keefe, Bruyette & Woods, Inc." and "Salt and Vine Ltd".
_JOINED = (
    rf"(?:(?:,(?: {_WORD}){{1,3}}(?= &))? (?:and|AND|&)(?: {_WORD}){{1,4}}"
    rf"(?:(?=,? {LEGAL_FORM})|(?i:(?<=association)|(?<= bank)|(?<= trust))))?"
)
_ENDING = (
    rf"(?:(?: ?, ?| ){LEGAL_FORM}\.?){{0,3}}(?:,? (?:Jr\.?|Sr\.?|III|II|M\.D\.|Ph\.D\.)(?!\w))?"
)
_NAMES = {False: re.compile(_WORDS + _ENDING), True: re.compile(_WORDS + _JOINED + _ENDING)}
_FORM = re.compile(
    rf"(?<=[ ,]){LEGAL_FORM}\.?(?:,? ?{LEGAL_FORM}\.?|(?<=[nNyY]) (?:of|OF)(?: [A-Z]\w+){{1,3}})*"
)
_OFFICE = re.compile(r"(?:Chief \w+ Officer|(?:Vice )?President|Chairman|Secretary) of (?=[A-Z])")
_GOES_ON = re.compile(r"(?i:company|corporation|limited|co) [A-Z(]")
_SENTENCE_END = re.compile(r"(?<=[A-Za-z]{4})(?<!Corp|CORP|Ltda|LTDA|Bros|BROS)\.(?= |$)")
_NO_NAME = re.compile(
    r"(?:.|cover page|notices?|signature|print|company limited|authori[sz]ed (?:officer|sign).*)|"
    r".+ (?-i:the) company|"
    r"(?:the|each|such|any|all|both|either|in|if|it|for|section|article|exhibit|schedule|page|suite"
    r"|part(?:y|ies)|(?:the )?(?:united )?states?(?: of.*)?|u\.?s\.?a?\.?)(?: [\d.]+)?"
    r"|.*\b(?:date|street|avenue|road|exhibit|amendment|parties)|.*\b(?:agreement|floor|suite)\b.*",
    re.IGNORECASE,
)
_DESCRIPTION = re.compile(
    r",?\s?\(?(?:an?|A|An|AN) (?:[\w.'-]+ ){0,6}?"
    r"(?i:corporation|company|partnership|individual|trust"
    r"|bank|association|entity|resident|llc|society|institution|organi[sz]ation|citizen|person"
    r"|subsidiary|division)\b|,? (?:residing|individually)"
    r"|,? (?:having|with|whose) (?:\w+ ){0,3}(?:offices?|place|address)"
    r"|,? (?:doing business as|d/b/a) "
    r"|,? (?:acting )?(?:in its capacity )?as (?:the )?(?:\w+ ){0,2}"
    r"(?i:agent|lender|borrower|trustee|guarantor)"
)


def read_name(text: str, start: int, end: int, *, joined: bool = True) -> Extent | None:
    """The name that starts at a position. It ends with its legal form, if it has one.

    joined (bool): Whether it may hold an "and".
    """
    if office := _OFFICE.match(text, start, end):
        start = office.end()
    match = _NAMES[joined].match(text, start, end)
    if match is None:
        return None
    stop = _SENTENCE_END.search(text, start, match.end())
    end = stop.start() if stop else match.end()
    for form in _FORM.finditer(text, start, end):
        # "Oak Company Holdings Ltd" goes on, and "Oak Ltd 5 High St" does not.
        if not (form[0].isalpha() and _GOES_ON.match(text, form.start(), end)):
            end = form.end()
            break
    return None if _NO_NAME.fullmatch(text, start, end) else Extent(start, end)


def has_legal_form(name: str) -> bool:
    return _FORM.search(name) is not None


def is_described(text: str, position: int) -> bool:
    """Whether words such as ", a Delaware corporation" stand at a position."""
    return _DESCRIPTION.match(text, position) is not None
