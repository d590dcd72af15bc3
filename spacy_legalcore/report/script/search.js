// Search finds words in any order and any form, and a figure finds its number in words.

const UNITS = (
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen " +
  "sixteen seventeen eighteen nineteen"
).split(" ");
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const NUMBER_WORDS = new Map([
  ...UNITS.map((word, i) => [word, i]),
  ...TENS.map((word, i) => [word, 20 + 10 * i]),
  ...Object.entries({ hundred: 100, thousand: 1e3, million: 1e6, billion: 1e9 }),
]);
const IRREGULAR = new Map(
  (
    "pay paid,give gave given,make made,send sent,sell sold sale sales,buy bought,keep kept," +
    "hold held,withhold withheld,bear bore borne,take took taken,write wrote written," +
    "bring brought,lend lent,meet met,bind bound,lose lost loss losses,receive receipt receipts," +
    "notify notice notices,indemnify indemnity indemnities,liable liability liabilities," +
    "comply compliance,maintain maintenance,extend extension,suspend suspension," +
    "submit submission,permit permission,defend defence defense,license licence licences," +
    "use used using usage,disclose disclosure disclosures,fail failure,percent %"
  )
    .split(",")
    .map((family) => family.split(" "))
    .flatMap(([base, ...forms]) => forms.map((form) => [form, base])),
);
// Each takes an ending off what the one before has left.
const STEMMING = [
  [/(?<=..)ie[sd]$/, "y"],
  [/(?<=..[^su])s$/, ""],
  [/(?<=...)(?:ing|ed|(?<!p)ly)$/, ""],
  [/(?<=...)(?:ication|ation|(?<=t)ition|ment|ance|ence|ion|able|al(?:ity)?)$/, ""],
  [/(?<=...)(?:ate?|[eiy])$/, ""],
  [/(.)\1$/, "$1"],
];
const FILLERS = new Set("a an the of to and or".split(" "));
const SEARCHED_WORD = /\d+(?:,\d{3})*(?:\.\d+)?|\p{L}+(?:'s\b)?|%/gu;

const stem = (word) =>
  STEMMING.reduce((rest, step) => rest.replace(...step), IRREGULAR.get(word) ?? word);

// "Forty-five" is 45, but "five six" is two numbers.
function readNumber(words, start) {
  let [total, part, last, end] = [0, 0, Number.POSITIVE_INFINITY, start];
  for (; end < words.length; end++) {
    if (words[end] === "and" && last >= 100 && NUMBER_WORDS.get(words[end + 1]) < 100) continue;
    const isFigure = end === start && /^\d/.test(words[end]);
    const value = isFigure ? Number(words[end].replaceAll(",", "")) : NUMBER_WORDS.get(words[end]);
    if (!isFigure && value >= 1000) [total, part] = [total + (part || 1) * value, 0];
    else if (!isFigure && value === 100) part = (part || 1) * 100;
    else if (value < (last >= 100 ? Number.POSITIVE_INFINITY : last >= 20 ? 10 : 0)) part += value;
    else break;
    last = isFigure ? 0 : value;
  }
  return [String(Number((total + part).toFixed(6))), end];
}

function searchTerms(text) {
  const plain = text
    .normalize("NFKD")
    .replace(/\p{M}|\u00ad/gu, "")
    .toLowerCase();
  const words = plain.replaceAll("\u2019", "'").match(SEARCHED_WORD) ?? [];
  const terms = [];
  for (let i = 0; i < words.length; ) {
    const word = words[i].replace(/'s$/, "");
    const isNumber = /^\d/.test(word) || NUMBER_WORDS.has(words[i]);
    const [term, end] = isNumber ? readNumber(words, i) : [stem(word), i + 1];
    terms.push({ word, term, isNumber });
    i = Math.max(end, i + 1);
  }
  return terms;
}

export function indexWords(text) {
  const terms = searchTerms(text);
  return { terms: new Set(terms.map(({ term }) => term)), words: terms.map(({ word }) => word) };
}

// A test of what `indexWords` returns. The last word may be only half typed.
export function matcher(query) {
  const all = searchTerms(query);
  const telling = all.filter(({ word }) => !FILLERS.has(word));
  const wanted = telling.length ? telling : all;
  const isOpen = (own) => own === all.at(-1) && !own.isNumber && /\S$/.test(query);
  return ({ terms, words }) =>
    wanted.length > 0 &&
    wanted.every(
      (own) => terms.has(own.term) || (isOpen(own) && words.some((w) => w.startsWith(own.word))),
    );
}
