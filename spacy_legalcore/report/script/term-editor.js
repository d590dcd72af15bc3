// The form that corrects the key dates. One that is worked out follows those that it rests on.

import { dateInWords, isDay, lastDayOfTerm, parsePeriod, shiftDay } from "./dates.js";
import { element, menu, note } from "./dom.js";
import { openForm, quoteField, setField } from "./form.js";
import { RULES } from "./rules.js";
import { correct, state } from "./state.js";
import { isDateField } from "./term.js";
import { rangeInView } from "./text.js";

const PERIOD_UNITS = ["day", "business day", "week", "month", "year"];
// In the order of working out.
const DERIVED = {
  effective: { from: ["signed"], derive: (signed) => signed, onlyIfComputed: true },
  expires: {
    from: ["effective", "length"],
    derive: (first, length) => length && lastDayOfTerm(first, parsePeriod(length)),
  },
  notice_by: {
    from: ["expires", "notice", "renewal_kind"],
    derive: (last, notice, kind) =>
      kind === "automatic" && notice && shiftDay(last, parsePeriod(notice), -1),
  },
};

function valueControl({ field, value }) {
  const id = `edit-${field}`;
  if (field === "renewal_kind") {
    const input = menu(id, [["", "not known"], ...Object.entries(RULES.renewals)], value ?? "");
    return { input, nodes: [input], read: () => input.value || null };
  }
  const input = Object.assign(element("input"), { id });
  if (isDateField(field)) {
    Object.assign(input, { type: "date", max: "9999-12-31", value: value ?? "" });
    return { input, nodes: [input], read: () => (isDay(input.value) ? input.value : null) };
  }
  const [amount, ...words] = value?.split(" ") ?? ["", field === "notice" ? "day" : "year"];
  const units = [...new Set([...PERIOD_UNITS, words.join(" ")])].map((own) => [own, `${own}s`]);
  const unit = menu(`${id}-unit`, units, words.join(" "));
  unit.ariaLabel = "Unit";
  Object.assign(input, { type: "number", min: 1, max: 9999, value: amount });
  const read = () => (input.value ? `${Number(input.value)} ${unit.value}` : null);
  return { input, nodes: [input, unit], read };
}

export function openTermEditor() {
  const lines = new Map();
  const isChanged = (line) => line.read() !== line.row.value;

  function follow() {
    for (const [field, { from, derive, onlyIfComputed }] of Object.entries(DERIVED)) {
      const [line, inputs] = [lines.get(field), from.map((other) => lines.get(other))];
      const { value, computed, at } = line.row;
      const agreed = !value || value === derive(...inputs.map(({ row }) => row.value));
      if (line.isTyped || !(computed || (agreed && !onlyIfComputed))) continue;
      const now = inputs.some(isChanged) ? derive(...inputs.map((own) => own.read())) : value;
      line.input.value = now || "";
      const outcome = now
        ? `${dateInWords(now)}, worked out`
        : "cannot be worked out: enter it if there is one";
      line.remark.textContent = isChanged(line) ? outcome : "";
      setField(line.words, at);
    }
    for (const line of lines.values()) line.words.node.hidden = !(line.isTyped && line.read());
  }

  function termLine(row) {
    const near = () => row.at ?? rangeInView();
    const words = quoteField("source", "Where the contract says so, if it does", null, near);
    const line = { row, words, remark: note(), ...valueControl(row) };
    const label = Object.assign(element("label", row.label), { htmlFor: line.input.id });
    const controls = element("div.controls", line.nodes, line.remark);
    controls.addEventListener("input", () => {
      // The words of the old value may not be those of the new one.
      if (!line.isTyped) setField(words, null);
      line.isTyped = true;
      line.remark.textContent = isDay(line.input.value) ? dateInWords(line.input.value) : "";
      follow();
    });
    words.node.hidden = true;
    lines.set(row.field, line);
    return element("div.value", label, controls, words.node);
  }

  function apply() {
    const changed = [...lines.values()].filter(
      (line) => isChanged(line) || (line.isTyped && line.words.at),
    );
    const isFaulty = (line) =>
      line.input.validity.badInput ||
      (changed.includes(line) &&
        (!line.input.checkValidity() || / (?:hour|minute|quarter)$/.test(line.read())));
    const faulty = [...lines.values()].find(isFaulty);
    if (faulty) return [faulty, `${faulty.row.label}: give a whole date or period, or empty it.`];
    const term = changed.map(({ row: { field, original, value }, read, words }) => ({
      field,
      value: read(),
      // The calendar cancels a removed date on the day that it had.
      original: original ?? (read() ? null : value),
      source: (read() && words.at) || null,
    }));
    const isKept = ({ field }) => !term.some((own) => own.field === field);
    return () =>
      term.length &&
      correct((review) =>
        review.change({ term: [...review.decisions.term.filter(isKept), ...term] }),
      );
  }

  openForm({
    heading: "Edit the key dates",
    hint: "The expiry and the last day for notice go into the calendar. Empty a value to remove it.",
    build: () => [...state.review.term.values()].map(termLine),
    apply,
    styles: () =>
      [...lines.values()]
        .map(({ isTyped, words, row }) => ({
          at: isTyped ? words.at : row.at,
          className: "part-time",
        }))
        .filter(({ at }) => at),
  });
}
