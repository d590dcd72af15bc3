"""Which verbs a time limit belongs to."""

import re

from .acts import Act, needs_no_actor
from .clauses import MAIN, PROVISO, Clause, Clauses
from .deadlines import Limit, names_date
from .lexicon import verb_form, word_set
from .tokens import Tokens
from .verbs import Verbs

# A new clause or a joined verb, which a limit before it belongs to.
_PREDICATE = re.compile(
    r"(?:[^.;MV]{0,14},)?(?:[Xo]|X&X|d[NCvP]{1,3})a?M|,[^.;MV,r]{1,8}M|,a?M|,?a?(?:V|v[dX])"
)
# A participle and what may part it from its limit: "given in writing to Buyer within".
_PARTICIPLE = re.compile(r"P(?:a|[pLt]{1,2}d?[XNCG]{1,2}){0,3}\Z")
_NOTICE_VERBS = word_set("give provide send deliver serve furnish receive")
_BACKWARDS = word_set("before prior preceding")
_HAPPENING = word_set("arising occurring existing accruing outstanding")
_TIMED_NOUNS = word_set("notice application request")
_TIMED_VERBS = word_set(
    "cure remedy rectify correct dismiss discharge resolve exercise due payable"
)


class Timing:
    def __init__(self, words: Tokens, clauses: Clauses, verbs: Verbs) -> None:
        self._words, self._tags, self._texts = words, words.tags, words.texts
        self._clauses, self._verbs = clauses, verbs
        # A limit that waits for its verb, and the clause that it stands in.
        self.pending: tuple[Limit, Clause] | None = None

    def claim(self, clause: Clause) -> Limit | None:
        """The limit that stood before the clause's new verb."""
        if self.pending is None:
            return None
        limit, home = self.pending
        if clause is not home and (clause.kind not in (MAIN, PROVISO) or limit.end < clause.start):
            return None
        self.pending = None
        return limit

    def attach(self, limit: Limit) -> None:
        tags, recent, stack = self._tags, self._verbs.recent, self._clauses.stack
        if recent and recent[-1].lemma == "exceed" and recent[-1].at > limit.start:
            recent.pop()  # The verb of "not to exceed ten days" is part of the limit.
        last, before = recent[-1] if recent else None, tags[limit.start - 1]
        if limit.is_notice or "notice" in self._texts[limit.start - 4 : limit.start]:
            self._attach_to_giving(limit)
        if limit.is_allowance:
            self._verbs.read_infinitive(limit.end)
            if act := self._verbs.acts.get(limit.end + 1):
                act.limit = limit
        elif last is not None and last.at > limit.start:
            last.fronted = _better(last.fronted, limit)  # "shall, within a day, pay"
        elif self._attach_to_participle(limit):
            pass
        elif last is not None and last.form == "t" and stack[-1].head is None and before != ",":
            _share(last, limit)  # "Failure to object within ten days shall"
        elif stack[-1].head is None and tags[limit.start - 2 : limit.start] == "X,":
            self._wait(limit, stack[-1])
        elif stack[-1].head is None and (len(stack) == 1 or limit.start <= stack[-1].start + 1):
            # In "Storage before shipment shall be ...", the phrase describes the subject.
            if not (limit.obligations_only and before in "NvsCG" and tags[limit.end] == "M"):
                self._wait(limit, stack[-1])
        elif before in ".;T&,E" and (ahead := _PREDICATE.match(tags, limit.end)):
            if ahead[0].endswith("M"):
                waiting = next((clause for clause in stack if clause.head is None), stack[0])
                self._wait(limit, waiting)
            elif before == "," and ahead[0][0] == "," and tags[limit.start - 2] != "&":
                self._attach_to_verb(limit)
            else:
                self._wait(limit, stack[-1])
        elif last is not None:
            self._attach_to_verb(limit)

    def _wait(self, limit: Limit, clause: Clause) -> None:
        self.pending = _better(self.pending and self.pending[0], limit), clause

    def _attach_to_giving(self, limit: Limit) -> None:
        """Handle "upon giving Buyer ten days' notice", where no verb governs the gerund."""
        i = self._tags.rfind("G", limit.start - 6, limit.start)
        if i < 0 or i in self._verbs.acts:
            return
        lemma = verb_form(self._texts[i])[0]
        if lemma in _NOTICE_VERBS:
            giver = (i - 1, i) if self._tags[i - 1] == "X" else None
            self._verbs.acts[i] = Act("G", subject=giver, at=i, lemma=lemma, limit=limit)

    def _attach_to_participle(self, limit: Limit) -> bool:
        """Handle "notice given within", "not cured within" and "to be paid within"."""
        tags, texts, start = self._tags, self._texts, limit.start
        if texts[start - 1] in ("due", "payable"):
            i = start - 1
        elif texts[start - 3] == "due" and tags[start - 2 : start] == "tX":
            i = start - 3
        elif limit.obligations_only and texts[start - 1] in _HAPPENING:
            return True
        elif limit.is_notice and "until" in texts[start - 7 : start]:
            i = tags.rfind("pP", start - 7, start) + 1  # "until terminated by Buyer on"
            if not i:
                return False
            self._add_participle(i, limit)
            return True
        elif match := _PARTICIPLE.search(tags, start - 8, start):
            i = match.start()
        else:
            return False
        if act := self._verbs.acts.get(i):
            is_own = act.form == "t" and not limit.is_notice
            if is_own:
                _share(act, limit)
            return is_own
        looks_back = texts[start] == "within" and not _BACKWARDS.isdisjoint(
            texts[start : limit.end]
        )
        if looks_back or (limit.obligations_only and not names_date(self._words, limit)):
            return True  # "costs incurred before termination"
        lemma = verb_form(texts[i])[0]
        is_timed = tags[i - 1] == "n" or lemma in _TIMED_VERBS or texts[i - 1] in _TIMED_NOUNS
        if is_timed:
            self._add_participle(i, limit)
        # "may cancel by notice given within" limits the cancelling too.
        return is_timed and texts[i - 1] not in _TIMED_NOUNS

    def _add_participle(self, i: int, limit: Limit) -> None:
        lemma = verb_form(self._texts[i])[0]
        self._verbs.acts[i] = Act("P", topic=i - 1, passive=True, at=i, lemma=lemma, limit=limit)

    def _attach_to_verb(self, limit: Limit) -> None:
        acts, stack = list(reversed(self._verbs.recent)), self._clauses.stack
        last = acts[0]
        ruled = [act for act in acts if act.mood and act.asserted]
        after_comma = self._tags[limit.start - 1] == ","
        # "an expert that shall rule within" and "as Buyer may direct on ten days' notice"
        is_own = last.mood == "obligation" or (last.mood == "permission" and limit.is_notice)
        if is_own and not last.asserted and not after_comma:
            ruled.insert(0, last)
        gives_notice = last.lemma in _NOTICE_VERBS
        if last.form == "G" and (gives_notice or last.lemma == "notify"):
            _share(last, limit)
        if limit.is_notice:
            is_given = gives_notice and last.form != "G" and limit.start - last.at < 5
            if is_given or (last.passive and last.lemma in ("terminate", "cancel")):
                ruled = [last]
            else:
                ruled = [act for act in ruled if act.mood != "condition"] or ruled
        elif last.lemma in _TIMED_VERBS or (last.negated and last.form == "S" and not after_comma):
            ruled = [last]
        elif not ruled:
            ruled = [act for act in acts if act.asserted and after_comma] or [last]
        elif last.governor is ruled[0] or (
            last.subject and self._tags[last.at - 2 : last.at] == "Xt"
        ):
            ruled = [last]  # "shall cause Carrier to deliver within"
        elif limit.obligations_only and ruled[0] is not last and last.form in "VS":
            return
        elif after_comma and len(stack) > 1 and stack[0].head:
            # The comma closes the inner clause.
            outer = (act for act in ruled if act.at < stack[1].start)
            ruled = [act for act in outer if not needs_no_actor(act, self._texts)] or ruled
        if ruled:
            _share(ruled[0], limit)


def _better(old: Limit | None, new: Limit) -> Limit:
    return new if old is None or (old.obligations_only and not new.obligations_only) else old


def _share(act: Act, limit: Limit) -> None:
    """Give the limit to a verb, and to those chained or closely joined to it."""
    pending: list[Act | None] = [act]
    while pending:
        member = pending.pop()
        if member is not None and _better(member.limit, limit) is not member.limit:
            member.limit = limit
            pending += [member.twin, member.governor]
