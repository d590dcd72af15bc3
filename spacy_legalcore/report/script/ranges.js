// A range is a pair of offsets into the contract's text.

const RANGE_FIELDS = ["at", "title", "meaning", "clause", "antecedent", "mention"];
const PART_FIELDS = ["trigger", "action", "party", "name", "cause", "effect", "source"];
export const DUTY_LISTS = ["conditions", "times", "amounts", "qualifiers", "alternatives"];
const RANGE_LISTS = ["uses", "targets", "aliases", "sources", ...DUTY_LISTS];

export const overlap = (a, b) => a[0] < b[1] && b[0] < a[1];
export const covers = (outer, inner) => outer[0] <= inner[0] && inner[1] <= outer[1];
export const sameRange = (a, b) => a?.[0] === b?.[0] && a?.[1] === b?.[1];

// How many items pass the test, in a list where those that pass come first.
export function bisect(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle], middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

// Python counts a character beyond U+FFFF once and JavaScript twice.
export function rangeConverters(text) {
  const pairs = [...text.matchAll(/[\u{10000}-\u{10ffff}]/gu)].map((match) => match.index);
  return {
    fromPython: (range) => range.map((edge) => edge + bisect(pairs, (at, i) => at - i < edge)),
    toPython: (range) => range.map((edge) => edge - bisect(pairs, (at) => at < edge)),
  };
}

// A copy in which `convert` has been applied to each range.
export function convertRanges(record, convert) {
  const copy = { ...record };
  for (const [key, value] of Object.entries(record)) {
    if (!value) continue;
    if (RANGE_FIELDS.includes(key) || PART_FIELDS.includes(key)) copy[key] = convert(value);
    else if (RANGE_LISTS.includes(key)) copy[key] = value.map((range) => convert(range));
    else if (key === "clocks") copy[key] = value.map((clock) => convertRanges(clock, convert));
    else if (key === "original" && value.trigger) copy[key] = convertRanges(value, convert);
  }
  return copy;
}
