// What the `at` of an address names: a duty, an event, a term, a reference, a section or words.

import { state } from "./state.js";

export const sectionId = (section) => `section-${section.index}`;
export const eventId = (event) => `event-${event.at[0]}`;
export const termId = (use) => `term-${use.at[0]}`;
export const wordsId = (range) => `words-${range[0]}-${range[1]}`;

export function referenceId(reference) {
  const { sections, at } = reference;
  return sections.length === 1 ? sectionId(sections[0]) : `reference-${at[0]}`;
}

// Nothing if the contract has no such thing, as with an address from an older page.
export function resolveSelection(id) {
  const { contract, review } = state;
  const [kind, ...numbers] = id.split("-");
  const [start, end] = numbers.map(Number);
  const startingThere = (things) => things.find(({ at }) => at[0] === start);
  if (kind === "duty") {
    const duty = review.duties.find((other) => other.id === id);
    return duty && { kind, id, at: duty.trigger, duty, event: contract.eventAt(duty.trigger) };
  }
  const finders = new Map([
    ["event", () => startingThere(contract.events)],
    ["term", () => startingThere(contract.termUses)],
    ["reference", () => startingThere(contract.references)],
    ["section", () => contract.sections[start]],
    ["words", () => start < end && end <= contract.text.length && { at: [start, end] }],
  ]);
  const found = finders.get(kind)?.();
  return found ? { kind, id, at: found.at, [kind]: found } : null;
}
