// The sections as a tree that folds.

import { go } from "./address.js";
import { lineage } from "./contract.js";
import { byId, countDuties, element, fill, note, onClick, reveal } from "./dom.js";
import { item, operate, setCurrent } from "./lists.js";
import { sectionId } from "./selection.js";
import { state } from "./state.js";

const UNFOLDED_UP_TO = 30;
const OPENING_WORDS = 6;

const outlinePane = byId("outline");
const sectionsByRow = new WeakMap();
let outlineRows = new Map();

// What a numbered section without a title starts with, after its number.
function opening({ label, title, at }) {
  if (title || !/^\d|\)$/.test(label)) return null;
  const words = state.contract.words([at[0], Math.min(at[1], at[0] + 200)]);
  const rest = words.replace(/^(?:section |article |clause )?\S+ ?/i, "").split(" ");
  return note(" ", rest.slice(0, OPENING_WORDS).join(" "), rest.length > OPENING_WORDS && "\u2026");
}

function outlineRow(section, duties) {
  const toggle = element("span.toggle");
  toggle.addEventListener("click", (click) => {
    click.stopPropagation();
    fold(section, !section.isOpen);
  });
  const name = element("span.name", state.contract.sectionName(section), opening(section));
  const total = duties && Object.assign(note(String(duties)), { title: countDuties(duties) });
  const row = element(`div.depth-${Math.min(section.depth, 4)}`, toggle, name, total);
  row.setAttribute("role", "treeitem");
  row.setAttribute("aria-level", section.depth + 1);
  if (section.children.length) row.setAttribute("aria-expanded", section.isOpen);
  sectionsByRow.set(row, section);
  return item(row, () => {
    if (section.children.length && !section.isOpen) fold(section, true);
    showOutline(false);
    go({ at: sectionId(section) });
  });
}

export function drawOutline() {
  const { contract, review } = state;
  const totals = new Map();
  for (const { trigger } of review.kept) {
    for (const section of lineage(contract.sectionAt(trigger[0]))) {
      totals.set(section, (totals.get(section) ?? 0) + 1);
    }
  }
  const focused = sectionsByRow.get(document.activeElement);
  outlineRows = new Map();
  for (const section of contract.sections) {
    section.isOpen ??= contract.sections.length <= UNFOLDED_UP_TO;
    if (!section.parent || (section.parent.isOpen && outlineRows.has(section.parent))) {
      outlineRows.set(section, outlineRow(section, totals.get(section)));
    }
  }
  fill(outlinePane, [...outlineRows.values()]);
  markOutline(false);
  outlineRows.get(focused)?.focus({ preventScroll: true });
}

export function markOutline(reveals) {
  const { contract, selection } = state;
  const section = selection && (selection.section ?? contract.sectionAt(selection.at[0]));
  const row = outlineRows.get(lineage(section).find((outer) => outlineRows.has(outer)));
  setCurrent(outlinePane, row);
  if (row && reveals) reveal(outlinePane, row, 0.35);
}

function fold(section, isOpen) {
  section.isOpen = isOpen;
  drawOutline();
}

// A narrow window shows the outline over the rest, and only when asked.
export function showOutline(isShown) {
  const opener = byId("open-outline");
  if (opener.getAttribute("aria-expanded") === String(isShown)) return false;
  opener.setAttribute("aria-expanded", isShown);
  document.body.classList.toggle("outlined", isShown);
  (isShown ? outlinePane.querySelector('[tabindex="0"]') : opener)?.focus();
  return true;
}

export function setUpOutline() {
  operate(outlinePane, "ArrowUp", "ArrowDown");
  outlinePane.addEventListener("keydown", ({ key, target, altKey }) => {
    const section = sectionsByRow.get(target);
    if (!section || altKey) return;
    if (key === "ArrowRight") fold(section, true);
    if (key !== "ArrowLeft") return;
    if (section.isOpen && section.children.length) fold(section, false);
    else outlineRows.get(section.parent)?.focus();
  });
  onClick("fold", () => {
    const { sections } = state.contract;
    const isAnyOpen = sections.some(
      ({ depth, children, isOpen }) => !depth && children.length && isOpen,
    );
    for (const section of sections) section.isOpen = !isAnyOpen;
    drawOutline();
  });
  onClick("open-outline", () => showOutline(!document.body.classList.contains("outlined")));
}
