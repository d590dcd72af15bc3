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
export function offsetConverters(text) {
  const pairs = [...text.matchAll(/[\u{10000}-\u{10ffff}]/gu)].map((match) => match.index);
  return {
    fromPython: (offset) => offset + bisect(pairs, (at, i) => at - i < offset),
    toPython: (offset) => offset - bisect(pairs, (at) => at < offset),
  };
}

export function convertRanges(record, convert) {
  const copy = { ...record };
  for (const key of [...RANGE_FIELDS, ...PART_FIELDS]) {
    if (record[key]) copy[key] = record[key].map(convert);
  }
  for (const key of RANGE_LISTS) {
    if (record[key]) copy[key] = record[key].map((range) => range.map(convert));
  }
  if (record.original?.trigger) copy.original = convertRanges(record.original, convert);
  for (const key of ["members", "clocks"]) {
    if (record[key]) copy[key] = record[key].map((inner) => convertRanges(inner, convert));
  }
  return copy;
}
