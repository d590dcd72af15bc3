// One contract as the model read it, and what stands where in its text.

import { bisect, convertRanges, overlap, rangeConverters } from "./ranges.js";

const PLACED = [
  ...["sections", "pages", "events", "duties", "times", "amounts", "causes", "rights"],
  ...["parties", "dates", "clauses", "definitions", "references"],
];

export const oneLine = (text) => text.replace(/\s+/g, " ").trim();

export class Contract {
  constructor(stored) {
    Object.assign(this, stored, rangeConverters(stored.text));
    const converted = (records) => records.map((record) => convertRanges(record, this.fromPython));
    for (const key of PLACED) this[key] = converted(stored[key]);
    const byPlace = (things) => new Map(things.map((thing) => [String(thing.at), thing]));
    this.timesAt = byPlace(this.times);
    this.amountsAt = byPlace(this.amounts);
    this.sections.forEach((section, index) => {
      section.index = index;
      section.parent = enclosing(this.sections[index - 1], section.at[0]);
      section.depth = section.parent ? section.parent.depth + 1 : 0;
      section.children = [];
      section.citedBy = [];
      section.parent?.children.push(section);
    });
    const byRange = byPlace(this.sections);
    for (const reference of this.references) {
      reference.sections = reference.targets.flatMap((at) => byRange.get(String(at)) ?? []);
      for (const section of reference.sections) section.citedBy.push(reference);
    }
    const usesOf = (definition) =>
      [definition.at, ...definition.uses].map((at) => ({ at, definition }));
    this.termUses = this.definitions.flatMap(usesOf).sort((a, b) => a.at[0] - b.at[0]);
  }

  words(range) {
    return range ? oneLine(this.text.slice(...range)) : "";
  }

  sectionAt(offset) {
    const started = bisect(this.sections, (section) => section.at[0] <= offset);
    return enclosing(this.sections[started - 1], offset);
  }

  pageAt(offset) {
    return this.pages[bisect(this.pages, (page) => page.at[0] <= offset) - 1]?.label;
  }

  eventAt(range) {
    const event = this.events[bisect(this.events, ({ at }) => at[1] <= range[0])];
    return event && overlap(event.at, range) ? event : undefined;
  }

  termAt(range) {
    const use = this.termUses[bisect(this.termUses, ({ at }) => at[0] < range[1]) - 1];
    return use && overlap(use.at, range) ? use : undefined;
  }

  // Whole words on both sides of a range, within its section.
  around(range, reach) {
    const [first, last] = this.sectionAt(range[0])?.at ?? [0, this.text.length];
    let [from, to] = [Math.max(first, range[0] - reach), Math.min(last, range[1] + reach)];
    while (from > first && from < range[0] && /\S/.test(this.text[from - 1])) from++;
    while (to < last && to > range[1] && /\S/.test(this.text[to])) to--;
    return [from, Math.max(to, range[1])];
  }

  sectionName({ label, title }) {
    const words = this.words(title);
    // An unnumbered section has its title for a label.
    const repeats = `${words} `.toLowerCase().startsWith(`${oneLine(label).toLowerCase()} `);
    return repeats ? words : oneLine(`${label} ${words}`);
  }

  // An untitled section goes by the nearest title above it.
  titleAt(offset) {
    return lineage(this.sectionAt(offset)).find(({ title }) => title)?.title;
  }

  // Such as "4(a) Restrictions, page 2".
  place(offset) {
    const section = this.sectionAt(offset);
    const title = this.titleAt(offset);
    const name = section && this.sectionName({ label: section.label, title });
    const page = this.pageAt(offset);
    return [name, page && `page ${page}`].filter(Boolean).join(", ");
  }
}

export const lineage = (section) => (section ? [section, ...lineage(section.parent)] : []);

function enclosing(section, offset) {
  return lineage(section).find(({ at }) => offset < at[1]);
}
