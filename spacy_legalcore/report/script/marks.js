// The words of the contract that can be chosen. Where two claim the same words, the first wins.

import { eventId, referenceId, termId } from "./selection.js";

export function buildMarks({ contract, kept }) {
  const taken = new Uint8Array(contract.text.length);
  const marks = [];
  const claim = (at, id, className, more) => {
    if (taken.subarray(...at).includes(1)) return;
    taken.fill(1, ...at);
    // A word that is marked as something else is still part of its defined term.
    const use = contract.termAt(at);
    marks.push({ at, id, className: use ? `${className} term` : className, use, ...more });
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
  for (const use of contract.termUses) {
    for (let [start, end] = use.at; start < end; start++) {
      const free = taken.subarray(start, end).indexOf(1);
      const stop = free < 0 ? end : start + free;
      if (start < stop) claim([start, stop], termId(use), "", { use });
      start = stop;
    }
  }
  events.forEach(claimEvent);
  return marks.sort((a, b) => a.at[0] - b.at[0]);
}
