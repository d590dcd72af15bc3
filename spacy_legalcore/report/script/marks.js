// The words of the contract that can be chosen. Where two claim the same words, the first wins.

import { eventId, referenceId, termId } from "./selection.js";

export function buildMarks({ contract, kept }) {
  const taken = new Uint8Array(contract.text.length);
  const marks = [];
  const claim = (at, id, className, more) => {
    if (taken.subarray(...at).includes(1)) return;
    taken.fill(1, ...at);
    marks.push({ at, id, className, ...more });
  };
  for (const { trigger, id, modality } of kept) {
    claim(trigger, id, `duty ${modality}`, { event: contract.eventAt(trigger) });
  }
  for (const reference of contract.references) {
    const { at, status } = reference;
    if (status !== "external")
      claim(at, referenceId(reference), `reference ${status}`, { isLink: true });
  }
  const events = contract.dutiesOnly ? [] : contract.events;
  const claimEvent = (event) => claim(event.at, eventId(event), "event", { event });
  events.filter((event) => event.peers.length > 1).forEach(claimEvent);
  for (const use of contract.termUses) claim(use.at, termId(use), "term", { use });
  events.forEach(claimEvent);
  return marks.sort((a, b) => a.at[0] - b.at[0]);
}
