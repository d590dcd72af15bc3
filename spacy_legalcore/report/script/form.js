// The pane in which a reviewer edits something, and its fields that quote the contract.

import { goToContract } from "./address.js";
import { button, byId, element, fill, link, onClick } from "./dom.js";
import { announceChange } from "./notice.js";
import { focusRegister } from "./register.js";
import { state } from "./state.js";
import { drawText, isInWord, selectedRange } from "./text.js";

let quoteFields = [];
// On a touch screen, pressing a button has cleared the selection by the time of the click.
let lastSelected = null;

export const chosenWords = () => selectedRange() ?? lastSelected;

// Words that the contract holds more than once are taken where they are nearest.
function findWords(words, near) {
  const { text } = state.contract;
  const pattern = words
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/['\u2018\u2019]/g, "['\u2018\u2019]")
    .replace(/["\u201c\u201d]/g, '["\u201c\u201d]')
    .replace(/\s+/g, "\\s+");
  const distance = ([start, end]) => Math.max(near[0] - start, end - near[1], 0);
  let best = null;
  for (const match of text.matchAll(new RegExp(pattern, "gi"))) {
    const at = [match.index, match.index + match[0].length];
    if (!at.some((edge) => isInWord(text, edge)) && (!best || distance(at) < distance(best)))
      best = at;
  }
  return best;
}

export function setField(field, at) {
  field.at = at;
  field.given = at;
  field.input.value = state.contract.words(at);
  field.input.removeAttribute("aria-invalid");
}

export function quoteField(part, label, at, near, onSet = () => {}) {
  const input = Object.assign(element("textarea"), { name: part, rows: 1 });
  const field = { part, input };
  setField(field, at);
  // The contract is marked at each key. Marking it when the field is left would redraw the words
  // under a mouse that has just begun to select them.
  input.addEventListener("input", () => {
    const words = input.value.trim();
    const isGiven = words === state.contract.words(field.given);
    field.at = !words ? null : isGiven ? field.given : findWords(words, near());
    drawText();
  });
  input.addEventListener("change", () => {
    input.setAttribute("aria-invalid", Boolean(input.value.trim()) && !field.at);
    if (state.draft) onSet();
  });
  const useSelection = () => {
    const chosen = chosenWords();
    byId("edit-error").textContent = chosen ? "" : "First select the words in the contract.";
    if (!chosen) return;
    setField(field, chosen);
    lastSelected = null;
    getSelection().removeAllRanges();
    onSet();
    drawText();
  };
  const use = button("Use selection", useSelection);
  field.node = element(`div.field.${part}`, element("label", label, input), use);
  quoteFields.push(field);
  return field;
}

// A link that puts another of something before itself.
export function adder(label, make) {
  return link(label, ({ target }) => {
    const node = make(null);
    target.before(node);
    node.querySelector("textarea").focus();
  });
}

const formValues = () =>
  [...byId("edit-parts").querySelectorAll("input, select, textarea")].map(({ value }) => value);

// `build` makes the fields. `apply` returns a field and its fault, or else what to do once the
// form is closed. `styles` gives what to mark in the contract.
export function openForm({ heading, hint, build, apply, styles }) {
  quoteFields = [];
  byId("edit-heading").textContent = heading;
  byId("edit-hint").textContent = hint;
  byId("edit-error").textContent = "";
  fill("edit-parts", build());
  byId("edit-body").scrollTop = 0;
  lastSelected = null;
  const contractIndex = byId("picker").selectedIndex;
  showForm({ apply, styles, contractIndex, review: state.review, opened: String(formValues()) });
}

function showForm(draft) {
  state.draft = draft;
  byId("editor").hidden = !draft;
  document.body.classList.toggle("editing", Boolean(draft));
  announceChange("");
  drawText();
  if (draft) byId("edit-parts").querySelector("select, input, textarea, button").focus();
  else focusRegister();
}

export const hasUnappliedChanges = () =>
  Boolean(state.draft) && String(formValues()) !== state.draft.opened;

export function closeForm() {
  const { draft } = state;
  if (!draft) return false;
  const isChanged = hasUnappliedChanges();
  showForm(null);
  const reopen = () => {
    if (state.review !== draft.review) goToContract(draft.contractIndex);
    showForm(draft);
  };
  if (isChanged) {
    announceChange("Your changes were not applied. ", link("Reopen the form", reopen));
  }
  return true;
}

function applyForm() {
  const lost = quoteFields.find(({ input, at }) => input.isConnected && input.value.trim() && !at);
  const outcome = lost
    ? [lost, "These words are not in the contract. Quote it exactly, or select the words there."]
    : state.draft.apply();
  if (Array.isArray(outcome)) {
    byId("edit-error").textContent = outcome[1];
    return outcome[0].input.focus();
  }
  showForm(null);
  outcome();
}

export function setUpForm() {
  onClick("edit-apply", applyForm);
  onClick("edit-cancel", closeForm);
  byId("editor").addEventListener("keydown", (press) => {
    if (press.key !== "Enter" || !press.target.matches("textarea, input")) return;
    press.preventDefault();
    applyForm();
  });
  document.addEventListener("pointerdown", ({ target }) => {
    lastSelected = target.closest("button") ? selectedRange() : null;
  });
}
