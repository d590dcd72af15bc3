// What sets each duty off, once the reviewer's removed causes are left out.

import { asFound } from "./decisions.js";
import { overlap } from "./ranges.js";

export const eventName = (type) => type.replace("_", " ");

const isAbout = (removal, { type, cause, effect }) =>
  removal.type === type && overlap(removal.cause, cause) && overlap(removal.effect, effect);

// The model's causes and rights. A page made with corrections lacks those that were removed, and
// names an edited duty by its new key word.
function asModelRead({ contract, initial }) {
  const edited = initial.duties.filter(({ original }) => original);
  const back = (at) => edited.find(({ trigger }) => overlap(trigger, at))?.original.trigger ?? at;
  const causes = contract.causes.map((own) => ({
    ...own,
    effect: back(own.effect),
    sources: own.sources.map(back),
  }));
  for (const { source, ...removal } of initial.causes) {
    if (!causes.some((own) => isAbout(removal, own))) {
      causes.push({ ...removal, sources: [], clocks: [] });
    }
    if (source) causes.find((own) => isAbout(removal, own)).sources.push(source);
  }
  return { causes, rights: contract.rights.map((own) => ({ ...own, trigger: back(own.trigger) })) };
}

// Sets the review's `causes`, and each duty's `causes`, `effects` and `rights`. A duty's causes
// and effects include those that were removed, which have their `removal`.
export function buildCauses(review) {
  review.modelRead ??= asModelRead(review);
  for (const duty of review.duties) Object.assign(duty, { causes: [], effects: [], rights: [] });
  for (const right of review.modelRead.rights)
    review.dutiesAt(right.trigger)[0]?.rights.push(right);
  review.causes = [];
  for (const read of review.modelRead.causes) {
    const removals = review.decisions.causes.filter((removal) => isAbout(removal, read));
    for (const duty of review.dutiesAt(read.effect)) {
      const cause = { ...read, duty, removal: removals.find(({ source }) => !source), from: [] };
      duty.causes.push(cause);
      if (cause.removal) continue;
      review.causes.push(cause);
      for (const source of read.sources.flatMap((at) => review.dutiesAt(at))) {
        const { trigger } = asFound(source);
        const removal = removals.find((own) => own.source && overlap(own.source, trigger));
        source.effects.push({ cause, removal });
        if (!removal) cause.from.push(source);
      }
    }
  }
}

export const standing = (links) => (links ?? []).filter(({ removal }) => !removal);

export const removalOf = ({ cause, type, effect }, source) => ({
  cause,
  type,
  effect,
  source: source ? asFound(source).trigger : null,
});
