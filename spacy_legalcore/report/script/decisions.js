// A reviewer's decisions of each kind, and what becomes of two sets of them.

import { storedDuty } from "./corrections-file.js";
import { overlap, sameRange } from "./ranges.js";

export const NO_DECISIONS = { duties: [], links: [], causes: [], term: [], parties: [] };
const KINDS = Object.keys(NO_DECISIONS);

export const reading = (duty) => JSON.stringify({ ...storedDuty(duty), score: null });
export const asFound = (decision) => decision.original ?? decision;
export const allOf = (decisions) => KINDS.flatMap((kind) => decisions[kind]);
export const eachKind = (make) => Object.fromEntries(KINDS.map((kind) => [kind, make(kind)]));
export const fingerprint = (decision) =>
  decision.trigger ? `${decision.status} ${reading(decision)}` : JSON.stringify(decision);

// Which of some duties a decision is about. Another model may have read its words differently.
export function subjectOf(decision, duties) {
  const found = asFound(decision);
  const near = duties.filter((duty) => overlap(asFound(duty).trigger, found.trigger));
  const same = near.find((duty) => reading(asFound(duty)) === reading(found));
  if (same || decision.status === "added") return same;
  const read = near.filter((duty) => duty.status !== "added");
  // The rows of a table share a trigger, and differ in their times and sums.
  const cells = (duty) => JSON.stringify([duty.times, duty.amounts]);
  const alike = read.filter(
    (duty) => duty.modality === found.modality && sameRange(duty.party, found.party),
  );
  return (
    alike.find((duty) => cells(storedDuty(asFound(duty))) === cells(storedDuty(found))) ??
    alike[0] ??
    read[0] ??
    duties.find((duty) => duty.status !== "added" && overlap(duty.trigger, decision.trigger))
  );
}

const rivalOfAdded = (added, own) =>
  own.find(
    (other) =>
      other.status === "added" &&
      sameRange(other.trigger, added.trigger) &&
      sameRange(other.party, added.party),
  );

const RIVALS = {
  duties: (duty, own) =>
    subjectOf(duty, own) ?? (duty.status === "added" ? rivalOfAdded(duty, own) : undefined),
  links: (link, own) => own.find(({ mention }) => sameRange(mention, link.mention)),
  causes: (cause, own) => own.find((other) => fingerprint(other) === fingerprint(cause)),
  term: (value, own) => own.find(({ field }) => field === value.field),
  parties: (_, own) => own[0],
};

// Where both decide on one thing, the stronger stands. `overruled` counts the others that differ.
export function combine(stronger, weaker) {
  const known = new Set(allOf(stronger).map(fingerprint));
  let overruled = 0;
  const decisions = eachKind((kind) => {
    const rivals = new Set(stronger[kind].flatMap((own) => RIVALS[kind](own, weaker[kind]) ?? []));
    overruled += [...rivals].filter((rival) => !known.has(fingerprint(rival))).length;
    return [...weaker[kind].filter((other) => !rivals.has(other)), ...stronger[kind]];
  });
  return { decisions, overruled };
}
