// Where the text breaks on the page. Offsets stay as they are: a character is only ever swapped.

// A browser lays out a whole paragraph again when anything in it changes.
const PARAGRAPH_LIMIT = 4000;
const WRAP_WIDTHS = [40, 200];
// A line of a contents page or a table: dots or a wide gap, and then a last short cell.
const TABULAR = /(?:\.{4}|(?:\. ){3}|\s{5})[.\s]{0,200}\S{1,14}$|[-_=]{5}$/;

const LIST_ITEM = /^(?:\(?\w{1,4}\)|[-*\u2022])\s/;

// The text with a space for each line break that only wrapped a line.
export function unwrap(text) {
  const lines = text
    .replace(/\r(?!\n)/g, "\n")
    .replace(/[\r\f]/g, " ")
    .split("\n");
  const lengths = lines
    .map((line) => line.trimEnd().length)
    .filter(Boolean)
    .sort((a, b) => a - b);
  const width = lengths[Math.floor(lengths.length * 0.9)] ?? 0;
  const isWrapped = WRAP_WIDTHS[0] <= width && width <= WRAP_WIDTHS[1];
  const wraps = (line, next) => {
    if (!line || !next || TABULAR.test(line.slice(-WRAP_WIDTHS[1]))) return false;
    if (LIST_ITEM.test(next) && /(?:[.,:;]| and| or)$/.test(line.slice(-4))) return false;
    if (/^\p{Ll}(?![.)])/u.test(next)) return true;
    const wouldFit = line.length + next.search(/\s|$/) < 0.8 * width;
    return isWrapped && !wouldFit;
  };
  const joined = lines.map(
    (line, i) => line + (wraps(line.trimEnd(), lines[i + 1]?.trim()) ? " " : "\n"),
  );
  return joined.join("").slice(0, -1);
}

export function paragraphRanges(text, sections) {
  const starts = new Set([0, text.length, ...sections.flatMap(({ at }) => at)]);
  for (const gap of text.matchAll(/\n\s+/g)) {
    if (gap[0].includes("\n", 1)) starts.add(gap.index + gap[0].length);
  }
  const sorted = [...starts].sort((a, b) => a - b);
  const cuts = sorted.flatMap((start, i) => {
    const own = [start];
    for (let at = start + PARAGRAPH_LIMIT; at < sorted[i + 1]; at += PARAGRAPH_LIMIT) {
      const ahead = text.slice(at, Math.min(at + PARAGRAPH_LIMIT, sorted[i + 1]));
      const stop = ahead.search(/(?<=[.;]\s)/);
      const cut = stop > 0 ? stop : ahead.search(/(?<=\s)/);
      if (cut > 0) own.push(at + cut);
    }
    return own;
  });
  return cuts
    .slice(1)
    .map((end, i) => {
      const words = text.slice(cuts[i], end);
      return [end - words.trimStart().length, cuts[i] + words.trimEnd().length];
    })
    .filter(([start, end]) => start < end);
}
