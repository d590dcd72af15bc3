// The keyboard's shortcuts.

import { go } from "./address.js";
import { closeDetail } from "./detail.js";
import { byId } from "./dom.js";
import { closeEditor, openEditor } from "./editor.js";
import { showOutline } from "./outline.js";
import { overlap } from "./ranges.js";
import { focusRegister } from "./register.js";
import { eventId } from "./selection.js";
import { correct, state } from "./state.js";
import { focusText, rangeInView } from "./text.js";

// Go on from the selection while it is in view, and otherwise from where the reader is.
function stepThroughRegister(step) {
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

function stepThroughCluster(step) {
  const { event } = state.selection ?? {};
  if (!(event?.peers.length > 1)) return;
  const peer = event.peers.at((event.position + step) % event.peers.length);
  const duty = state.review.kept.find(({ trigger }) => overlap(trigger, peer.at));
  go({ at: duty?.id ?? eventId(peer) });
  focusText(state.selection.at[0]);
}

const onDuty = (action) => () => state.selection?.duty && action(state.selection.duty);

const SHORTCUTS = new Map([
  ["j", () => stepThroughRegister(1)],
  ["k", () => stepThroughRegister(-1)],
  ["n", () => stepThroughCluster(1)],
  ["p", () => stepThroughCluster(-1)],
  ["c", onDuty((duty) => correct((review) => review.confirm(duty)))],
  ["x", onDuty((duty) => correct((review) => review.dismiss(duty)))],
  ["e", onDuty(openEditor)],
  ["a", () => openEditor()],
  ["/", () => byId("search").focus()],
]);

function shortcut(press) {
  const { key, target } = press;
  if (target.closest("dialog")) return;
  if (key === "Escape") {
    if (!target.matches("#search") && !showOutline(false) && !closeEditor()) closeDetail();
    return;
  }
  if (state.draft || press.altKey || target.matches("select, textarea, #search")) return;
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
