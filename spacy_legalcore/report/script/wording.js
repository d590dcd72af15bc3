// A duty in words that read by themselves.

import { element, note } from "./dom.js";
import { positiveParty } from "./parties.js";
import { overlap } from "./ranges.js";
import { state } from "./state.js";

export const SENSES = {
  obligation: "must",
  prohibition: "must not",
  permission: "may",
  exemption: "need not",
};
export const CAUTION =
  "This is a model's reading. It can miss or misread a duty: check each one against the contract.";

export const topicName = (topic) => (topic === "ip" ? "IP" : topic);

export function dateInWords(iso) {
  const style = { day: "numeric", month: "long", year: "numeric", timeZone: "UTC" };
  return new Date(iso).toLocaleDateString("en-GB", style);
}

export function whoActs({ party, modality }) {
  return positiveParty(state.contract.words(party), modality);
}

export function timesInWords({ times, dates }) {
  const { contract } = state;
  return times.map((at, i) => contract.words(at) + (dates[i] ? ` [${dateInWords(dates[i])}]` : ""));
}

export function partsOf({ party, action, conditions, times, amounts }) {
  const kinds = {
    party: [party],
    action: [action],
    condition: conditions,
    time: times,
    amount: amounts,
  };
  return Object.entries(kinds).flatMap(([kind, ranges]) =>
    ranges.filter(Boolean).map((at) => ({ at, className: `part-${kind}` })),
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
    return names.length ? element("span", names.join(" "), words) : words;
  });
}

export const senseBadge = (modality) =>
  element("span", `sense ${modality}`, SENSES[modality] ?? modality);

export function dutyHeading(duty) {
  const who = whoActs(duty);
  return who
    ? [element("b", "who", who), " ", senseBadge(duty.modality)]
    : [senseBadge(duty.modality), note(" (no party found)")];
}

export function dutyLines(duty) {
  const { contract } = state;
  const line = (kind, label, words) =>
    element(
      "div",
      `line ${kind}`,
      element("span", "label", `${label} `),
      element("span", null, words),
    );
  const shown = [duty.action, ...duty.conditions, ...duty.times];
  const amounts = duty.amounts.filter((amount) => !shown.some((at) => overlap(at, amount)));
  const isWhole = contract.wholeDuties || duty.status === "added" || duty.status === "edited";
  return [
    ...duty.conditions.map((at) => line("condition", "Condition", contract.words(at))),
    ...timesInWords(duty).map((words) => line("time", "When", words)),
    ...amounts.map((at) => line("amount", "Amount", contract.words(at))),
    // Such a pipeline finds no conditions, so only the clause tells the whole of it.
    !isWhole && line("clause", "Clause", contract.words(duty.clause)),
  ];
}

export function actionInWords({ action, trigger, party }) {
  const words = styledText(state.contract.text, action, [{ at: trigger, className: "key-word" }]);
  // "The fee shall be paid" does not carry on from "Buyer must", so it takes a line of its own.
  return element("span", action[0] < trigger[0] || !party ? "action apart" : "action", words);
}
