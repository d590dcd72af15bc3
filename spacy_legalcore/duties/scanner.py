"""One pass over a contract's words that finds each verb's cue, subject and time limit.

No step looks further than a fixed number of words, clauses or verbs, so the time is linear.
"""

import re

from .acts import MODALS, Act
from .chains import lead_in_cue
from .clauses import CONDITION, DESCRIPTION, PROVISO, Clause, Clauses
from .deadlines import limit_at_cue, limit_at_number
from .lexicon import UNIT_WORDS, verb_form
from .lists import LeadIn, Lists, is_first
from .parties import CLAUSE_PREPOSITIONS, subject_from
from .timing import Timing
from .tokens import Tokens
from .verbs import NEVER_NOUNS, Verbs

# The words that can change what is known. The rest are passed over at the speed of `re`.
_STOP = re.compile(
    r"[.;EirwTMBHDSL#t,&:GVvsP](?:(?<=[.;EirwTMBHDSL])|(?<=[^#]#)|(?<=t)(?=[an]*[VvbHDN:E,])"
    r"|(?<=[,&:])(?=[an]*[VvPsbG]|N[,&dX])|(?<=[pVvSPLa]G)|(?<=[Xora][VvsP])|(?<=[NCsk]V)"
    r"|(?<=[NC]s)(?=[dtXar]))"
)
_HAVE_DONE = re.compile(r"n?H[an]*[Pb]")
_UNKNOWN_VERB = re.compile(r"XN[,dtpXar]")
_PARTICIPLE = re.compile(r"[an]{0,3}P(?![NCvs])")


class Scanner:
    def __init__(self, words: Tokens) -> None:
        self._words, self._tags, self._texts = words, words.tags, words.texts
        self._lists = Lists()
        self._clauses = Clauses(words)
        self._verbs = Verbs(words, self._lists)
        self._timing = Timing(words, self._clauses, self._verbs)
        self._limit_end = 0

    def scan(self) -> dict[int, Act]:
        """The verbs, by word position."""
        handlers = {
            ".": self._full_stop,
            ";": self._semicolon,
            "E": self._item,
            "i": self._condition,
            "r": self._relative,
            "w": self._subordinate,
            "T": self._then,
            "t": self._verbs.read_infinitive,
            "G": self._verbs.read_gerund,
            "L": self._time_cue,
            "#": self._number,
            **dict.fromkeys(",&:", self._join),
            **dict.fromkeys("MBHDS", self._finite),
            **dict.fromkeys("VvsP", self._bare_verb),
        }
        tags = self._tags
        for i in map(re.Match.start, _STOP.finditer(tags)):
            handlers[tags[i]](i)
        return self._verbs.acts

    def _full_stop(self, i: int) -> None:
        self._clauses.start_sentence(i + 1)
        self._verbs.recent.clear()
        self._lists.end_sentence()
        self._timing.pending = None

    def _semicolon(self, i: int) -> None:
        if "E" not in self._tags[i + 1 : i + 3] and self._texts[i + 1] != "or":
            self._clauses.close_inner(i + 1)
            self._join(i)

    def _then(self, i: int) -> None:
        if self._tags[i - 1] == "," or self._tags[i + 1] in "Xd":
            self._clauses.close_inner(i + 1)

    def _condition(self, i: int) -> None:
        clause = self._clauses.read_condition(i)
        if clause is None:
            return
        start = clause.start
        if _UNKNOWN_VERB.match(self._tags, start) and self._texts[start + 1].endswith("s"):
            self._finite(start + 1)
        # "unless terminated", but not "to the extent permitted"
        elif self._texts[i] in ("if", "unless") and (
            participle := _PARTICIPLE.match(self._tags, start)
        ):
            mood = "condition" if clause.kind == CONDITION else None
            clause.head = Act("P", mood, passive=True, negated="n" in participle[0])
            at = participle.end() - 1
            self._verbs.add(clause.head, at, verb_form(self._texts[at])[0])

    def _relative(self, i: int) -> None:
        recent = self._verbs.recent
        self._clauses.read_relative(i, recent[-1] if recent else None)

    def _subordinate(self, i: int) -> None:
        if self._texts[i] == "once" and (
            self._tags[i + 1] in "pL,.;&" or self._texts[i + 1] in ("a", "each", "every")
        ):
            return
        if self._texts[i] in ("although", "though") and self._tags[i - 1] == ",":
            self._clauses.open(self._clauses.stack[-1].kind, i + 1)
        elif self._texts[i : i + 3] == ["whether", "or", "not"]:
            if self._tags[i + 3] in "Xdo":
                self._clauses.open(DESCRIPTION, i + 3)
        elif self._texts[i] != "whether" or self._tags[i + 1] in "Xdo":
            self._clauses.open(DESCRIPTION, i + 1)

    def _item(self, i: int) -> None:
        if i in self._verbs.passed:
            return
        tags, clauses, mark = self._tags, self._clauses, self._texts[i]
        clause, has_colon = clauses.stack[-1], tags[i - 1] == ":"
        lead_in = None if has_colon and is_first(mark) else self._lists.resume(mark)
        if lead_in is None and (has_colon or is_first(mark)):
            recent = self._verbs.recent
            is_open = clause.head is None
            leads = has_colon and recent and not is_open
            cue = lead_in_cue(self._words, recent[-1], i - 1) if leads else None
            lead_in = LeadIn(mark, cue, clause.kind if is_open else None, has_colon)
            self._lists.start(lead_in)
        elif lead_in is not None and lead_in.clause_kind is not None and tags[i + 1] in "XdoCN":
            clauses.close_inner(i + 1)
            clauses.open(lead_in.clause_kind, i + 1)
        if clauses.stack[-1].head is None and clauses.stack[-1].start >= i - 1:
            clauses.stack[-1].start = i + 1
        if lead_in is not None and lead_in.cue is not None:
            cue = lead_in.cue.joined()
            if self._verbs.complete(cue, i + 1, cautious=True):
                del clauses.stack[1 if cue.mood != "condition" else len(clauses.stack) :]
                clauses.stack[-1].head = cue
                clauses.party = cue.subject
                return
        self._join(i)

    def _join(self, separator: int) -> None:
        verbs, tags = self._verbs, self._tags
        i = separator + 1 + (tags[separator + 1] in "an")
        if self._texts[i] == "agree" and self._texts[i + 2] == "follows" and tags[separator] == ",":
            self._clauses.close_inner(self._clauses.stack[0].start)
            self._finite(i)
        if not verbs.recent:
            return
        if act := verbs.acts.get(i):
            self._clauses.return_to(act)
            if verbs.recent[-1] is not act:
                verbs.recent.append(act)
            return
        verbs.join(separator)
        if (act := verbs.acts.get(i)) and self._timing.pending:
            act.fronted = self._timing.claim(self._clauses.stack[-1]) or act.fronted

    def _bare_verb(self, i: int) -> None:
        """A word that may be a finite verb, going by what stands before it."""
        if i in self._verbs.acts:
            return
        tags, texts, clause = self._tags, self._texts, self._clauses.stack[-1]
        last = i - 1
        while tags[last] == "a" and last > i - 5:
            last -= 1
        tag, following = tags[i], tags[i + 1]
        if "hereby" in texts[last:i] and tag != "P":
            is_verb = True
        elif tags[last] not in ("XorNCsk" if tag == "V" else "XorNC"):
            is_verb = False
        elif tag == "P":
            is_verb = clause.head is None and clause.start >= last and following in "dtX"
        elif tags[last - 1] in "pLt" and texts[last - 1] not in CLAUSE_PREPOSITIONS:
            is_verb = clause.head is None and (tag == "V" or (tag == "s" and following in "dtrX"))
        elif clause.head is None:
            is_verb = (tag in "Vs" and following not in "MB") or following in "dtrX&"
        else:
            is_verb = tags[last] in "Xo" if tag == "V" else tag == "s" and following in "dtrX"
            is_verb = is_verb and (tags[last] in "Xo" or tags[last - 1] in "d&")
        if is_verb:
            self._finite(i)

    def _finite(self, i: int) -> None:
        tags, texts, verbs = self._tags, self._texts, self._verbs
        tag, word = tags[i], texts[i]
        if i in verbs.passed or i in verbs.acts or word == "having":
            return
        if (tags[i - 1] in "dt'" and tag != "M") or (word == "need" and tags[i + 1] not in "na"):
            return
        last = i - 1
        while tags[last] == "a" and last > i - 5:
            last -= 1
        is_inverted = tag == "M" and tags[i + 1] in "Xdo" and texts[i + 1] not in ("each", "either")
        if is_inverted and word == "should":
            self._clauses.open(CONDITION, i + 1)
        previous = verbs.recent[-1].at if verbs.recent else 0
        clause, subject = self._clauses.place(i, last, previous)
        start = i + (tag in "MD")
        if is_inverted:
            subject = subject_from(self._words, start)
            if tags[start] == "o":
                subject = subject._replace(party=self._clauses.party)
            is_short = tags[start] in "Xo" and tags[start + 1] not in "'&"
            start = start + 1 if is_short else verbs.after_subject(start)
        cue = Act("V" if tag == "M" else "S", _mood(clause, word), subject.party, subject.topic)
        cue.negated = (
            subject.negative or clause.negative or word == "cannot" or texts[last] == "nor"
        )
        if is_inverted:  # "At no time during the Term shall"
            cue.negated |= texts[last] in NEVER_NOUNS or texts[clause.start + 1] == "no"
        if tag == "M" and cue.mood != "condition" and _HAVE_DONE.match(tags, start):
            cue.mood = None  # "shall have failed" sets no rule
        cue.hereby = "hereby" in texts[last:i] and (tags[last] != "P" or tag in "VvSs")
        cue.asserted = clause.kind != DESCRIPTION
        cue.fronted = self._timing.claim(clause)
        if subject.start < 0 and clause.head is not None:
            # "Neither party shall ..., or shall ..." and "hereby grants and assigns"
            is_twin = i - previous < 4 and not tags[previous + 1 : i].strip(",&")
            cue.twin = clause.head if is_twin else None
            cue.hereby |= clause.head.hereby and tag in "Ss"
            cue.fronted = cue.fronted or clause.head.fronted
        clause.head, clause.negative = cue, False
        if cue.subject is not None and (cue.asserted or self._clauses.party is None):
            self._clauses.party = cue.subject
        verbs.complete(cue, start)

    def _time_cue(self, i: int) -> None:
        if i >= self._limit_end and (limit := limit_at_cue(self._words, i)):
            self._limit_end = limit.end
            self._timing.attach(limit)

    def _number(self, i: int) -> None:
        texts = self._texts
        is_redacted = texts[i] == "*" and texts[i - 1] in ("least", "than")
        is_period = is_redacted or not UNIT_WORDS.isdisjoint(texts[i + 1 : i + 8])
        if is_period and i >= self._limit_end and (limit := limit_at_number(self._words, i)):
            self._limit_end = limit.end
            self._timing.attach(limit)


def _mood(clause: Clause, word: str) -> str | None:
    if clause.kind == CONDITION or (clause.kind == PROVISO and word not in MODALS):
        return "condition"
    return MODALS.get(word)
