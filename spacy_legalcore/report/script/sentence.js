// A duty as one sentence, as annotations/wording.py makes it.

import { oneLine } from "./contract.js";
import { RULES } from "./rules.js";

const FORMS = RULES.forms.map((form) => ({ ...form, pattern: new RegExp(form.pattern) }));
const MID_SENTENCE = new RegExp(RULES.midSentence);
const ENDINGS = RULES.endings.map(([pattern, ending]) => [new RegExp(pattern, "i"), ending]);

// "Neither party" before "must not" would say the opposite.
function positiveParty(words, modality) {
  if (modality !== "prohibition" && modality !== "exemption") return words;
  if (/^neither .* nor /i.test(words)) return words.slice(8).replace(/ nor /gi, " and ");
  return words.replace(/^(?:neither|none|no|either) /i, "Each ");
}

function withoutEnding(verb) {
  const found = ENDINGS.find(([pattern]) => pattern.test(verb));
  return found ? verb.replace(...found) : verb;
}

// `pieces` are the action's words before its key word, that word, and the rest.
export function wordDuty({ text }, { modality, trigger, action: [start, end], party }) {
  const { leadReach, subjectReach } = RULES;
  const first = Math.max(start - leadReach, 0);
  const isNear = party && first <= party[1] && party[1] <= start;
  const at = start <= trigger[0] && trigger[0] < end ? trigger[0] : start;
  const key = [
    isNear ? `@${text.slice(party[1], start)}` : text.slice(first, start),
    text.slice(Math.max(start, at - subjectReach), at),
    text.slice(at, Math.min(end, at + leadReach)),
  ]
    .map((part) => part.replace(/[\s|]+/g, " ").toLowerCase())
    .join("|");
  const form = FORMS.find(({ pattern }) => pattern.test(key));
  const after = Math.min(Math.max(trigger[1], at), end);
  const keyWord = text.slice(at, after);
  const pieces = [
    text.slice(start, at),
    form.is_finite ? keyWord.replace(/^\w+/, withoutEnding) : keyWord,
    text.slice(after, end),
  ];
  if (!form.is_apart && !MID_SENTENCE.test(key)) {
    const opening = pieces[0] ? 0 : 1;
    pieces[opening] = pieces[opening].replace(/^[A-Z][a-z]+\b/, (word) => word.toLowerCase());
  }
  pieces[0] = form.link + pieces[0];
  return {
    party: party && positiveParty(oneLine(text.slice(...party)), modality),
    verb: form.verbs[modality],
    action: oneLine(pieces.join("")),
    isApart: form.is_apart,
    pieces,
  };
}

export const capitalised = (words) => words[0].toUpperCase() + words.slice(1);

export function sentence({ party, verb, action, isApart }) {
  if (!isApart) return `${party || RULES.noParty} ${verb} ${action}`;
  return `${party ? `${party} (${verb})` : capitalised(verb)}: ${action}`;
}
