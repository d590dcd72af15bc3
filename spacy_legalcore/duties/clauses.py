"""One pass over a contract's words that finds each verb's cue, subject and time limit.

No step looks further than a fixed number of words, clauses or verbs, so the time is linear.
"""

import re
from collections import deque
from dataclasses import dataclass

from .acts import MODALS, Act
from .chains import gerund_cue, infinitive_cue
from .deadlines import UNIT_WORDS, Limit, limit_at_cue, limit_at_number
from .lexicon import verb_form, word_set
from .lists import Lists
from .parties import CLAUSE_PREPOSITIONS, Subject, find_subject
from .words import Words

_STOP = re.compile(
    r"[.;EirwTMBHDSL]|(?<=[^#])#|t(?=[an]*[VvbHD:E,])|[,&:](?=[an]*[VvPsbG])|(?<=[pVvPL])a?G"
    r"|(?<=[Xor])a*[VvsP]|(?<=[NC])s(?=[dtXa])|(?<=[NC])V"
)
# From the start of an aside such as ", at its own cost," to the verb that it delays.
_ASIDE = re.compile(
    r"[^.;M]{0,70}?(?:[,:](?=[an]*(?:[VbHE]|v[dXCaNt,&p]|t[aVv]))|(?=E))"
    r"|[^.;M,]{1,25}?(?<![td&p])(?=[Vb]|v[dX])"
)
_VERB_RUN = re.compile(r"(?:[,&]{1,2}a?[Vv]){0,12}(?:[dXo]|[,&]{1,2}a?V|a[dXt]|tX)")
_PERFECT = re.compile(r"[an]*[Pb]")
_ONLY_CONJUNCTIONS = re.compile(r"[,&an]*")
_REPORTING = word_set("""
    agree acknowledge understand provide except covenant warrant represent undertake however
    further confirm recognize
""")
_ADJECTIVES = word_set("responsible liable free able unable due payable eligible")
_NOT_NEGATING = word_set("only later less more fewer earlier limited")
_NEVER = {"event", "case", "circumstances", "circumstance", "time", "way", "manner"}
_MAX_DEPTH = 8
_MAX_RECENT = 16

_MAIN, _CONDITION, _PROVISO, _DESCRIPTION = range(4)


@dataclass(slots=True)
class _Clause:
    kind: int
    start: int
    head: Act | None = None
    negative: bool = False
    fronted: Limit | None = None


class ClauseReader:
    """`acts` holds the verbs that were found, by word position."""

    def __init__(self, words: Words) -> None:
        self.words, self.tags, self.texts = words, words.tags, words.texts
        self.acts: dict[int, Act] = {}
        self._lists = Lists()
        self._recent: deque[Act] = deque(maxlen=_MAX_RECENT)
        self._clauses = [_Clause(_MAIN, 0)]
        self._read_until = 0
        self._limit_until = 0
        self._last_party: tuple[int, int] | None = None

    def read(self) -> dict[int, Act]:
        handlers = {
            ".": self._full_stop,
            ";": self._semicolon,
            "E": self._item,
            "i": self._condition,
            "r": self._relative,
            "w": self._subordinate,
            "T": self._then,
            "t": self._infinitive,
            "G": self._gerund,
            "L": self._time_cue,
            "#": self._number,
            **dict.fromkeys(",&:", self._join),
            **dict.fromkeys("MBHDS", self._finite),
            **dict.fromkeys("VvsP", self._bare_verb),
        }
        tags = self.tags
        for stop in _STOP.finditer(tags):
            i = stop.end() - 1
            handlers[tags[i]](i)
        return self.acts

    # Where clauses open and close.

    def _full_stop(self, i: int) -> None:
        self._clauses = [_Clause(_MAIN, i + 1)]
        self._recent.clear()
        self._last_party = None

    def _semicolon(self, i: int) -> None:
        if "E" not in self.tags[i + 1 : i + 3]:
            del self._clauses[1:]
            if self.tags[i + 1] in "VvaGP":
                self._join(i)

    def _then(self, i: int) -> None:
        if self.tags[i - 1] == "," or self.tags[i + 1] in "Xd":
            del self._clauses[1:]
            if self._clauses[0].head is None:
                self._clauses[0].start = i + 1

    def _open(self, kind: int, start: int) -> None:
        if len(self._clauses) == _MAX_DEPTH:
            del self._clauses[1]
        self._clauses.append(_Clause(kind, start))

    def _condition(self, i: int) -> None:
        texts, tags = self.texts, self.tags
        word, before, after = texts[i], texts[i - 1], texts[i + 1]
        start = i + 1 + (after == "that")
        if word in ("if", "unless"):
            if before == "as" or before == "even":
                self._open(_DESCRIPTION, start)
            elif after not in ("any", "applicable", "necessary") or tags[i + 2] not in ",.":
                self._open(_CONDITION, start)
        elif word == "provided":
            if after in ("that", "however", "further", "always") or texts[i + 2] in _REPORTING or after == "," or (tags[i - 1] in ",;" and tags[i + 1] in "Xdo"):
                self._open(_PROVISO, start)
        elif word == "where":
            self._open(_CONDITION if tags[i - 1] in ".E;h" else _DESCRIPTION, start)
        elif before == "no":
            self._clauses[-1].negative = True
        elif word == "long":
            if after == "as":
                self._open(_CONDITION, i + 2)
        elif after not in ("of", ",") and before in ("the", "in", "on") and tags[i + 1] != "M":
            self._open(_CONDITION, start)

    def _relative(self, i: int) -> None:
        texts, tags = self.texts, self.tags
        clause = self._clauses[-1]
        if clause.head is None and i - clause.start < 5 and clause.kind in (_CONDITION, _PROVISO):
            if tags[i - 1] in "i,a":
                clause.start = i + 1
                return
        if texts[i] != "that":
            adds_rule = tags[i - 1] == "," or tags[i - 1] == "."
            self._open(_MAIN if adds_rule else _DESCRIPTION, i + 1)
        elif tags[i - 1] not in "pLt":
            last = self._recent[-1] if self._recent else None
            reported = last and last.lemma in _REPORTING and i - last.at < 6
            reported = reported and last and (last.lemma != "provide" or last.at == i - 1)
            if reported or texts[i - 1] == "except" or tags[i - 1] in "&E,;.":
                self._open(_MAIN, i + 1)
            else:
                self._open(_DESCRIPTION, i + 1)
        elif texts[i - 1] == "except":
            self._open(_MAIN, i + 1)

    def _subordinate(self, i: int) -> None:
        if self.texts[i] != "whether" or self.tags[i + 1] in "Xdo":
            self._open(_DESCRIPTION, i + 1)

    def _item(self, i: int) -> None:
        tags, clause = self.tags, self._clauses[-1]
        if i < self._read_until:
            return
        if self._lists.opens(self.texts[i], tags[i - 1] == ":"):
            last = self._recent[-1] if self._recent and tags[i - 1] == ":" else None
            governs = last is not None and last.form in "Vt" and last.mood is not None
            cue = last.joined() if last and governs else None
            is_open = clause.head is None or tags[i - 1] == ":"
            self._lists.start(self.texts[i], cue, clause.kind if is_open else None)
            if cue is not None:
                cue.passive = False
        cue, kind = self._lists.resume(self.texts[i])
        if kind is not None and clause.head is not None and tags[i + 1] not in "MBHDSsVva":
            del self._clauses[1:]
            self._open(kind, i + 1)
        elif kind == _CONDITION and clause.kind != kind:
            self._open(kind, i + 1)
        elif clause.head is None and clause.start == i:
            clause.start = i + 1
        if cue is not None and self._complete(cue.joined(), i + 1, cautious=True):
            return
        if tags[i + 1] in "VvaGPs":
            self._join(i)

    # Verbs.

    def _bare_verb(self, i: int) -> None:
        """A word that may be a finite verb, going by what stands before it."""
        tags, clause = self.tags, self._clauses[-1]
        if i in self.acts:
            return
        j = i - 1
        while tags[j] == "a":
            j -= 1
        tag = tags[i]
        if tags[j] == "X" and tags[j - 1] in "pLt" and self.texts[j - 1] not in CLAUSE_PREPOSITIONS:
            if self.texts[j - 1] != "of" or clause.head is not None or tag == "P":
                return
        if tag == "P":
            if clause.head is None and clause.start == j and tags[i + 1] in "dtX":
                self._finite(i)
        elif clause.head is None or self.texts[i - 1] == "hereby":
            if tag in "Vs" and tags[i + 1] != "M" or tags[i + 1] in "dtrX&":
                self._finite(i)
        elif tag == "V" and tags[j] == "X" or tag == "s" and tags[i + 1] in "dtrX":
            self._finite(i)

    def _finite(self, i: int) -> None:
        tags, texts = self.tags, self.texts
        if i in self.acts or i < self._read_until and tags[i] in "HD":
            return
        tag, word = tags[i], texts[i]
        if tags[i - 1] in "dt'" and texts[i - 1] not in ("each", "both") and tag != "M":
            return
        if word == "having" or (word == "need" and tags[i + 1] != "n"):
            return
        is_modal = tag == "M"
        j = i - 1
        while tags[j] == "a" or texts[j] in ("each", "both"):
            j -= 1
        if word == "should" and tags[j] in ".,E;&" and tags[i + 1] in "Xdo":
            self._open(_CONDITION, i + 1)
        clause, subject = self._find_clause(i, j, is_modal)
        cue = Act("V" if is_modal else "S", MODALS.get(word), subject.party)
        cue.negated = subject.negative or clause.negative or word == "cannot" or texts[j] == "nor"
        cue.hereby = "hereby" in texts[j + 1 : i]
        cue.fronted = clause.fronted
        if clause.kind == _CONDITION or (clause.kind == _PROVISO and not is_modal):
            cue.mood = "condition"
        cue.asserted = clause.kind != _DESCRIPTION
        start = i + (tag in "MD")
        if is_modal and tags[j] in ".,E;&i" or clause.negative:
            start = self._invert(cue, start, clause)
        clause.head, clause.negative = cue, False
        if cue.subject is not None and clause.kind != _DESCRIPTION:
            self._last_party = cue.subject
        self._complete(cue, start)

    def _invert(self, cue: Act, i: int, clause: _Clause) -> int:
        """Read the subject of "nor shall Buyer pay", and return where the verb may start."""
        tags = self.tags
        if tags[i] == "X" and tags[i + 1] != "'":
            cue.subject = (i, i + 1)
            return i + 1
        if tags[i] == "o":
            cue.subject = self._last_party
            return i + 1
        if tags[i] in "dX" and (aside := _ASIDE.match(tags, i)):
            cue.subject = None
            return aside.end()
        return i

    def _find_clause(self, i: int, j: int, is_modal: bool) -> tuple[_Clause, Subject]:
        """The clause of the finite verb at `i`, and its subject, which ends at `j`."""
        tags, clauses = self.tags, self._clauses
        clause = clauses[-1]
        # "if requested, Buyer shall" and "unless otherwise agreed" have no finite verb.
        while clause.head is None and len(clauses) > 1 and self._is_verbless(clause, j):
            clauses.pop()
            clause = clauses[-1]
        if self.texts[j] == "as" or self.texts[j] == "than":
            self._open(_DESCRIPTION, i)
            return clauses[-1], Subject(i)
        if clause.head is None:
            if j < clause.start:
                antecedent = (j - 1, j) if tags[j - 1 : j + 1] == "Xr" else None
                return clause, Subject(i, antecedent)
            subject = self._subject(clause.start, j, False)
            if self._opens_description(subject, clause.start):
                self._open(_DESCRIPTION, subject.start)
            return clauses[-1], subject
        waiting = next((n for n, outer in enumerate(clauses) if outer.head is None), None)
        after = min(self._recent[-1].at if self._recent else clause.start, j - 1) + 1
        if tags[j] in "&;:E" or (tags[j] == "," and waiting is None and "X," not in tags[after:j]):
            return self._share_subject(is_modal)
        subject = self._subject(after, j, True)
        before = tags[subject.start - 1]
        if self._opens_description(subject, after):
            if waiting is None or not is_modal or self.texts[subject.start - 1] == "as":
                self._open(_DESCRIPTION, subject.start)
                return clauses[-1], subject
        if not is_modal and before in "&E" and clause.kind != _MAIN:
            return clause, subject
        if waiting is not None:
            del clauses[waiting + 1 :]
            outer = clauses[waiting]
            if subject.start == after or tags[j] == "," or before not in ",T:" and tags[j] != "X":
                if tags[outer.start] not in "iwpL" and tags[j] != "o":
                    subject = find_subject(self.words, outer.start, self._first_gap(outer), False)
            return outer, subject
        del clauses[1:]
        if before in ";." or is_modal:
            clauses[0].fronted = self._fresh_limit(clauses[0])
        return clauses[0], subject

    def _first_gap(self, clause: _Clause) -> int:
        """The last word of the clause's opening noun phrase."""
        end = clause.start
        while self.tags[end + 1] in "XCNdv&'" and end < clause.start + 8:
            end += 1
        return end

    def _fresh_limit(self, clause: _Clause) -> Limit | None:
        limit = clause.fronted
        return limit if limit and clause.head and limit.start > clause.head.at else None

    def _is_verbless(self, clause: _Clause, j: int) -> bool:
        if clause.kind in (_MAIN, _PROVISO) or j < clause.start:
            return False
        opening = self.tags[clause.start]
        return opening in "PaNLpnt&" and (
            "," in self.tags[clause.start : j + 1][:80] or opening in "Pa"
        )

    def _opens_description(self, subject: Subject, first: int) -> bool:
        """Whether the subject follows "as" or "until", or a noun with "that" left out."""
        before = subject.start - 1
        if self.texts[before] in CLAUSE_PREPOSITIONS:
            return True
        if self.tags[subject.start] not in "Xo" or before < first:
            return False
        return (
            self.tags[before] in "Nvs"
            and self.tags[first] not in "pL"
            and self.texts[first] != "to"
        )

    def _subject(self, first: int, last: int, after_verb: bool) -> Subject:
        if self.tags[last] == "o":
            return Subject(last, self._last_party)
        return find_subject(self.words, first, last, after_verb)

    def _share_subject(self, is_modal: bool) -> tuple[_Clause, Subject]:
        clauses = self._clauses
        form = "V" if is_modal else "S"
        for depth in range(len(clauses) - 1, -1, -1):
            clause = clauses[depth]
            head = clause.head
            if head and head.form == form and not (is_modal and clause.kind == _DESCRIPTION):
                break
        else:
            depth = next((n for n, c in enumerate(clauses) if c.head), 0) if is_modal else -1
        clause = clauses[depth]
        if depth >= 0:
            del clauses[depth + 1 :]
        assert clause.head is not None
        return clause, Subject(clause.start, clause.head.subject)

    def _complete(self, cue: Act, i: int, cautious: bool = False) -> bool:
        """Give the cue its verb, past any negation, auxiliary, aside or list mark.

        cautious: Whether something other than a verb may just as well follow.
        """
        tags, texts = self.tags, self.texts
        auxiliary = -1
        for _ in range(16):
            tag, word = tags[i], texts[i]
            if (
                tag == "a"
                or tag == "T"
                or word in ("each", "both", "either")
                and tags[i + 1] != "X"
            ):
                cue.hereby = cue.hereby or word == "hereby"
            elif word in ("neither", "not", "never", "n't", "n’t"):
                if texts[i + 1] in _NOT_NEGATING and texts[i + 2] == "than":
                    i = self._skip_aside(i) - 1
                elif texts[i + 1] not in _NOT_NEGATING:
                    cue.negated = True
            elif tag in "Bb":
                cue.passive, auxiliary, cautious = True, i, False
            elif tag == "H" and _PERFECT.match(tags, i + 1):
                auxiliary = -1
            elif tag == "E":
                if not cautious or self._lists.opens(word, True):
                    self._lists.start(word, cue.joined(), None)
                cautious = True
            elif tag == ":" or tag == "h" or (tag == "." and tags[i - 1] == "h"):
                cautious = True
            elif tag == "t" and cautious and cue.form in "tV":
                pass
            elif auxiliary >= 0 and tags[i] not in "PG," and word not in _ADJECTIVES:
                if word != "provided":
                    cue.passive = False
                    return self._add(cue, auxiliary, "be")
                return self._add(cue, i, "provide")
            elif (
                tag in ",pL&"
                or (tag == "i" and word != "provided")
                or texts[i : i + 2] == ["no", "later"]
            ):
                if texts[i + 1] == "no" and texts[i + 2] in _NEVER:
                    cue.negated = True
                following = self._skip_aside(i)
                if following == i or (cautious and "," not in tags[i:following]):
                    return auxiliary >= 0 and self._add(cue, auxiliary, "be")
                i = following - 1
            else:
                return self._take_verb(cue, i, cautious, auxiliary >= 0)
            i += 1
        return False

    def _skip_aside(self, i: int) -> int:
        aside = _ASIDE.match(self.tags, i)
        return i if aside is None else aside.end()

    def _take_verb(self, cue: Act, i: int, cautious: bool, after_be: bool) -> bool:
        word, tag = self.texts[i], self.tags[i]
        lemma, form = verb_form(word)
        if tag in "HD":
            lemma, form = ("have" if tag == "H" else "do"), "V"
        elif tag not in "VvSsPGNCki":
            return False
        if cautious:
            expected = "G" if cue.form == "G" else "P" if cue.passive else "Vv"
            if form not in expected or (form == "v" and self.tags[i + 1] in "MB"):
                return False
            if form == "v" and self.texts[i + 1] == "of":
                return False
        if after_be and form == "G":
            cue.passive = False
        return self._add(cue, i, lemma)

    def _add(self, act: Act, i: int, lemma: str) -> bool:
        act.at, act.lemma = i, lemma
        self.acts[i] = act
        self._recent.append(act)
        self._read_until = i
        return True

    def _join(self, separator: int) -> None:
        """A verb after a comma, conjunction or list mark stands in an earlier verb's place."""
        tags, recent = self.tags, self._recent
        i = separator + 1
        while tags[i] in "an":
            i += 1
        if i in self.acts:
            self._resume(self.acts[i])
            return
        tag = tags[i]
        if not recent or tag not in "VvPsbG" or i < self._read_until:
            return
        last = recent[-1]
        gap = tags[last.at + 1 : i] if i - last.at < 6 else "."
        if _ONLY_CONJUNCTIONS.fullmatch(gap) or gap in ("p&", "t&", "p,", "p,&", "t,", "t,&"):
            if self._fits(last, tag) or (last.form == "S" and not last.passive):
                cue = last.joined()
                cue.twin = last
                self._complete(cue, separator + 1)
                return
        if not self._looks_like_verb(separator, i):
            return
        fitting = [act for act in reversed(recent) if self._fits(act, tag)]
        if not fitting:
            return
        model = fitting[0]
        is_near = i - model.at < 7 and "," not in tags[model.at : i] and tags[separator] == "&"
        if not is_near:
            model = next((act for act in fitting if act.mood and act.asserted), model)
        cue = model.joined()
        if tag in "Vvb":
            cue.passive = False
        self._complete(cue, separator + 1)

    def _resume(self, act: Act) -> None:
        """Close the clauses of an aside that stood between a cue and its verb."""
        for depth, clause in enumerate(self._clauses):
            if clause.head is act:
                del self._clauses[depth + 1 :]
                break
        if not self._recent or self._recent[-1] is not act:
            self._recent.append(act)

    def _fits(self, act: Act, tag: str) -> bool:
        if tag == "P":
            return act.passive or self.tags[act.at] == "P"
        if tag == "G":
            return act.form == "G"
        if tag == "s":
            return act.form == "S"
        return act.form in "Vt" or self.tags[act.at] in "Vv"

    def _looks_like_verb(self, separator: int, i: int) -> bool:
        tags = self.tags
        tag = tags[i]
        if tag in "Vb":
            return True
        if tag == "v":
            if tags[separator] in "E;" or i > separator + 1:
                return self.texts[i + 1] != "of"
            if tags[i + 1] in "CN" and tags[separator - 1] not in "Nvs":
                return True
            return _VERB_RUN.match(tags, i + 1) is not None
        if tag == "P":
            return tags[separator] != "," and tags[i + 1] in "pLta" and tags[separator - 1] != "P"
        return tags[i + 1] in "dX" or (tag == "G" and tags[separator] in "E;")

    def _infinitive(self, to: int) -> None:
        tags = self.tags
        if to < self._read_until and self.acts[self._read_until].form == "t":
            return
        verb = to + 1
        if verb in self.acts:
            return
        j = to - 1
        negated = tags[j] == "n" and self.texts[j - 1] not in ("but", "whether")
        while tags[j] in "an":
            j -= 1
        cue = None
        recent = [act for act in self._recent if act.at < to]
        if recent:
            last = recent[-1]
            adjacent = last.at == j or (tags[last.at + 1] in ",:E" and tags[j] in ",:E")
            adjacent = adjacent or (last.lemma == "agree" and j - last.at < 8 and tags[j] != "k")
            if tags[j] in "&,;E" and not adjacent:
                earlier = next((act for act in reversed(recent) if act.form == "t"), None)
                if earlier is not None and (tags[j] != "," or earlier.mood):
                    earlier = next(
                        (a for a in reversed(recent) if a.form == "t" and a.mood), earlier
                    )
                    cue = earlier.joined()
                    cue.passive = False
            if cue is None:
                cue = infinitive_cue(self.words, last, to, adjacent)
            if cue is None and not adjacent and len(recent) > 1 and not last.mood:
                grant = next((act for act in reversed(recent) if act.lemma == "grant"), None)
                if grant is not None and not any(a.governor is grant for a in recent):
                    cue = infinitive_cue(self.words, grant, to, False)
        if cue is None:
            if tags[verb] == "v" and tags[verb + 1] not in "dXCN,&":
                return
            cue = Act("t")
            if self.texts[j] in ("failure", "right", "obligation", "intention", "election"):
                if tags[j - 2 : j] == "X'":
                    cue.subject = (j - 2, j - 1)
        if negated:
            cue.negated = True
            if cue.mood == "permission":
                cue.mood = "exemption"
        self._complete(cue, verb)

    def _gerund(self, i: int) -> None:
        if i in self.acts or i < self._read_until:
            return
        j = i - 1 - (self.tags[i - 1] == "a")
        cue = None
        for act in reversed(self._recent):
            cue = gerund_cue(self.words, act, j)
            if self.texts[j] != "by" or act.form in "VS":
                break
        if cue is not None:
            self._complete(cue, i)

    # Time limits.

    def _time_cue(self, i: int) -> None:
        if i >= self._limit_until and (limit := limit_at_cue(self.words, i)):
            self._attach(limit)

    def _number(self, i: int) -> None:
        if i >= self._limit_until and not UNIT_WORDS.isdisjoint(self.texts[i + 1 : i + 7]):
            if limit := limit_at_number(self.words, i):
                self._attach(limit)

    def _attach(self, limit: Limit) -> None:
        self._limit_until = limit.rest
        tags, recent, clause = self.tags, self._recent, self._clauses[-1]
        if recent and recent[-1].at > limit.start:
            recent[-1].fronted = recent[-1].fronted or limit
            return
        opens = tags[limit.start - 1] in ".;TE:" or tags[limit.start - 2 : limit.start] in (
            ",&",
            "&,",
        )
        waiting = next((outer for outer in self._clauses if outer.head is None), None)
        if waiting is not None and (waiting is clause or tags[limit.start - 1] in ",T"):
            if not (recent and waiting is clause and len(self._clauses) > 1 and not opens):
                target = (
                    waiting if not self._is_verbless(waiting, limit.start) else self._clauses[0]
                )
                target.fronted = target.fronted or limit
                return
        if opens and tags[limit.start - 1] != "E":
            self._clauses[0].fronted = limit
            return
        candidates = [act for act in reversed(recent) if act.lemma != "be"]
        governed = (act for act in candidates if act.mood and act.asserted and not act.is_cue)
        act = next(governed, candidates[0] if candidates else None)
        if act is not None and candidates[0].lemma in ("due", "payable"):
            act = candidates[0]
        pending = [act]
        while pending:
            act = pending.pop()
            if act is not None and (act.limit is None or act.limit.obligations_only):
                if act.limit is None or not limit.obligations_only:
                    act.limit = limit
                    pending += [
                        act.twin,
                        act.governor if act.governor and act.governor.lemma != "grant" else None,
                    ]
