// The contract's term as the reviewer left it, and the dates of duties that count from it.

import {
  addDays,
  dateInWords,
  daysBetween,
  parsePeriod,
  periodInWords,
  shiftDay,
} from "./dates.js";
import { RULES } from "./rules.js";

const COUNTED_FROM = ["signed", "effective", "expires", "renewal_kind"];

export const isDateField = (field) => RULES.dateFields.includes(field);

function valueInWords(field, value) {
  if (!value) return "none";
  if (isDateField(field)) return dateInWords(value);
  return RULES.renewals[value] ?? periodInWords(parsePeriod(value));
}

// For each field its `value`, the value that the page was `made` with, and the model's `original`.
export function buildTerm(contract, decisions) {
  return new Map(
    Object.entries(RULES.termLabels).map(([field, label]) => {
      const read = contract.dates.find((own) => own.field === field) ?? { value: null };
      const row = { ...read, field, label, made: read.value, original: read.value };
      const decision = decisions.find((own) => own.field === field);
      if (!decision) return [field, row];
      const { value, original, source: at } = decision;
      const shown = valueInWords(field, value);
      return [field, { ...row, value, original, shown, at, computed: false, corrected: true }];
    }),
  );
}

// For each of a duty's times, its `date` and its `due`, the last day to act.
export function datesOf(contract, term, { times, modality }) {
  const moved = COUNTED_FROM.filter((field) => term.get(field).value !== term.get(field).made);
  const isAct = modality === "obligation" || modality === "permission";
  return times.map((at) => {
    const time = contract.timesAt.get(String(at));
    if (!time?.date) return {};
    let { date, due } = time;
    const isEffective = /^(?:the )?effective date$/i.test(time.from);
    const isMoved = isEffective ? moved.includes("effective") : moved.length > 0;
    if (isMoved && !/\d{4}/.test(contract.words(at))) {
      date = isEffective && shiftDay(term.get("effective").value, time, time.before ? -1 : 1);
      if (!date) return { isPending: true };
      due = due && addDays(date, daysBetween(time.date, due));
    }
    return { date, due: isAct ? due : null };
  });
}
