"""The open clauses of a sentence: which one a verb belongs to, and what its subject is."""

import re
from dataclasses import dataclass

from .acts import Act, Range
from .lexicon import word_set
from .parties import CLAUSE_PREPOSITIONS, Subject, find_subject, subject_from
from .tokens import Tokens

# A proviso is a condition unless it has a modal of its own.
MAIN, CONDITION, PROVISO, DESCRIPTION = range(4)

_REPORTING = word_set("""
    agree acknowledge understand covenant warrant represent undertake confirm recognize ensure
    procure require
""")
_STIPULATING = word_set("understood provide stipulate requirement exception")
_CONDITION_PHRASES = {"the event", "the extent", "the condition", "on condition", "in case"}
_MISHAPS = word_set("fail become default")
_LATER_VERB = re.compile(r"[^.;,&]{1,20}?[MB]")
_SHORT_SUBJECT = re.compile(r",(?:o|d[NCvsP]{1,4}(?:pd?[NCvsX]{1,3})?)\Z")
# "cure that breach within"
_DEMONSTRATIVE = re.compile(r"[Nv][pL,.;&]|X[',.]")
_MAX_DEPTH = 8


@dataclass(slots=True)
class Clause:
    """head: The latest finite verb. negative: Whether "in no event" waits for a verb."""

    kind: int
    start: int
    head: Act | None = None
    negative: bool = False


class Clauses:
    def __init__(self, words: Tokens) -> None:
        self._words, self._tags, self._texts = words, words.tags, words.texts
        self.stack = [Clause(MAIN, 0)]
        # Whom a pronoun stands for.
        self.party: Range | None = None

    def start_sentence(self, i: int) -> None:
        self.stack = [Clause(MAIN, i)]
        self.party = None

    def open(self, kind: int, start: int) -> Clause:
        if len(self.stack) == _MAX_DEPTH:
            del self.stack[1]
        self.stack.append(Clause(kind, start))
        return self.stack[-1]

    def close_inner(self, i: int) -> None:
        """Go back to the main clause, whose subject may start at word `i`."""
        del self.stack[1:]
        if self.stack[0].head is None:
            self.stack[0].start = i

    def return_to(self, head: Act) -> None:
        """Close the clauses of an aside that stood between a cue and its verb."""
        for depth, clause in enumerate(self.stack):
            if clause.head is head:
                del self.stack[depth + 1 :]

    def read_condition(self, i: int) -> Clause | None:
        """Open the clause, if any, that a word such as "if", "event" or "provided" announces."""
        texts, tags = self._texts, self._tags
        word, before, after = texts[i], texts[i - 1], texts[i + 1]
        start = i + 1 + (after == "that")
        if word in ("if", "unless"):
            if after in ("any", "applicable", "necessary") and tags[i + 2] in ",.":
                return None
            return self.open(DESCRIPTION if before in ("as", "even") else CONDITION, start)
        if word == "provided":
            return self.open(PROVISO, start)
        if word == "where":
            opens = tags[i - 1] in ".E;h" or before == "except" or after == ":"
            return self.open(CONDITION if opens else DESCRIPTION, start)
        if before == "no":
            self.stack[-1].negative = texts[i + 2] != "than"
        elif word == "long":
            return self.open(CONDITION, i + 2) if after == "as" else None
        elif f"{before} {word}" in _CONDITION_PHRASES and after != "of" and tags[i + 1] not in "M.":
            return self.open(CONDITION, start)
        return None

    def read_relative(self, i: int, last: Act | None) -> None:
        """Open the clause of "that", "which" or "who"."""
        texts, tags, clause = self._texts, self._tags, self.stack[-1]
        before = tags[i - 1]
        if texts[i + 1] in ("case", "event") and texts[i - 1] == "in":
            if texts[i] == "which":
                self.open(MAIN, i + 2)
        elif texts[i] != "that":
            adds_rule = before in ",." or (before == "p" and "," in tags[i - 3 : i])
            adds_rule &= clause.kind in (MAIN, PROVISO)
            # "an expert who shall decide" and "the Committee which shall meet"
            if texts[i + 1] in ("shall", "must", "will") and clause.kind != CONDITION:
                adds_rule |= texts[i + 1] != "will" or texts[i - 1] in ("of", ",")
            elif tags[i - 2 : i + 3] in (",prXM", ",trXM") and clause.kind != CONDITION:
                adds_rule = True
            self.open(MAIN if adds_rule else DESCRIPTION, i + 1)
        elif texts[i + 1] == "party" and before != "i":
            return  # "that Party shall"
        elif clause.head is None and clause.kind in (CONDITION, PROVISO) and before in "i,a":
            clause.start = i + 1
        elif before not in "pLt" or texts[i - 1] == "except":
            reported = last is not None and tags[i + 1] not in "MB" and self._reports(last, i)
            if not reported and before in "VvG" and _DEMONSTRATIVE.match(tags, i + 1):
                return
            is_main = reported or before in "&E,;.:p" or texts[i - 1] in _STIPULATING
            is_next_promise = before in "E;" and tags[i + 1 : i + 3] in ("XM", "oM")
            is_main &= clause.kind != DESCRIPTION or is_next_promise
            self.open(MAIN if is_main else DESCRIPTION, i + 1)

    def _reports(self, verb: Act, that: int) -> bool:
        """Whether the clause is what "agrees that" or "it is clarified that" lays down."""
        if verb.lemma in _REPORTING:
            return that - verb.at < 6
        return that - verb.at == 1 and verb.passive and self._texts[verb.topic] == "it"

    def place(self, verb: int, last: int, last_verb: int) -> tuple[Clause, Subject]:
        """The clause of a finite verb, and its subject, which ends at `last`."""
        tags, stack = self._tags, self.stack
        while stack[-1].head is None and len(stack) > 1 and self._is_verbless(stack[-1], last):
            stack.pop()
        clause = stack[-1]
        if self._texts[last] in ("as", "than"):
            return self.open(DESCRIPTION, verb), Subject(verb)
        if clause.head is not None:
            return self._place_later_verb(
                verb, last, max(min(last_verb, last - 1) + 1, clause.start)
            )
        if last < clause.start:
            names_party = tags[last - 1 : last + 1] == "Xr"
            names_party &= self._texts[last] == "who" or tags[last - 2] not in "pL"
            return clause, Subject(verb, (last - 1, last) if names_party else None, False, last)
        subject = self._subject(clause.start, last, False)
        is_shall = self._texts[verb] in ("shall", "will", "must")
        if tags[verb] == "M" and (outer := self._after_lost_verb(clause, subject, verb)):
            waiting = next(n for n, open_clause in enumerate(stack) if open_clause.head is None)
            del stack[min(waiting + 1, len(stack) - 1) :]
            return stack[-1], outer
        # "Any data Buyer may need shall ..." has a verb to come, unlike "a new Buyer may ...".
        is_only_verb = not _LATER_VERB.match(tags, verb + 1)
        if self._is_described(subject, clause.start, is_shall or is_only_verb):
            clause = self.open(DESCRIPTION, subject.start)
        return clause, subject

    def _place_later_verb(self, verb: int, last: int, first: int) -> tuple[Clause, Subject]:
        """The same for a verb that is not its clause's first. The subject lies after `first`."""
        tags, stack = self._tags, self.stack
        # "shall fail" is no rule, so it stays in its condition.
        clause, is_modal = stack[-1], tags[verb] == "M" and self._texts[verb + 1] not in _MISHAPS
        waiting = next((n for n, outer in enumerate(stack) if outer.head is None), None)
        if tags[last] in "&;:E" or (
            tags[last] == ","
            and waiting is None
            and tags.find("X,", max(first, last - 60), last) < 0
        ):
            return self._share_subject(is_modal)
        subject = self._subject(first, last, True)
        before = tags[subject.start - 1]
        resumes = waiting is not None and tags[last] == ","
        if not resumes and self._is_described(subject, first, is_modal and waiting is not None):
            return self.open(DESCRIPTION, subject.start), subject
        if before in "&E" and clause.kind != MAIN:
            is_perfect = tags[verb + 1] == "H" and tags[verb + 2] in "Pb"
            is_unbroken = waiting == 0 and "," not in tags[max(first, last - 60) : last]
            if not is_modal or is_perfect or (is_unbroken and clause.kind == CONDITION):
                return clause, subject
        if waiting is None:
            del stack[1:]
            return stack[0], subject
        del stack[waiting + 1 :]
        outer = stack[waiting]
        # "Any party that fails to pay shall": the subject came before the inner clause.
        has_own_subject = tags[last] == "o" or (subject.start > first and before in ",T:")
        if tags[outer.start] not in "iwpLM" and (tags[last] == "," or not has_own_subject):
            subject = subject_from(self._words, outer.start)
        return outer, subject

    def _share_subject(self, is_modal: bool) -> tuple[Clause, Subject]:
        """Find the clause that "and shall ..." or "or fails ..." carries on."""
        stack = self.stack
        depths = [n for n, clause in enumerate(stack) if clause.head is not None]
        rules = [n for n in depths if stack[n].kind == MAIN]
        depth = rules[-1] if is_modal and rules else depths[0 if is_modal else -1]
        for n in depths:
            clause = stack[n]
            assert clause.head is not None
            if (clause.head.form == "V") == is_modal and not (
                is_modal and clause.kind == DESCRIPTION
            ):
                depth = n
        del stack[depth + 1 :]
        head = stack[depth].head
        assert head is not None
        return stack[depth], Subject(-1, head.subject, False, head.topic)

    def _is_verbless(self, clause: Clause, last: int) -> bool:
        """ "when due, Buyer shall" and "if possible, Buyer shall" have no verb to wait for."""
        if clause.kind in (MAIN, PROVISO) or last < clause.start:
            return False
        if self._texts[clause.start] == "due":
            return True
        opening = self._tags[clause.start : clause.start + 4]
        if opening[:2] in ("PN", "PC"):
            return False  # "if unpaid fees remain"
        return opening[0] in "PNan&" and ("," in opening or opening[0] in "Pn")

    def _after_lost_verb(self, clause: Clause, subject: Subject, verb: int) -> Subject | None:
        """The second subject of "if sales peak, Buyer shall", whose first verb is not known."""
        tags, first = self._tags, clause.start + 2
        opens_with_subject = tags[clause.start] in "dCXN"
        if clause.kind == MAIN or not (opens_with_subject or self._texts[first - 3] == "extent"):
            return None
        if subject.party and tags.find(",", max(first, subject.start - 20), subject.start) > 0:
            return subject
        short = _SHORT_SUBJECT.search(tags, max(first, verb - 11), verb)
        if short is None or self._texts[verb + 1] in _MISHAPS:
            return None
        return subject_from(self._words, short.start() + 1)

    def _is_described(self, subject: Subject, first: int, is_rule: bool) -> bool:
        """Whether the subject follows "as" or "until", or a noun with "that" left out."""
        tags, texts, start = self._tags, self._texts, subject.start
        if texts[start - 1] in CLAUSE_PREPOSITIONS:
            return True
        if texts[start] in ("as", "until") and not is_rule:
            return True
        if is_rule or tags[start] not in "Xo" or start <= first:
            return False
        if texts[start - 1] in ("case", "event"):  # "in which case Buyer shall"
            return False
        return tags[start - 1] in "Nvsk" and (tags[first] not in "pL" or tags[first - 1] in "VvSP")

    def _subject(self, first: int, last: int, after_verb: bool) -> Subject:
        tags, texts = self._tags, self._texts
        if tags[last] == "o" and (
            tags[last - 1] not in "pL" or texts[last - 1] in CLAUSE_PREPOSITIONS
        ):
            is_from_party = tags[last - 2 : last] == "Xr" and texts[last - 3] == "from"
            party = (last - 2, last - 1) if is_from_party else self.party
            is_plural = party and (party[1] - party[0] > 1 or texts[party[0]].endswith("s"))
            if texts[last] == "they" and not is_plural:
                party = None
            return Subject(last, party, False, last)
        if after_verb and tags[last] != "X":
            # "... in such form as the law may require"
            for i in range(last - 1, max(first, last - 6) - 1, -1):
                if tags[i] in ",&":
                    break
                if texts[i] in CLAUSE_PREPOSITIONS:
                    return subject_from(self._words, i + 1)
        return find_subject(self._words, first, last, after_verb)
