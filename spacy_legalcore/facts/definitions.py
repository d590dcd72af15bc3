"""Where a contract defines a term, and by which words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .text import ContractText, Extent

_QUOTED = (
    r"""(?:(?<![^\s(\[/,:;.-])(?:"|''|[ʺ«])[ ]?(?P<term>[\w$#@\[][^"ʺ»\n]{0,79}?)[,.;]?[ ]?"""
    r"""(?:"|''|[ʺ»])(?![^\W_])|(?<![^\s(])'(?P<single>[A-Z][^"'\n]{0,60}?)[,.]?'(?!\w))"""
)
_QUOTE = re.compile(_QUOTED)
_ARTICLE = re.compile(r"(?:the|this|an?) (?=[A-Z])")
_MEANS = (
    r"(?:(?:shall|will|each|both|also) ){0,2}(?:means?|(?:has|have) the (?:(?!same)\w+ )?meanings?"
    r"|(?:(?:is|are|be) defined|defined as)|refers? to|(?:be (?:deemed|construed|understood) to) "
    r"(?:mean|include))\b"
)
_OTHER_NAMES = (
    r'(?:(?:,| ?/|,? (?:or|and|and/or))(?: the (?:sign|symbol|term))? ?"[^"\n]{1,60}"){0,5}'
)
_QUALIFIER = (
    r"(?:,? \(?(?:as|when|whenever|wherever|with|in|of|for|on|at|means|including|and|or|used)\b"
    r'[^"\n.;:]{0,100}?\)?)??'
)
_DEFINING_VERB = re.compile(rf"{_OTHER_NAMES}{_QUALIFIER}[,:]?(?: -)?\s?(?P<verb>{_MEANS})", re.I)
# These define only a term that opens its sentence, or follows "the term".
_WEAK_VERB = re.compile(
    rf"{_OTHER_NAMES}(?:\s?[:-]|(?: as used \w+(?: this \w+)?,?)? (?:(?:shall|will) )?"
    r"(?:includes?|is|are|be|consists? of)\b(?! not))"
)
_OPENS = re.compile(
    r"(?:^|[\n.;:] ?|\d |\(?\w{1,4}\) )(?:(?:The|An?) )?$|\b[Tt]he (?:term|word)s? $"
)
_NAMING = re.compile(
    r"(?:\b(?:referred|refer) to\b[^\"().;]{0,70}\bas|\b(?:called|termed)|\bherein(?:after)?"
    r"(?: as)?,?|(?:individually|collectively|together|jointly|herein|hereinafter)(?: known)? as"
    r"|\b(?:each|collectively|individually|together),?)(?: (?:the|an?))? $",
    re.IGNORECASE,
)
_IN_BRACKETS = re.compile(
    r"(?:\( ?|(?:\b(?:the|an?|this|each|as|or|and|its|our|your|collectively|individually|together"
    r"|jointly|herein|hereinafter|hereafter|called|being|them)|[,:;/\"]) ?)$",
    re.IGNORECASE,
)
_MERE_MENTION = re.compile(
    r"\b(?:e\.g|i\.e|such as|for example|entitled|titled|captioned|heading|caption|see|marked"
    r"|labell?ed|words?|phrases?|definitions? of|meaning of|known as|d/?b/?a|not)\b[^,]{0,40},? ?$",
    re.IGNORECASE,
)
_CLOSES = re.compile(
    r"\s?[),;/]|\s(?:or|and|and/or|which|each|as|in|if|with|for|collectively)\b|\s\""
)
_BORROWED = re.compile(r",? \(?(?:as (?:\w+ ){0,4}defined|within the meaning)")
_WORD = r"[A-Z][\w&'/-]*+"
_TERM = rf"{_WORD}(?: (?:(?:of|and|for|in|to|the|on|&) ){{0,2}}(?:{_WORD}|\d\b)){{0,6}}"
_UNQUOTED = re.compile(
    rf"(?:^|(?<=[\n\"])|(?<=[.;:)\d] ))(?:(?:The term|The|An?) )?(?P<term>{_TERM}(?:\(s\))?)"
    rf"(?:(?:[:,.]| -)?\s(?P<verb>{_MEANS})|(?P<mark>:| -|\.)\s(?=[A-Za-z\d$]))"
)
_UNQUOTED_VERB = re.compile(r"means?\b|meanings?\b")
_BRACKETED = re.compile(
    r"\((?:(?:[Hh]ere(?:in)?after|herein),? (?:(?:referred to as|called) )?(?:the )?"
    r"|(?:(?:each|together|collectively),? )?(?:[Tt]he|this) "
    rf"|(?=[\w ]{{3,40}} (?:Date|Term|Period)\)))(?P<term>{_TERM})\)"
)
_NO_TERM = re.compile(
    r"(?i:(?:section|article|clause|exhibit|schedule|annex|appendix)\b.*|this\b.*|such\b.*|it|that"
    r"|which|definitions?|interpretation|defined terms|note|example|where|.*\b(?:name|title)"
    r"|general|and|or|the)"
)
_GLOSSARY = re.compile(r"defin|glossary|key terms", re.IGNORECASE)
_POINTER = re.compile(r"meanings?$|defined$", re.IGNORECASE)
_CLAUSE_BREAK = re.compile(r".*(?:[;:\n]|\"\)|\b(?:between|among|WHEREAS|Whereas)\b)", re.DOTALL)
_LEADING_JOINER = re.compile(r"[\s,]*(?:(?:and|or)(?=[\s,])[\s,]*)?(?:\(\w{1,4}\) )?")
_NEXT_NUMBER = re.compile(
    r"(?:[;,] (?:and|or))?(?:\s\(?\w{1,4}\)|\s\d\d?\.[\d.]*)?\s*(?:The term |An? )?$"
)
_LOOK_BACK = 400
_MAX_WORDS = 10


class Site(NamedTuple):
    """One place where a term is defined.

    bracket: The brackets around a term that names the words before them.
    is_pointer: Whether it only says where the meaning is given.
    is_doubtful: Whether only its layout marks it, so that it counts only if the term is used.
    """

    term: Extent
    meaning: Extent | None
    bracket: Extent | None = None
    is_pointer: bool = False
    is_doubtful: bool = False


class _Lead(NamedTuple):
    """A term that its meaning follows."""

    term: Extent
    meaning_start: int
    is_pointer: bool
    is_doubtful: bool = False


def find_sites(contract: ContractText) -> list[Site]:
    """Every definition, in order. A term may have several."""
    text = contract.text
    leads, sites = [], []
    for quote in _QUOTE.finditer(text):
        start, end = quote.span(quote.lastgroup or 0)
        article = _ARTICLE.match(text, start, end)  # British drafters write ("the Buyer").
        term = Extent(article.end() if article else start, end)
        is_quotation = text.count(" ", *term) >= _MAX_WORDS or _BORROWED.match(text, quote.end())
        if is_quotation and not _DEFINING_VERB.match(text, quote.end()):
            continue
        if lead := _quoted_lead(contract, quote, term):
            leads.append(lead)
        elif site := _naming_site(contract, quote, term):
            sites.append(site)
    leads += _unquoted_leads(contract)
    for match in _BRACKETED.finditer(text):
        if not _NO_TERM.fullmatch(match["term"]):
            meaning = _words_before(contract, match.start())
            sites.append(
                Site(Extent(*match.span("term")), meaning, Extent(*match.span()), False, True)
            )
    return sorted([*sites, *_complete(contract, sorted(leads))], key=lambda site: site.term)


def _quoted_lead(contract: ContractText, quote: re.Match[str], term: Extent) -> _Lead | None:
    text, end = contract.text, quote.end()
    if (verb := _DEFINING_VERB.match(text, end)) and verb[0].count(")") <= verb[0].count("("):
        return _lead(term, verb)
    if text[term.start].islower() and not contract.before(quote.start(), 5).endswith("term "):
        return None
    opening = _OPENS.search(contract.before(quote.start(), 16))
    if opening and (weak := _WEAK_VERB.match(text, end)):
        return _Lead(term, weak.end(), False)
    is_entry = opening and text[end - 2] != "," and _in_glossary(contract, end)
    if is_entry and re.match(r"\.?\s(?:[A-Z]|(?:the|an?|any|all) )", text[end : end + 6]):
        return _Lead(term, end, False)
    return None


def _lead(term: Extent, match: re.Match[str]) -> _Lead:
    is_pointer = _POINTER.search(match["verb"]) is not None
    return _Lead(term, match.start("verb") if is_pointer else match.end(), is_pointer)


def _naming_site(contract: ContractText, quote: re.Match[str], term: Extent) -> Site | None:
    """A term that follows what it names: `(the "Services")`, `referred to as "Buyer"`."""
    text, start = contract.text, quote.start()
    before = contract.before(start, 100)
    opening = open_bracket(text, start)
    if opening is not None:
        lead_in = text[max(opening, start - 60) : start]
        if (
            _IN_BRACKETS.search(lead_in[-14:])
            and _CLOSES.match(text, quote.end() - (quote[0][-2] == ",") * 2)
            and (_NAMING.search(lead_in) or not _MERE_MENTION.search(lead_in))
        ):
            closing = text.find(")", quote.end(), quote.end() + _LOOK_BACK) + 1 or quote.end()
            return Site(term, _words_before(contract, opening), Extent(opening, closing))
    # The second name in `called "Buyer" or "you"` counts too.
    naming = _NAMING.search(re.sub(r'"[^"]{1,60}",? (?:or|and)(?: the| an?)? $', "", before))
    if naming:
        naming_start = start - len(before) + naming.start()
        return Site(term, _words_before(contract, naming_start), Extent(naming_start, quote.end()))
    return None


def open_bracket(text: str, position: int) -> int | None:
    """Where the round bracket opens that is still open at a position."""
    limit = max(position - _LOOK_BACK, 0)
    depth = 0
    while True:
        position = max(text.rfind("(", limit, position), text.rfind(")", limit, position))
        if position < 0:
            return None
        depth += 1 if text[position] == ")" else -1
        if depth < 0:
            return position


def _words_before(contract: ContractText, position: int) -> Extent | None:
    """The clause that ends at a position."""
    text = contract.text
    position = len(contract.before(position, 3).rstrip()) + max(position - 3, 0)
    start = contract.sentence_at(max(position - 2, 0)).start
    if start < position - _LOOK_BACK:
        start = text.find(" ", position - _LOOK_BACK, position) + 1 or position
    for pattern in (_CLAUSE_BREAK, _LEADING_JOINER):
        if (skipped := pattern.match(text, start, position)) and skipped.end() < position - 2:
            start = skipped.end()
    return contract.trim(start, position, " \n,;:-")


def _unquoted_leads(contract: ContractText) -> Iterator[_Lead]:
    """`Services means ...` anywhere, and `Services: ...` in a section of definitions."""
    text = contract.text
    found = {}
    for verb in _UNQUOTED_VERB.finditer(text):
        for match in _UNQUOTED.finditer(text, max(verb.start() - 100, 0), verb.end() + 1):
            if match["verb"]:
                found[match.start("term")] = _lead(Extent(*match.span("term")), match)
    reached = 0
    for section in contract.sections:
        if section.start >= reached and _GLOSSARY.search(section.title):
            reached = section.end
            for match in _UNQUOTED.finditer(text, section.start, section.end):
                if match["mark"] and _is_glossary_entry(contract, match):
                    term = Extent(*match.span("term"))
                    found.setdefault(term.start, _Lead(term, match.end(), False, is_doubtful=True))
    for lead in found.values():
        words = text[slice(*lead.term)]
        if len(words) > 1 and not _NO_TERM.fullmatch(words) and not _GLOSSARY.search(words):
            yield lead


def _is_glossary_entry(contract: ContractText, match: re.Match[str]) -> bool:
    """Whether `Term: ...` or `Term. ...` opens an item."""
    section = contract.section_at(match.start())
    opens_item = section is not None and match.start() - section.start <= len(section.label) + 10
    if match["mark"] == ".":
        # "1.2 Headings. Headings are for convenience" defines nothing.
        return opens_item and _starts_meaning(contract.text, match.end())
    return opens_item or contract.before(match.start(), 2).endswith(("\n", ". ", "; "))


def _starts_meaning(text: str, position: int) -> bool:
    sentence = text[position : position + 200].partition(". ")[0]
    is_phrase = not re.search(r"\b(?:shall|will|is|are|has|have|means)\b", sentence[:60])
    return is_phrase and re.match(r"(?:The|An?|Any|All|Each|Those) ", sentence) is not None


def _in_glossary(contract: ContractText, position: int) -> bool:
    return any(_GLOSSARY.search(section.title) for section in contract.sections_at(position))


def _complete(contract: ContractText, leads: list[_Lead]) -> Iterator[Site]:
    """End each meaning with its sentence or, in a list of definitions, with its item."""
    text = contract.text
    limit = following = len(text)
    for term, start, is_pointer, is_doubtful in reversed(leads):
        # Terms that share a verb share a meaning.
        if following > start:
            limit = following
        following = term.start
        end = contract.sentence_at(min(start + 1, len(text))).end
        section = contract.section_at(term.start)
        item_end = min(limit, section.end if section else limit)
        if end < item_end and contract.before(end, 2).rstrip().endswith((":", ";")):
            end = item_end if item_end < len(text) or section else end
        elif end < item_end and _in_glossary(contract, term.start):
            end = text.find("\n", end - 1, item_end) + 1 or item_end
        if end >= limit and limit < len(text):
            tail = contract.before(limit, 24).rstrip("\"'")
            number = _NEXT_NUMBER.search(tail)
            end = max(limit - 24, 0) + (number.start() if number else len(tail))
        yield Site(term, contract.trim(start, max(end, start)), None, is_pointer, is_doubtful)
