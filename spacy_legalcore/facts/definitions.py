"""Where a contract defines a term, and by which words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..tables import Cell, find_tables
from .text import ContractText, Extent

# "Buyer's Premises" and "Employers' Liability Policy" may stand in single quotation marks.
_APOSTROPHE = r"'(?=\w)|(?<=s)'(?=(?: [A-Z][\w-]*| of){1,5}'(?!\w)|(?: [a-z-]+){1,3}' means)"
_UNSPACED = r"(?=means\b|shall\b|has the|have the)"
_QUOTE = re.compile(
    r"""(?:(?<![^\s(\[/,:;.-])|(?<=[\d)])(?="[A-Z]))(?:"|''|[ʺ«]) ?"""
    rf"""(?P<term>[\w$#@\[][^"ʺ»\n]{{0,79}}?)[,.;]? ?(?:"|''|[ʺ»])(?:(?![^\W_])|{_UNSPACED})"""
    r"|(?<![^\s(])'(?P<single>(?:[A-Z]|[a-z](?=[\w ]{2,40}' means))"
    rf"""(?:[^"'\n]|{_APOSTROPHE}){{0,60}}?)[,.]?(?:'{_UNSPACED}|(?!{_APOSTROPHE})')"""
)
_ARTICLE = re.compile(r"(?:the|this|an?) (?=[A-Z])")
_MEANS = (
    r"(?:(?:shall|will|each|both|also) ){0,2}(?:means?(?: and includes?)?"
    r"|(?:has|have) the (?:(?!same)\w+ )?meanings?"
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
    rf"(?:(?:[:,.]| -|(?<=[a-z])\"(?= means))?\s(?P<verb>{_MEANS})"
    r"|(?P<mark>:| -|\.)\s(?=[A-Za-z\d$]))"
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
    r"(?:[;,] (?:and|or))?(?:(?<![Ss]ection)(?<![Cc]lause)\s(?:\(?\w{1,4}\)|\d\d?\.[\d.]*))?"
    r"\s*(?:[Tt]he (?:terms? )?|An? )?$"
)
_ROW_NUMBER = re.compile(r"[\d.()a-z]{1,8}|No\.?|#")
_HEADER = re.compile(r"\W*(?:meaning|definition)s?\W*", re.IGNORECASE)
_CELL = re.compile(r"[A-Z][\w&'/()-]+(?: [\w&'/()-]+){0,6}")
_GOES_ON = re.compile(r"[;:,](?: (?:and|or|and/or|plus|less|minus))?\s*$")
_NEXT_ENTRY = re.compile(r'(?:(?<=\n)|(?<=\. ))(?:\d[\d.]* )?"[A-Z][^"\n]{1,60}"(?!\))')
_LOOK_BACK = 400
_MAX_WORDS = 10
_NUMBER_WIDTH = 20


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
    rows = list(_table_rows(contract))
    taken = {lead.term.start for lead in leads}
    for lead in (*rows, *_unquoted_leads(contract)):
        if lead.term.start not in taken:
            taken.add(lead.term.start)
            leads.append(lead)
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


def _table_rows(contract: ContractText) -> Iterator[_Lead]:
    """A term and its meaning in two cells, under a heading or in a section of definitions."""
    source = contract.source
    for table in find_tables(source):
        is_headed = False
        for row in table:
            cells = [cell for cell in row if cell.start < cell.end]
            if len(cells) == 3 and _ROW_NUMBER.fullmatch(source, *cells[0]):
                del cells[0]
            if len(cells) != 2:
                continue
            if _HEADER.fullmatch(source, *cells[1]):
                is_headed = True
            elif lead := _row_lead(contract, cells[0], cells[1], is_headed):
                yield lead


def _row_lead(contract: ContractText, first: Cell, second: Cell, is_headed: bool) -> _Lead | None:
    start, end, meaning = contract.flatten([*first, second.start])
    term = contract.trim(start, end, " \n:\"'")
    if term is None or not (is_headed or _in_glossary(contract, start)):
        return None
    words, verb = contract.words(term), _DEFINING_VERB.match(contract.text, meaning)
    if not _CELL.fullmatch(words) or _NO_TERM.fullmatch(words):
        return None
    is_marked = is_headed or term.start > start
    return _lead(term, verb) if verb else _Lead(term, meaning, False, not is_marked)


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
        end = _end_of_meaning(contract, term, start, limit)
        if end >= limit and limit < len(text):
            tail = contract.before(limit, 40).rstrip("\"'")
            number = _NEXT_NUMBER.search(tail)
            end = max(limit - 40, 0) + (number.start() if number else len(tail))
        yield Site(term, contract.trim(start, max(end, start)), None, is_pointer, is_doubtful)


def _end_of_meaning(contract: ContractText, term: Extent, start: int, limit: int) -> int:
    text = contract.text
    section = contract.section_at(term.start)
    # In an unnumbered list, the section around a term may be an item of the entry before it.
    while section and section.label.endswith(")") and term.start - section.start > _NUMBER_WIDTH:
        section = section.parent
    limit = min(limit, section.end if section else limit)
    end = contract.sentence_at(min(start + 1, len(text))).end
    while end < limit and _GOES_ON.search(contract.before(end, 12)):
        end = contract.sentence_at(end).end
    if end < limit and _in_glossary(contract, term.start):
        end = text.find("\n", end - 1, limit) + 1 or limit
    entry = _NEXT_ENTRY.search(text, start + 2, min(end, limit))
    return entry.start() if entry else end
