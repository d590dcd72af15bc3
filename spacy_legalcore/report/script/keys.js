// The keyboard's shortcuts.

import { go } from "./address.js";
import { stepThroughChain } from "./chain.js";
import { closeDetail, decide, stepThroughCluster } from "./detail.js";
import { byId } from "./dom.js";
import { openEditor } from "./editor.js";
import { closeForm } from "./form.js";
import { showOutline } from "./outline.js";
import { overlap } from "./ranges.js";
import { focusRegister } from "./register.js";
import { state } from "./state.js";
import { chooseFocusedMark, rangeInView } from "./text.js";

// Go on from the selection while it is in view, and otherwise from where the reader is.
function stepThroughRegister(step) {
  if (state.view.after) return stepThroughChain(step);
  const { matches, selection } = state;
  const inView = rangeInView();
  const isInView = selection && selection.kind !== "section" && overlap(selection.at, inView);
  const from = isInView ? selection.at[0] : inView[0] - 1;
  const listed = isInView ? matches.findIndex(({ id }) => id === selection.id) : -1;
  const nearest =
    step > 0
      ? matches.find(({ trigger }) => trigger[0] > from)
      : matches.findLast(({ trigger }) => trigger[0] < from);
  const next = listed >= 0 ? matches[listed + step] : nearest;
  if (!next) return;
  go({ at: next.id }, { replace: listed >= 0 });
  focusRegister();
}

// The arrows may have moved on to another marked word since a duty was selected.
const onDuty = (action) => () => {
  chooseFocusedMark();
  if (state.selection?.duty) action(state.selection.duty);
};

function startSearch() {
  go({ after: "", by: "" });
  byId("search").focus();
}

const SHORTCUTS = new Map([
  ["j", () => stepThroughRegister(1)],
  ["k", () => stepThroughRegister(-1)],
  ["n", () => stepThroughCluster(1)],
  ["p", () => stepThroughCluster(-1)],
  ["c", onDuty((duty) => decide("confirm", duty))],
  ["x", onDuty((duty) => decide("dismiss", duty))],
  ["e", onDuty(openEditor)],
  ["a", () => openEditor()],
  ["/", startSearch],
]);

function shortcut(press) {
  const { key, target } = press;
  if (target.closest("dialog")) return;
  if (key === "Escape") {
    if (!target.matches("#search") && !showOutline(false) && !closeForm()) closeDetail();
    return;
  }
  if (state.draft || press.altKey || target.matches("select, textarea, #search, #on")) return;
  if (press.ctrlKey || press.metaKey) {
    if (key.toLowerCase() !== "z") return;
    byId(press.shiftKey ? "redo" : "undo").click();
  } else if (SHORTCUTS.has(key)) {
    SHORTCUTS.get(key)();
  } else {
    return;
  }
  press.preventDefault();
}

export function setUpKeys() {
  document.addEventListener("keydown", shortcut);
}
