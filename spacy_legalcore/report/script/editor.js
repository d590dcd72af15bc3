// The form that edits or adds a duty. Each part is a stretch of the contract's own words.

import { go } from "./address.js";
import { storedDuty, TOPICS } from "./corrections-file.js";
import { button, byId, element, fill } from "./dom.js";
import { covers } from "./ranges.js";
import { focusRegister } from "./register.js";
import { correct, state } from "./state.js";
import { drawText, isInWord, rangeInView, selectedRange } from "./text.js";
import { SENSES, topicName } from "./wording.js";

const SINGLE_PARTS = { party: "Party", action: "Action", trigger: "Key word of the action" };
const LISTED_PARTS = { conditions: "Condition", times: "Time", amounts: "Amount" };

let editedDuty = null;
let partFields = [];
// Words that the contract holds more than once are taken where they are nearest to this.
let anchor = [0, 0];
// On a touch screen, pressing a button has cleared the selection by the time of the click.
let lastSelected = null;

function findWords(words, near) {
  const { text } = state.contract;
  const pattern = words
    .trim()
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

const fieldOf = (part) => partFields.find((field) => field.part === part);

function setField(field, at) {
  field.at = at;
  field.input.value = state.contract.words(at);
  field.input.removeAttribute("aria-invalid");
}

function readFields() {
  const ranges = (part) =>
    partFields.filter((field) => field.part === part && field.at).map(({ at }) => at);
  return {
    modality: byId("edit-modality").value,
    topic: byId("edit-topic").value,
    ...Object.fromEntries(Object.keys(SINGLE_PARTS).map((part) => [part, ranges(part)[0] ?? null])),
    ...Object.fromEntries(
      Object.keys(LISTED_PARTS).map((part) => [part, ranges(part).sort((a, b) => a[0] - b[0])]),
    ),
  };
}

function updateDraft() {
  const [action, trigger] = [fieldOf("action").at, fieldOf("trigger")];
  if (action && !(trigger.at ? covers(action, trigger.at) : trigger.input.value.trim())) {
    const word = state.contract.text.slice(...action).match(/[\p{L}\p{N}]+/u);
    const start = action[0] + word?.index;
    setField(trigger, word ? [start, start + word[0].length] : action);
  }
  state.draft = readFields();
  drawText();
}

function locate(field) {
  const words = field.input.value.trim();
  if (words === state.contract.words(field.at)) return;
  const action = field.part === "action" ? null : fieldOf("action").at;
  field.at = words ? findWords(words, action ?? anchor) : null;
  field.input.setAttribute("aria-invalid", Boolean(words) && !field.at);
}

function partField(part, label, at) {
  const input = element("textarea");
  const field = { part, input };
  input.rows = part === "action" || part === "conditions" ? 2 : 1;
  input.name = part;
  setField(field, at);
  input.addEventListener("change", () => {
    // Closing the form takes the focus away, which counts as a change too.
    if (!state.draft) return;
    locate(field);
    updateDraft();
  });
  const useSelection = () => {
    const chosenWords = selectedRange() ?? lastSelected;
    byId("edit-error").textContent = chosenWords ? "" : "First select the words in the contract.";
    if (!chosenWords) return;
    setField(field, chosenWords);
    lastSelected = null;
    getSelection().removeAllRanges();
    updateDraft();
  };
  partFields.push(field);
  return element(
    "div",
    `field ${part}`,
    element("label", null, label, input),
    button("Use selection", useSelection, "plain"),
  );
}

export function openEditor(duty) {
  const action = duty ? null : (selectedRange() ?? lastSelected);
  const fields = duty ? storedDuty(duty) : { modality: "obligation", topic: "other", action };
  editedDuty = duty;
  partFields = [];
  lastSelected = null;
  anchor = duty?.trigger ?? action ?? rangeInView();
  byId("edit-heading").textContent = duty ? "Edit the duty" : "Add a duty";
  byId("edit-modality").value = fields.modality;
  byId("edit-topic").value = fields.topic;
  byId("edit-error").textContent = "";
  fill(byId("edit-parts"), [
    Object.entries(SINGLE_PARTS).map(([part, label]) => partField(part, label, fields[part])),
    Object.entries(LISTED_PARTS).map(([part, label]) => {
      const another = () => {
        adder.before(partField(part, label, null));
        partFields.at(-1).input.focus();
      };
      const adder = button(
        `Add ${part === "amounts" ? "an" : "a"} ${label.toLowerCase()}`,
        another,
        "link",
      );
      return element(
        "div",
        null,
        (fields[part] ?? []).map((at) => partField(part, label, at)),
        adder,
      );
    }),
  ]);
  showEditor(true);
  updateDraft();
  byId("edit-modality").focus({ preventScroll: true });
}

function showEditor(isShown) {
  byId("editor").hidden = !isShown;
  document.body.classList.toggle("editing", isShown);
}

export function closeEditor() {
  if (!state.draft) return false;
  state.draft = null;
  showEditor(false);
  drawText();
  focusRegister();
  return true;
}

function applyEdit() {
  const trigger = fieldOf("trigger");
  const typedTrigger = trigger.input.value.trim();
  for (const field of partFields) locate(field);
  const lost = partFields.find(({ input, at }) => input.value.trim() && !at);
  const action = fieldOf("action");
  const [faulty, fault] =
    (lost && [
      lost,
      "These words are not in the contract. Quote it exactly, or select the words there.",
    ]) ||
    (!action.at && [action, "A duty needs an action."]) ||
    (typedTrigger &&
      !covers(action.at, trigger.at) && [
        trigger,
        "The key word must be one of the action's words.",
      ]) ||
    [];
  if (faulty) {
    byId("edit-error").textContent = fault;
    return faulty.input.focus();
  }
  updateDraft();
  const fields = state.draft;
  closeEditor();
  // Another tab may have decided on the duty meanwhile.
  const current = state.review.duties.find(({ id }) => id === editedDuty?.id);
  go({ at: correct((review) => review.edit(current, fields)).id });
  focusRegister();
}

export function setUpEditor() {
  fill(
    byId("edit-modality"),
    Object.entries(SENSES).map(([value, label]) => new Option(label, value)),
  );
  fill(
    byId("edit-topic"),
    TOPICS.map((topic) => new Option(topicName(topic), topic)),
  );
  byId("add").addEventListener("click", () => openEditor());
  byId("edit-apply").addEventListener("click", applyEdit);
  byId("edit-cancel").addEventListener("click", closeEditor);
  byId("editor").addEventListener("keydown", (press) => {
    if (press.key !== "Enter" || !press.target.matches("textarea")) return;
    press.preventDefault();
    applyEdit();
  });
  document.addEventListener("pointerdown", ({ target }) => {
    lastSelected = target.closest("button") ? selectedRange() : null;
  });
}
