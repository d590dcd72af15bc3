// A duty as the page shows it.

import { eventName, standing } from "./causes.js";
import { dateInWords } from "./dates.js";
import { element, note } from "./dom.js";
import { overlap } from "./ranges.js";
import { PHRASES, RULES, SENSES } from "./rules.js";
import { state } from "./state.js";

export const topicName = (topic) => (topic === "ip" ? "IP" : topic);

function timesInWords({ times, dates }) {
  return times.map((at, i) => {
    const { date, due, isPending } = dates[i];
    const day = isPending ? "moves with your key dates" : date && dateInWords(due ?? date);
    return state.contract.words(at) + (day ? ` [${day}]` : "");
  });
}

export const checksOf = (duty) =>
  ["doubtful", "amended"].filter((name) => duty[name]).map((name) => PHRASES[name]);

export function alternativesOf({ alternatives }) {
  const { contract, review } = state;
  return alternatives
    .flatMap((at) => review.dutiesAt(at).slice(-1))
    .map(({ action }) => contract.words(action));
}

export function causesInWords(duty) {
  const { contract } = state;
  return standing(duty.causes).map(({ type, cause, from }) => {
    const [kind, words] = [eventName(type), contract.words(cause)];
    const labels = from.flatMap(({ trigger }) => contract.sectionAt(trigger[0])?.label ?? []);
    const see = labels.length ? ` (see ${[...new Set(labels)].join(", ")})` : "";
    return (words.toLowerCase() === kind ? kind : `${kind}: "${words}"`) + see;
  });
}

export const rightsInWords = ({ rights }) =>
  rights.map(
    ({ ground, notice }) =>
      (ground === "other" ? "on another ground" : `for ${eventName(ground)}`) +
      (notice ? `, after ${notice}` : ""),
  );

export function partsOf({ party, action, conditions, times, amounts, qualifiers }) {
  const kinds = { party: [party], action: [action], conditions, times, amounts, qualifiers };
  return Object.entries(kinds).flatMap(([kind, ranges]) =>
    ranges.filter(Boolean).map((at) => ({ at, className: `part-${kind.replace(/s$/, "")}` })),
  );
}

// A stretch of text as nodes, with a span wherever styles lie. Styles may overlap.
export function styledText(text, [from, to], styles) {
  const own = styles.filter(({ at }) => overlap(at, [from, to]));
  if (!own.length) return [text.slice(from, to)];
  const edges = own.flatMap(({ at }) => at).filter((edge) => from < edge && edge < to);
  const cuts = [...new Set([from, ...edges, to])].sort((a, b) => a - b);
  return cuts.slice(1).map((end, i) => {
    const words = text.slice(cuts[i], end);
    const names = own
      .filter(({ at }) => overlap(at, [cuts[i], end]))
      .map((style) => style.className);
    return names.length ? element(`span.${names.join(".")}`, words) : words;
  });
}

export const senseBadge = (modality, words = SENSES[modality] ?? modality) =>
  element(`span.sense.${modality}`, words);

export function dutyHeading({ modality, wording: { party, verb } }) {
  const who = party ? element("b.who", party) : note(RULES.noParty);
  return [who, " ", senseBadge(modality, verb)];
}

export function dutyReading(duty) {
  if (duty.isEvent) {
    const styles = [{ at: duty.trigger, className: "key-word" }];
    const clause = element("span.apart", styledText(state.contract.text, duty.clause, styles));
    return element("div.reading", senseBadge("event"), " ", clause);
  }
  const { isApart, pieces } = duty.wording;
  const keyWord = element("span.key-word", pieces[1]);
  const action = element(
    isApart ? "span.action.apart" : "span.action",
    pieces[0],
    keyWord,
    pieces[2],
  );
  return element("div.reading", dutyHeading(duty), " ", action);
}

export const dutyChecks = (duty) => checksOf(duty).map((words) => element("span.check", words));

function labelled(kind, label, texts) {
  return texts.map((words) =>
    element(`div.line.${kind}`, element("span.label", `${label} `), element("span", words)),
  );
}

export function dutyLines(duty) {
  if (duty.isEvent) return [];
  const quotes = (ranges) => ranges.map((at) => state.contract.words(at));
  const shown = [duty.action, ...duty.conditions, ...duty.times, ...duty.qualifiers];
  const amounts = duty.amounts.filter((amount) => !shown.some((at) => overlap(at, amount)));
  return [
    labelled("condition", "Condition", quotes(duty.conditions)),
    labelled("time", "When", timesInWords(duty)),
    labelled("amount", "Amount", quotes(amounts)),
    labelled("qualifier", "Qualifier", quotes(duty.qualifiers)),
    labelled("alternative", "Or instead", alternativesOf(duty)),
  ];
}

export function wholeDuty(duty) {
  const causes = labelled("cause", "Set off by", causesInWords(duty));
  return [dutyReading(duty), dutyChecks(duty), dutyLines(duty), causes];
}
