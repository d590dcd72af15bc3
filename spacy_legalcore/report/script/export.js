// The filtered list by itself, as a CSV file and on paper.

import { count, download, element, figure, fill, onClick } from "./dom.js";
import { filtersInWords, isFiltered } from "./filters.js";
import { announceChange } from "./notice.js";
import { countInWords } from "./register.js";
import { PHRASES, RULES, SENSES } from "./rules.js";
import { sentence } from "./sentence.js";
import { state } from "./state.js";
import { fileStem } from "./storage.js";
import { alternativesOf, causesInWords, checksOf, topicName, wholeDuty } from "./wording.js";

// The guards of report/spreadsheet.py: a cell must not become a formula, a date or another number.
const FORMULA = /(?:^|;)[\s"]*(?=[-=+@\uff1d\uff0b\uff0d\uff20])/g;
const ALTERED = /^(?:\d+\.\d*0|0\d+|\(\d+\)|\d+[-/]\d+)$/;

function csvCell(value) {
  const text = [value ?? ""]
    .flat()
    .join(" | ")
    .replace(/\p{Cc}/gu, " ");
  const guarded = ALTERED.test(text) ? `'${text}` : text.replace(FORMULA, "$&'");
  return `"${(typeof value === "number" ? text : guarded).replaceAll('"', '""')}"`;
}

// The filter, and what it leaves out.
function scopeInWords() {
  const { matches, review } = state;
  const listed = new Set(matches);
  const others = review.kept.filter((duty) => !listed.has(duty));
  const unnamed = others.filter((duty) => !duty.party).length;
  const ofThem = unnamed ? `, ${figure(unnamed)} of them with no party found` : "";
  const left = others.length ? ` Left out: ${figure(others.length)}${ofThem}.` : "";
  return `${filtersInWords()}. ${countInWords()}.${left}`;
}

// The fields of `DutyLine` in report/duty_lines.py, but for the filter.
function dutyLine(duty) {
  const { contract } = state;
  const [at, quotes] = [duty.trigger[0], (ranges) => ranges.map((own) => contract.words(own))];
  const amounts = duty.amounts.map((own) => contract.amountsAt.get(String(own)));
  const only = (name, ...more) => {
    const known = amounts.filter((own) => (own?.[name] ?? null) !== null);
    const kinds = new Set(known.map((own) => String([name, ...more].map((key) => own[key]))));
    return kinds.size === 1 && amounts.every(Boolean) ? known[0] : undefined;
  };
  const [sum, share] = [only("value", "currency"), only("percentage")];
  return {
    contract: contract.title,
    section: contract.sectionAt(at)?.label,
    section_title: contract.words(contract.titleAt(at)),
    page: contract.pageAt(at),
    party: duty.wording?.party,
    modality: SENSES[duty.modality] ?? duty.modality,
    topic: duty.topic,
    action: duty.wording?.action ?? contract.words(duty.trigger),
    conditions: quotes(duty.conditions),
    times: quotes(duty.times),
    due: duty.dates.flatMap(({ due }) => due ?? []).sort()[0],
    amounts: quotes(duty.amounts),
    amount: sum?.value,
    currency: sum?.currency,
    percentage: share && Number((share.percentage / 100).toFixed(10)),
    parties: duty.bound,
    review: duty.status === "unreviewed" ? PHRASES.unreviewed : duty.status,
    score: duty.score,
    clause: contract.words(duty.clause) + (duty.clauseCut ? PHRASES.cut : ""),
    duty: duty.wording && sentence(duty.wording),
    check: checksOf(duty),
    qualifiers: quotes(duty.qualifiers),
    alternatives: alternativesOf(duty),
    set_off_by: causesInWords(duty),
  };
}

function exportCsv() {
  const { contract, matches } = state;
  const filter = isFiltered() ? scopeInWords() : null;
  const lines = matches.map((duty) => ({ ...dutyLine(duty), filter }));
  const rows = [RULES.columns, ...lines.map((line) => RULES.columns.map((name) => line[name]))];
  const content = rows.map((cells) => `${cells.map(csvCell).join()}\r\n`).join("");
  const name = `${fileStem(contract.title)}.${filter ? "filtered-" : ""}duties.csv`;
  download(name, "text/csv", `\ufeff${content}`);
  announceChange(filter && `Exporting ${count(lines.length, "row")} as ${name}. ${filter}`);
}

function drawPrintout() {
  const { contract, matches } = state;
  const rows = matches.map((duty) => {
    const [at] = duty.trigger;
    const page = contract.pages.length && element("div.note", `page ${contract.pageAt(at)}`);
    const title = element("div.title", contract.words(contract.titleAt(at)));
    const status = duty.status !== "unreviewed" && element("div.note", duty.status);
    return element(
      "tr",
      element("td", contract.sectionAt(at)?.label, page),
      element("td", title, wholeDuty(duty)),
      element("td", topicName(duty.topic), status),
    );
  });
  const headings = ["Section", "Duty", "Topic"].map((heading) => element("th", heading));
  fill("printout", [
    element("h1", contract.title),
    element("p", scopeInWords()),
    element("p.note", PHRASES.caution),
    contract.warnings.map((warning) => element("p.warning", warning)),
    element("table", element("thead", element("tr", headings)), element("tbody", rows)),
  ]);
}

export function setUpExport() {
  onClick("export", exportCsv);
  onClick("print", () => print());
  addEventListener("beforeprint", drawPrintout);
  // Some print previews only switch the style sheet.
  matchMedia("print").addEventListener("change", ({ matches }) => matches && drawPrintout());
}
