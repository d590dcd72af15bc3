// The filtered list by itself, as a CSV file and on paper.

import { byId, count, download, element, fill } from "./dom.js";
import { filtersInWords } from "./filters.js";
import { countInWords } from "./register.js";
import { state } from "./state.js";
import { fileStem } from "./storage.js";
import {
  actionInWords,
  CAUTION,
  dutyLines,
  SENSES,
  timesInWords,
  topicName,
  whoActs,
} from "./wording.js";

// The guards of report/spreadsheet.py: a cell must not become a formula, a date or another number.
const FORMULA = /(?:^|;)[\s"]*(?=[-=+@\uff1d\uff0b\uff0d\uff20])/g;
const ALTERED = /^(?:\d+\.\d*0|0\d+|\(\d+\)|\d+[-/]\d+)$/;

const sense = ({ modality }) => SENSES[modality] ?? modality;
const standing = ({ status }) =>
  status === "unreviewed" ? "model's reading, not reviewed" : status;

function csvCell(value) {
  const text = (value ?? "").replace(/\p{Cc}/gu, " ");
  const guarded = ALTERED.test(text) ? `'${text}` : text.replace(FORMULA, "$&'");
  return `"${guarded.replaceAll('"', '""')}"`;
}

function exportCsv() {
  const { contract, matches } = state;
  const listed = (ranges) => ranges.map((at) => contract.words(at)).join(" | ");
  const columns = {
    Contract: () => contract.title,
    Section: (duty) => contract.sectionAt(duty.trigger[0])?.label,
    Page: (duty) => contract.pageAt(duty.trigger[0]),
    Party: whoActs,
    Modality: sense,
    Topic: (duty) => duty.topic,
    Action: (duty) => contract.words(duty.isEvent ? duty.trigger : duty.action),
    Conditions: (duty) => listed(duty.conditions),
    Times: (duty) => timesInWords(duty).join(" | "),
    Amounts: (duty) => listed(duty.amounts),
    Clause: (duty) => contract.words(duty.clause),
    Review: standing,
  };
  const rows = [
    Object.keys(columns),
    ...matches.map((duty) => Object.values(columns).map((cell) => cell(duty))),
  ];
  const lines = rows.map((cells) => `${cells.map(csvCell).join()}\r\n`);
  download(`${fileStem(state.contract.title)}.duties.csv`, "text/csv", `\ufeff${lines.join("")}`);
}

function drawPrintout() {
  const { contract, matches, review, view } = state;
  const row = (tag, cells) =>
    element(
      "tr",
      null,
      cells.map((cell) => element(tag, null, cell)),
    );
  const page = ({ trigger }) =>
    contract.pages.length && element("div", "note", `page ${contract.pageAt(trigger[0])}`);
  const rows = matches.map((duty) =>
    row("td", [
      [contract.sectionAt(duty.trigger[0])?.label, page(duty)],
      whoActs(duty) || element("span", "note", "not found"),
      element("b", null, sense(duty)),
      [
        element("div", "title", contract.words(contract.titleAt(duty.trigger[0]))),
        actionInWords(duty),
        ...(duty.isEvent ? [] : dutyLines(duty)),
      ],
      [topicName(duty.topic), duty.status !== "unreviewed" && element("div", "note", duty.status)],
    ]),
  );
  const unnamed =
    view.party && view.party !== "(none)" && review.kept.filter((duty) => !duty.party).length;
  fill(byId("printout"), [
    element("h1", null, contract.title),
    element(
      "p",
      null,
      `${filtersInWords()}. ${countInWords()}.`,
      unnamed && ` Not listed: ${count(unnamed, "duty", "duties")} with no party found.`,
    ),
    element("p", "note", CAUTION),
    contract.warnings.map((warning) => element("p", "warning", warning)),
    element(
      "table",
      null,
      element("thead", null, row("th", ["Section", "Party", "Duty", "What and when", "Topic"])),
      element("tbody", null, rows),
    ),
  ]);
}

export function setUpExport() {
  byId("export").addEventListener("click", exportCsv);
  byId("print").addEventListener("click", () => print());
  addEventListener("beforeprint", drawPrintout);
  // Some print previews only switch the style sheet.
  matchMedia("print").addEventListener("change", ({ matches }) => matches && drawPrintout());
}
