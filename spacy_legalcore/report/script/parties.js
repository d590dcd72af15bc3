// Whose list a duty belongs on.

const MUTUAL =
  /^(?:(?:each|either|neither|both|any|no|none|all|a|one|the) )*(?:of the )?(?:parties|(?<!^the )(?<=\S )party)(?: hereto| to this \w+)?$/i;
const DETERMINERS = /^(?:(?:the|an?|each|every|such|any|all|both|either|neither|no|none|of) )+/i;
const PRONOUN = /^(?:we|us|our|you|your|i|me)$/i;
const JOINER = /,? (?:and|or|nor|and\/or) |, /i;
// Someone who is no party to the contract gets an entry of their own from this many duties.
const FREQUENT = 4;

const bareName = (words) => words.replace(DETERMINERS, "");
const nameKey = (words) =>
  bareName(words)
    .toLowerCase()
    .replace(/(?<=\w\w[^s])s$/, "");

export const partyName = (contract, { name, aliases }) => contract.words(name ?? aliases[0]);

// What the contract's clauses call a party.
function shortName(contract, member) {
  const aliases = member.aliases.map((at) => contract.words(at));
  return aliases.find((alias) => !PRONOUN.test(alias)) ?? partyName(contract, member);
}

// The choices of the party filter, each with its duties. `total` leaves out the dismissed.
export function partyChoices(contract, members, duties) {
  const shortNames = members.map((member) => shortName(contract, member));
  const named = members.map((member, i) => {
    const key = partyName(contract, member);
    const isShort = shortNames.filter((other) => other === shortNames[i]).length === 1;
    const own = duties.filter((duty) => duty.bound.includes(key));
    return { key, label: isShort ? shortNames[i] : key, duties: own };
  });
  const unbound = duties.filter((duty) => duty.party && !duty.bound.length);
  // Without a list of the parties, whoever has duties may be one.
  const hasParties = members.length > 1;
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
  for (const choice of frequent) choice.duties = [...choice.duties, ...mutual];
  const listed = new Set(others.flatMap((choice) => choice.duties));
  return [
    ...others,
    { key: "(other)", label: "Someone else", duties: unbound.filter((duty) => !listed.has(duty)) },
    { key: "(none)", label: "No party found", duties: duties.filter((duty) => !duty.party) },
  ]
    .filter((choice) => choice.duties.length)
    .map((choice) => {
      const own = new Set(choice.duties);
      const total = [...own].filter(({ status }) => status !== "dismissed").length;
      return { ...choice, duties: own, total };
    });
}

export const isShared = (contract, duty) =>
  duty.bound.length > 1 || MUTUAL.test(contract.words(duty.party));
