// Whose list a duty belongs on.

const MUTUAL =
  /^(?:(?:each|either|neither|both|any|no|none|all|a|one|the) )*(?:of the )?(?:parties|(?<!^the )(?<=\S )party)(?: hereto| to this \w+)?$/i;
const DETERMINERS = /^(?:(?:the|an?|each|every|such|any|all|both|either|neither|no|none|of) )+/i;
const JOINER = /,? (?:and|or|nor|and\/or) |, /i;
// Someone who is no party to the contract gets an entry of their own from this many duties.
const FREQUENT = 4;

const bareName = (words) => words.replace(DETERMINERS, "");
const nameKey = (words) =>
  bareName(words)
    .toLowerCase()
    .replace(/(?<=\w\w[^s])s$/, "");

// "Neither party" before "must not" would say the opposite.
export function positiveParty(words, modality) {
  if (modality !== "prohibition" && modality !== "exemption") return words;
  if (/^neither .* nor /i.test(words)) return words.slice(8).replace(/ nor /gi, " and ");
  return words.replace(/^(?:neither|none|no|either) /i, "Each ");
}

// The names of the contract's parties that some words stand for.
export function boundParties(contract, range) {
  const words = contract.words(range).toLowerCase();
  if (!words) return [];
  const known = contract.duties.find((duty) => contract.words(duty.party).toLowerCase() === words);
  if (known?.bound) return known.bound;
  const keys = words.split(JOINER).map(nameKey).concat(nameKey(words));
  const isNamed = ({ name, aliases }) => [name, ...aliases].some((n) => keys.includes(nameKey(n)));
  return contract.parties.filter((p) => MUTUAL.test(words) || isNamed(p)).map(({ name }) => name);
}

// The choices of the party filter, each with its duties. `total` leaves out the dismissed.
export function partyChoices(contract, duties) {
  const named = contract.parties.map(({ name, short }) => ({
    key: name,
    label: contract.parties.filter((other) => other.short === short).length > 1 ? name : short,
    duties: duties.filter((duty) => duty.bound.includes(name)),
  }));
  const unbound = duties.filter((duty) => duty.party && !duty.bound.length);
  // Without a list of the parties, whoever has duties may be one.
  const hasParties = contract.parties.length > 1;
  const mutual = hasParties ? [] : duties.filter((duty) => MUTUAL.test(contract.words(duty.party)));
  const byName = new Map();
  for (const duty of unbound) {
    const words = contract.words(duty.party);
    for (const name of MUTUAL.test(words) ? [] : words.split(JOINER)) {
      const key = nameKey(name);
      if (!byName.has(key)) byName.set(key, { key, label: bareName(name), duties: [] });
      byName.get(key).duties.push(duty);
    }
  }
  const least = hasParties || byName.size > 8 ? FREQUENT : 1;
  const frequent = [...byName.values()]
    .filter((choice) => choice.duties.length >= least)
    .sort((a, b) => b.duties.length - a.duties.length);
  const others = [...named, ...frequent];
  for (const choice of others) choice.duties = [...choice.duties, ...mutual];
  const listed = new Set(others.flatMap((choice) => choice.duties));
  return [
    ...others,
    { key: "(other)", label: "Someone else", duties: unbound.filter((duty) => !listed.has(duty)) },
    { key: "(none)", label: "No party found", duties: duties.filter((duty) => !duty.party) },
  ]
    .filter((choice) => choice.duties.length)
    .map((choice) => {
      const own = new Set(choice.duties);
      return {
        ...choice,
        duties: own,
        total: [...own].filter(({ status }) => status !== "dismissed").length,
      };
    });
}

export const isShared = (contract, duty) =>
  duty.bound.length > 1 || MUTUAL.test(contract.words(duty.party));
