"""The notice, or the time to cure, that must pass before a party can terminate."""

import re

from .periods import Period, PeriodMatch, find_periods

_REACH = 200
_NOTICE_AFTER = re.compile(
    r"(?i)(?:[\s'’,)]|\b(?:s|prior|advanced?|written|previous|of|period|formal)\b)*noti(?:ce|fication)"
)
_NOTICE_BEFORE = re.compile(
    r"(?i)\bnotice (?:period )?(?:in writing )?(?:to (?:\w+ ){1,3})?(?:of )?"
    r"(?:at least |not? less than )?$"
)
_IN_ADVANCE = re.compile(r"(?i)['’]? (?:in advance|prior to|before)\b")
_FROM_NOTICE = re.compile(
    r"(?i)(?: period)? (?:after|following|of|from) (?:[\w'’-]+ ){0,9}?noti[cf]"
)
_CURES = re.compile(r"(?i)\b(?:(?:un)?(?:cur(?:e|ed|ing)|remed(?:y|ied)|correct(?:ed)?)\b|rectif)")
_GOES_ON = re.compile(r"(?i)\b(?:continu|remain|persist)")
_WITHIN = re.compile(r"(?i)\b(?:within|before|later than) (?:[\w-]+ ){0,3}$")
_SAME = re.compile(r"(?i)\b(?:such|said|that|the|this) (?:period of )?$")
_IN_NOTICE = re.compile(
    r"(?i)\b(?:within|during) (?:the period of (?:such|said|that|the) notice"
    r"|(?:such|said|that|the) notice period)"
)
_CONDITION = re.compile(r"(?i)\b(?:if|in the event|should)\b|:|\((?:a|i|1)\)")


def read_notice(sentence: str, ground: str, *, is_sole: bool) -> Period | None:
    """None unless the sentence states one period that surely goes with the ground.

    is_sole (bool): Whether the sentence gives no other ground.
    """
    text = " ".join(sentence.split())
    notices, cures = [], []
    for match in find_periods(text):
        if _is_notice(text, match):
            notices.append(match)
        elif _is_cure(text, match):
            cures.append(match)
    if not is_sole and ground != "convenience":
        # Of several grounds, only the opening words speak for all.
        condition = _CONDITION.search(text)
        if any(condition and match.start > condition.start() for match in notices):
            return None
    if ground != "breach":
        cures = cures if is_sole and ground != "convenience" else []
    # "Unless it is cured within those 30 days" is the notice again, and no more time.
    cures = [m for m in cures if not _SAME.search(text, max(m.start - 20, 0), m.start)]
    if notices and _IN_NOTICE.search(text):
        cures = [match for match in cures if match.period != notices[0].period]
    periods = {match.period for match in notices + cures}
    if len(periods) != 1 or (notices and cures):
        return None
    period = periods.pop()
    return period if period.amount is not None else None


def _is_notice(text: str, match: PeriodMatch) -> bool:
    lead = text[max(match.start - _REACH, 0) : match.start]
    if _NOTICE_AFTER.match(text, match.end) or _NOTICE_BEFORE.search(lead):
        return True
    if _IN_ADVANCE.match(text, match.end):
        return "noti" in lead.lower()
    is_limit = _WITHIN.search(lead) or _CURES.search(lead) or _GOES_ON.search(lead)
    return bool(_FROM_NOTICE.match(text, match.end)) and not is_limit


def _is_cure(text: str, match: PeriodMatch) -> bool:
    lead = text[max(match.start - _REACH, 0) : match.start].rpartition(";")[2]
    rest = text[match.end : match.end + _REACH // 2].partition(";")[0]
    goes_on = _GOES_ON.search(lead) and _FROM_NOTICE.match(rest)
    return bool(_CURES.search(lead) or _CURES.search(rest) or goes_on)
