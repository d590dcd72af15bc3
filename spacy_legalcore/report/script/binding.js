// Which parties the subject of a duty stands for, as annotations/binding.py decides it.

import { RULES } from "./rules.js";

const NAME_WORD = /'s\b|[\p{L}\p{N}]+|[&,]/gu;
const PRONOUNS = new Map(Object.entries(RULES.binding.pronouns));
const isAmong = (set, word) => RULES.binding[set].includes(word);

function nameWords(words) {
  return (words.toLowerCase().replaceAll("\u2019", "'").match(NAME_WORD) ?? [])
    .map((word) => word.replace(/ies$/, "y").replace(/(?<=[\p{L}\p{N}]{2}[^s])s$/u, ""))
    .map((word) => PRONOUNS.get(word) ?? word);
}

function endsName(word) {
  if (!word || /(?:ing|ed|ly|self|able)$/.test(word)) return true;
  return ["joiners", "after_subject", "after_name"].some((set) => isAmong(set, word));
}

export class PartyNames {
  constructor(contract, members) {
    this.contract = contract;
    this.members = members;
    const wordsAt = (at) => nameWords(contract.words(at));
    const [whole, short] = [new Map(), new Map()];
    const add = (names, words, member) =>
      names.set(words.join(" "), new Set(names.get(words.join(" "))).add(member));
    for (const member of members) {
      for (const at of [member.name, ...member.aliases].filter(Boolean)) {
        const words = wordsAt(at).filter((word, i) => i || word !== "the");
        add(whole, words, member);
        for (let n = 1; at === member.name && n < words.length; n++) {
          add(short, words.slice(0, n), member);
        }
      }
    }
    this.byWords = new Map([...[...short].filter(([, own]) => own.size === 1), ...whole]);
    this.groups = contract.definitions
      .filter(({ at, meaning }) => meaning?.[0] > at[0] && wordsAt(at).at(-1) === "party")
      .filter(({ meaning }) => !wordsAt(meaning).slice(0, 3).includes("party"))
      .flatMap(({ at }) => wordsAt(at).slice(-2, -1));
  }

  // Where the longest name from `start` ends, and whose it is.
  #nameAt(words, start) {
    for (let end = Math.min(words.length, start + 20); end > start; end--) {
      const found = this.byWords.get(words.slice(start, end).join(" "));
      if (found) return [end, [...found]];
    }
    const before = words[start - 1];
    const isAnyone =
      words[start] === "party" &&
      !this.groups.includes(before) &&
      (!before || isAmong("before_party", before) || /(?:ing|ed)$/.test(before));
    return [start + 1, isAnyone ? this.members : []];
  }

  #named(words) {
    const found = [];
    let i = Number(words[0] === "that");
    while (i < words.length && !isAmong("after_subject", words[i])) {
      const before = words.slice(0, i);
      const isOwner =
        before.slice(-2).includes("of") && !before.some((word) => isAmong("quantifiers", word));
      const [end, members] = this.#nameAt(words, i);
      i = end;
      if (!isOwner && words[i] !== "'s" && endsName(words[i])) found.push(...members);
    }
    return this.members.filter((member) => found.includes(member));
  }

  #firstNamed(words) {
    for (let i = 0; i < words.length; ) {
      const [end, members] = this.#nameAt(words, i);
      i = end;
      if (members.length && words[i] !== "'s") return members;
    }
    return [];
  }

  bound({ party, clause }) {
    const words = nameWords(this.contract.words(party));
    if (words.at(-1) === "'s") words.pop();
    const [first, ...rest] = words;
    if (!rest.length && isAmong("points_back", first)) {
      return this.#firstNamed(nameWords(this.contract.words([clause[0], party[0]])));
    }
    const isAll =
      isAmong("quantifiers", first) && ["", "of we", "of them"].includes(rest.join(" "));
    return isAll ? this.members : this.#named(words);
  }
}
