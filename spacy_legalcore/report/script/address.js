// The view, which the address holds, and the way back to earlier ones.

import { byId, onClick } from "./dom.js";
import { signal, state } from "./state.js";

export const NO_FILTERS = { party: "", modality: "", topic: "", status: "", timed: "", search: "" };
const FIRST_VIEW = { contract: "", ...NO_FILTERS, at: "", after: "", by: "", on: "" };
const SCROLLED_PANES = ["contract", "register-scroll"];

// In a notebook the browser's history is the notebook's, so the page keeps one of its own.
const isFramed = window.parent !== window;
const framedViews = [];
const scrollsByDepth = [];
let depth = 0;
// The view in which each contract opens.
let openings = [];

function addressOf(view) {
  return `#${new URLSearchParams(Object.entries(view).filter(([, value]) => value))}`;
}

function viewInAddress() {
  if (!location.href.includes("#")) return { ...FIRST_VIEW, ...openings[0] };
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(Object.keys(FIRST_VIEW).map((key) => [key, given.get(key) ?? ""]));
}

function noteScrolls() {
  scrollsByDepth[depth] = SCROLLED_PANES.map((id) => [id, byId(id).scrollTop]);
}

function arrive(view, how) {
  state.view = view;
  byId("back").disabled = !depth;
  signal("view", how);
}

// `replace` is for small steps, such as each letter typed, which Back should not retrace.
export function go(changes, { replace = false, ...how } = {}) {
  const view = { ...state.view, ...changes };
  const isStep = !replace && addressOf(view) !== addressOf(state.view);
  if (isStep) {
    noteScrolls();
    framedViews[depth++] = state.view;
  }
  if (!isFramed) {
    try {
      history[isStep ? "pushState" : "replaceState"]({ depth }, "", addressOf(view));
    } catch {
      // Browsers refuse a flood of changes, as from a key held down. The next one catches up.
    }
  }
  arrive(view, { jumps: "at" in changes, ...how });
}

export const goToContract = (index) =>
  go({ ...FIRST_VIEW, ...openings[index], contract: index ? String(index + 1) : "" });

function returnTo(view, toDepth) {
  noteScrolls();
  depth = toDepth;
  arrive(view, { jumps: true, scrolls: scrollsByDepth[depth] });
}

export function setUpAddress(contracts) {
  openings = contracts.map(({ opening }) => opening);
  onClick("back", () => {
    if (isFramed) returnTo(framedViews[depth - 1], depth - 1);
    else history.back();
  });
  if (isFramed) return arrive({ ...FIRST_VIEW, ...openings[0] }, {});
  addEventListener("popstate", () => {
    // An address that was typed or pasted has no state yet.
    if (!history.state) {
      history.replaceState({ depth: depth + 1 }, "");
      scrollsByDepth[depth + 1] = undefined;
    }
    returnTo(viewInAddress(), history.state.depth);
  });
  history.scrollRestoration = "manual";
  depth = history.state?.depth ?? 0;
  history.replaceState({ depth }, "");
  arrive(viewInAddress(), { jumps: true });
}
