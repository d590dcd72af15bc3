"""From a cue to the verb that it governs, and on to the verbs joined to that one."""

import re
from collections import deque

from .acts import Act
from .chains import GRANTING, gerund_cue, infinitive_cue
from .lexicon import LIKELY_VERBS, verb_form, word_set
from .lists import LeadIn, Lists
from .tokens import Tokens

_VERB_AHEAD = r"(?=[an]*(?:[VbHE:]|v(?:[dXCaNtp]|[,&]{1,2}[Vv])|t[aVv]))"
# "shall at all times keep"
_BARE_ASIDE = re.compile(r"[^.;:M,E]{1,30}?(?<![td&p'])(?=[Vb]|v[dXCa]|[:E])")
# "shall, at its own cost, keep" and "shall, and shall cause its agents to, keep"
_COMMA_ASIDE = re.compile(
    rf",&[M][^.;]{{1,40}}?[tnMD],|(?:[^.;MV]|(?<=[t&])V|(?<=[Xr])MV?){{0,70}}?[,:]{_VERB_AHEAD}"
)
_OBJECT_AHEAD = re.compile(r"(?:[,&]{1,2}a?[Vv]){0,12}(?:[dXo]|[,&]{1,2}a?V|a[dXt]|tX(?!'))")
_PERFECT = re.compile(r"[an]*[Pb]")
_ONLY_CONJUNCTIONS = re.compile(r"[pt]?[,&]{1,2}[an]*")
_ADJECTIVES = word_set("responsible liable free able unable due payable eligible")
_SET_PHRASES = ("in good faith", "at all times", "at any time", "at no time")
# "Buyer's failure to pay" is Buyer's paying, unlike "Buyer's staff to pay".
_OWN_ACT_NOUNS = word_set("""
    failure refusal inability intent intention decision election agreement commitment desire
    willingness undertaking covenant license licence attempt offer
""")
_PURPOSES = word_set("ensure verify enable confirm")
_NEGATIONS = word_set("neither not never n't n’t")
_NOT_NEGATING = word_set("only later less more fewer earlier limited")
NEVER_NOUNS = word_set("event case circumstances circumstance time way manner")
_MAX_RECENT = 16


class Verbs:
    """`acts` holds the verbs found so far by word position, and `recent` the sentence's latest."""

    def __init__(self, words: Tokens, lists: Lists) -> None:
        self._words, self._tags, self._texts, self._lists = words, words.tags, words.texts, lists
        self.acts: dict[int, Act] = {}
        self.recent: deque[Act] = deque(maxlen=_MAX_RECENT)
        # The auxiliaries and list marks that were passed on the way to a verb.
        self.passed: set[int] = set()

    def add(self, act: Act, i: int, lemma: str) -> bool:
        act.at, act.lemma = i, lemma
        self.acts[i] = act
        self.recent.append(act)
        return True

    def complete(self, cue: Act, i: int, cautious: bool = False) -> bool:
        """Give the cue its verb, past any negation, auxiliary, aside or list mark.

        cautious: Whether something other than a verb may just as well follow.
        """
        tags, texts = self._tags, self._texts
        be = None
        for _ in range(16):
            tag, word = tags[i], texts[i]
            if tag == "V" and be is None:
                break
            is_stray = tag in "N#" and tags[i + 1] in ("P" if be else "V")
            if tag in "aT" or is_stray or word in ("each", "both", "either"):
                cue.hereby = cue.hereby or word == "hereby"
            elif word in _NEGATIONS and texts[i + 2] != "than":
                cue.negated = cue.negated or texts[i + 1] not in _NOT_NEGATING
            elif tag in "Bb":
                cue.passive, be, cautious = True, i, False
                self.passed.add(i)
            elif (tag == "H" and _PERFECT.match(tags, i + 1)) or (tag == "t" and cautious):
                self.passed.add(i)
            elif tag == "E" and i not in self.passed:
                self._lists.start(LeadIn(word, cue.joined(), None, ":" in tags[i - 2 : i]))
                self.passed.add(i)
                cautious = True
            elif tag in ":h" or tags[i - 1 : i + 1] == "h.":
                cautious = True
            elif be is not None and tag not in "PG" and word not in _ADJECTIVES:
                cue.passive = False
                return self.add(cue, be, "be")
            elif tag in ",pLn&iw" or texts[i + 2] == "than":
                following = self._after_aside(i)
                if following is None or (cautious and tags[following - 1] != ","):
                    return False
                cue.negated = cue.negated or self._says_never(i + (tag == ","))
                i = following - 1
            else:
                break
            i += 1
        return self._take_verb(cue, i, cautious, be is not None)

    def _says_never(self, i: int) -> bool:
        texts = self._texts
        return texts[i + 1] == "no" and texts[i + 2] in NEVER_NOUNS and texts[i + 4] != "than"

    def _after_aside(self, i: int) -> int | None:
        tags = self._tags
        if tags[i + 3] == "v" and " ".join(self._texts[i : i + 3]) in _SET_PHRASES:
            return i + 3
        patterns = (_COMMA_ASIDE, _BARE_ASIDE) if tags[i] == "," else (_BARE_ASIDE, _COMMA_ASIDE)
        for pattern in patterns:
            if aside := pattern.match(tags, i + (pattern is _BARE_ASIDE and tags[i] == ",")):
                return aside.end()
        return None

    def after_subject(self, i: int) -> int:
        """Where the verb is that follows an inverted subject: "nor shall any delay affect"."""
        return self._after_aside(i) or i

    def _take_verb(self, cue: Act, i: int, cautious: bool, after_be: bool) -> bool:
        tag = self._tags[i]
        if tag not in "VvSsPGNCkHD" or i in self.acts:
            return False
        lemma, form = verb_form(self._texts[i])
        if tag in "HD":
            lemma, form = ("have" if tag == "H" else "do"), "V"
            self.passed.add(i)
        if cautious:
            expected = "G" if cue.form == "G" else "P" if cue.passive else "Vv"
            is_noun = form == "v" and (self._tags[i + 1] in "MB.:" or self._texts[i + 1] == "of")
            is_unknown_verb = tag == "N" and expected == "Vv" and self._tags[i + 1] in "dX"
            if (form not in expected and not is_unknown_verb) or is_noun:
                return False
        if after_be and form == "G":
            cue.passive = False
        self.add(cue, i, lemma)
        if lemma == "reverse" and self._tags[i + 1] in "VvP":
            self.add(cue.joined(), i + 1, "engineer")
        return True

    def join(self, separator: int) -> None:
        """A verb after a comma, conjunction or list mark stands in an earlier verb's place."""
        tags, i = self._tags, separator + 1
        while tags[i] in "an":
            i += 1
        last, tag = self.recent[-1], tags[i]
        if last.at > separator or i in self.passed:
            return
        if _ONLY_CONJUNCTIONS.fullmatch(tags, last.at + 1, i) and self._is_twin(last, i):
            cue = last.joined()
            cue.twin = last
            self.complete(cue, separator + 1)
            return
        if tag not in "VvPsbG" or not self._looks_like_verb(separator, i):
            return
        fitting = [act for act in reversed(self.recent) if self._fits(act, tag)]
        if not fitting:
            return
        model = fitting[0]
        is_near = i - model.at < 7 and "," not in tags[model.at : i] and tags[separator] == "&"
        if tag == "P" and tags[separator] == "," and i - model.at > 6:
            return
        is_near |= (
            model.form == "S"
            and model.negated
            and i - model.at < 40
            and "," not in tags[model.at : i]
        )
        if not is_near and tag != "s":
            model = next((act for act in fitting if act.mood and act.asserted), model)
        cue = model.joined()
        cue.passive = tag == "P" and (cue.passive or model.lemma == "be")
        self.complete(cue, separator + 1)

    def _is_twin(self, last: Act, i: int) -> bool:
        tag = self._tags[i]
        if tag == "N":
            return not last.passive and last.form in "Vt" and self._tags[i + 1] in ",&dX"
        return tag in "VvPsbG" and self._fits(last, tag)

    def _fits(self, act: Act, tag: str) -> bool:
        if tag == "P":
            is_written = act.lemma == "be" and self._texts[act.at + 2] == "writing"
            return act.passive or is_written or self._tags[act.at] == "P"
        if tag == "G":
            return act.form == "G"
        if tag == "s":
            return act.form == "S"
        return act.form in "Vt" or self._tags[act.at] in "Vv"

    def _looks_like_verb(self, separator: int, i: int) -> bool:
        tags, texts = self._tags, self._texts
        tag = tags[i]
        if tag in "Vb":
            return True
        if tag == "v":
            after_adverb = tags[i - 1] == "n" or texts[i - 1].endswith(("ly", "otherwise"))
            if tags[separator] in "E;" or after_adverb or texts[i] in LIKELY_VERBS:
                return texts[i + 1] != "of" and tags[i + 1] not in ".MB"
            return _OBJECT_AHEAD.match(tags, i + 1) is not None
        if tag == "P":
            if tags[separator] == "," or texts[i] == "limited":
                return tags[i + 1] in ",&"
            return tags[i + 1] in "pLta" and tags[separator - 1] != "P"
        return tags[i + 1] in "dXr" or (tag == "G" and tags[separator] in "E;")

    def read_infinitive(self, to: int) -> None:
        tags, texts = self._tags, self._texts
        verb = to + 1
        if to in self.passed or verb in self.acts:
            return
        before = to - 1
        while tags[before] in "an":
            before -= 1
        recent = [act for act in self.recent if act.at < to]
        if tags[verb] == "N" and not (recent and recent[-1].at == before):
            return
        cue = self._governed_infinitive(recent, to, tags[before]) if recent else None
        if cue is None:
            may_be_noun = tags[verb] == "v" and tags[verb + 1] not in "dXCN,&"
            if tags[verb] in "N,:E" or (may_be_noun and tags[before] != "k"):
                return
            # "such consent not to be unreasonably withheld"
            is_ban = texts[to - 1 : to + 2] == ["not", "to", "be"] and tags[before] in "Nv"
            cue = Act("t", "obligation" if is_ban else None)
            is_own = texts[before] in _OWN_ACT_NOUNS or tags[before] == "k"
            if tags[before - 2 : before] == "X'" and is_own and texts[before] != "efforts":
                cue.subject = (before - 2, before - 1)
            elif tags[before] == "X" and (
                texts[before - 1] == "for" or texts[before - 2] == "failure"
            ):
                cue.subject = (before, before + 1)
        elif tags[verb] == "N" and (not cue.mood or texts[verb].endswith(("ion", "ment", "s"))):
            return
        if tags[to - 1] == "n" and texts[to - 2] not in ("but", "whether"):
            cue.negated = True
            if cue.mood == "permission":
                cue.mood = "exemption"
        self.complete(cue, verb)

    def _governed_infinitive(self, recent: list[Act], to: int, before: str) -> Act | None:
        last = recent[-1]
        if before == "," and last.form != "t":
            # "agrees, if asked, to pay"
            last = next(
                (
                    act
                    for act in recent[:-4:-1]
                    if self._tags[act.at + 1] == "," and act.form in "VS"
                ),
                last,
            )
        if before in "&,;E":
            # Only the infinitives since the last modal can be joined.
            modal = max((act.at for act in recent if act.form == "V" and act.asserted), default=0)
            earlier = [act for act in recent if act.form == "t" and act.at > modal]
            ruled = [act for act in earlier if act.mood]
            is_joined = before != "," or (ruled and self._tags[last.at + 1] != ",")
            if earlier and is_joined and not (before == "," and self._texts[to + 1] in _PURPOSES):
                is_near = to - earlier[-1].at < 8 and before == "&"
                cue = (earlier if is_near or not ruled else ruled)[-1].joined()
                cue.passive = False
                return cue
        governed = infinitive_cue(self._words, last, to)
        if governed is None and not (last.mood and last.asserted):
            # "grants Buyer a licence, under the patents that it owns, to make"
            for act in reversed(recent):
                if act.form == "t" and act.mood:
                    break
                if act is not last and (act.lemma in GRANTING or act.lemma == "have"):
                    return infinitive_cue(self._words, act, to)
        return governed

    def read_gerund(self, i: int) -> None:
        if i in self.acts or not self.recent:
            return
        preposition = i - 1 - (self._tags[i - 1] == "a")
        last = self.recent[-1]
        if self._tags[preposition - 1] == "&" and last.form == "G":
            self.complete(last.joined(), i)
            return
        if self._texts[preposition] == "by":
            last = next((act for act in reversed(self.recent) if act.mood and act.asserted), last)
        if cue := gerund_cue(self._words, last, preposition):
            self.complete(cue, i)
