"""Where sentences start in flat text, going by punctuation and paragraphs."""

import re

PAGE_FURNITURE = (
    r"(?:(?:Page |PAGE )?-? ?(?:[A-Z]-)?\d{1,3}(?: of \d{1,3})? ?-?|<PAGE>|[-_=]{3,200}+"
    r"|Source: [^\n]{1,90}?\d/\d\d?/\d{4})"
)

# These stand before a name or a number, so they never end a sentence.
_LEADING_ABBREVIATIONS = re.compile(
    r"(?i:mr|mrs|ms|messrs|dr|prof|hon|st|ste|mt|ft|pte|pty|pvt|sdn|v|vs|e\.g|i\.e|cf|viz|attn"
    r"|approx|incl|tel|fax|ext|dept|reg|fed|treas|rev|proc|civ|gen|stat|ann|cal|del|u\.s\.c|c\.f\.r)"
)
# These end a sentence only if what follows plainly begins one.
_ABBREVIATIONS = re.compile(
    r"(?i:inc|corp|co|ltd|bhd|bros|jr|sr|esq|etc|al|seq|nos?|secs?|arts?|para|par|ch|cl|vol|pp|ex"
    r"|exh|sch|app|fig|ave|blvd|rd|hwy|bldg|fl|apt|assn|mfg|intl|int'l|ph\.d|ref|sq|lbs?|oz|pat|ser"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|(?:[a-z]\.)*[a-z])"
    # In the names of codes, courts and reports. Some are also words, so the capital counts.
    r"|(?i:subd|subsec|subch|tit|pt|regs|supp|cir|govt|gov't|oblig|admin|prac|bankr|stats)"
    r"|Bus|Com|Comm|Comp|Cons|Consol|Const|Crim|Ct|Dist|Div|Educ|Emp|Envtl|Evid|Exec|Fam|Fin|Gov"
    r"|Ins|Int|Jud|Lab|Ltr|Mun|Op|Ord|Pen|Prob|Prop|Pub|Rel|Rem|Res|Rul|Sess|Sup|Super|Temp|Transp"
    r"|Unif|Util|Veh|Ala|Ariz|Ark|Colo|Conn|Fla|Ga|Ill|Ind|Kan|Ky|La|Mass|Md|Mich|Minn|Miss|Mo"
    r"|Mont|Neb|Nev|Okla|Pa|Tenn|Tex|Va|Vt|Wash|Wis|Wyo|BUS|COM|LAB|TEX|FLA|PUB"
)
# A letter after one of these is its name, and neither an initial nor an article.
LETTERED = (
    r"(?i:exhibit|schedule|annex|annexure|appendix|appendice|attachment|addendum|rider|party|part"
    r"|article|section|paragraph|clause|phase|class|series|tranche|tier|plan|option|table|form)"
)
_NAMED_LETTER = re.compile(
    rf"\b{LETTERED}(?i:e?s)?\s++(?:[A-Z],?\s++(?i:(?:and|or|to|through)\s++)?)*[A-Z]\Z"
)
OPENING_WORD = (
    r"(?:The|This|These|Those|That|Each|Either|Neither|Any|All|No|None|Nothing|If|In|It|Its|As|At"
    r"|An?(?= )|For|On|Upon|Unless|Except|Subject|Notwithstanding|During|Within|Without|When|Where"
    r"|While|Such|Both|We|You|They|There|To|After|Before|Prior|However|Further|Accordingly|Should"
    r"|WHEREAS|Whereas|NOW|Now|THE|THIS|EACH|NEITHER|EXCEPT|IN)\b"
)
_OPENING_WORD = re.compile(OPENING_WORD)
_GAP = re.compile(r"""[.?!\n](?:(?<=\n)|["')\]]{0,3}+[ \n])""")
_LAST_WORD = re.compile(r"[A-Za-z.']*\Z")
_CONTINUATION = re.compile(rf"(?:{PAGE_FURNITURE}[ \n]){{0,3}}[a-z]")
_FURNITURE = re.compile(rf"(?:{PAGE_FURNITURE}\n){{1,3}}")
_UNFINISHED = re.compile(r"(?:,| (?:the|an?|of|to|in|by|for|with|any|such|this|that|its))\n")


def find_sentence_starts(text: str) -> list[int]:
    starts = [0]
    resume = 0
    for gap in _GAP.finditer(text):
        stop, start = gap.span()
        if start <= resume:
            continue
        if text[start - 1] == " ":
            is_only_a_number = start - starts[-1] < 7 and text[starts[-1]].isdigit()
            if not is_only_a_number and _ends_sentence(text, stop, start):
                starts.append(start)
        elif not _CONTINUATION.match(text, start):
            # A page break may fall in the middle of a sentence.
            furniture = _FURNITURE.match(text, start)
            if furniture and _UNFINISHED.search(text, max(start - 6, 0), start):
                resume = furniture.end()
            else:
                starts.append(start)
    return starts


def follows_named_letter(text: str, stop: int) -> bool:
    """Whether the full stop at `stop` is that of "Schedule A.", and so no part of an initial."""
    return _NAMED_LETTER.search(text, max(stop - 80, 0), stop) is not None


def _ends_sentence(text: str, stop: int, start: int) -> bool:
    if text[start].islower() or text[start] in ",;:.&)":
        return False
    if text[stop] != ".":
        return True
    last = _LAST_WORD.search(text, max(text.rfind(" ", max(stop - 9, 0), stop), stop - 9, 0), stop)
    word = last[0] if last else ""
    if len(word) == 1 and follows_named_letter(text, stop):
        return text[start].isupper() or text[start] == '"'
    if _LEADING_ABBREVIATIONS.fullmatch(word):
        return word == "V" and _OPENING_WORD.match(text, start) is not None
    if _ABBREVIATIONS.fullmatch(word):
        if start - stop > 2:
            return text[start].isupper()
        return _OPENING_WORD.match(text, start) is not None
    return True
