// What the page is showing. `main.js` draws it whenever "view" or "review" is signalled.

import { button, link } from "./dom.js";

export const state = {
  review: null,
  contract: null,
  view: null,
  selection: null,
  matches: [],
  draft: null,
};

const signals = new EventTarget();

export const signal = (name, detail) => signals.dispatchEvent(new CustomEvent(name, { detail }));
export const onSignal = (name, listener) =>
  signals.addEventListener(name, ({ detail }) => listener(detail));

export function correct(change) {
  const result = change(state.review);
  signal("review");
  return result;
}

export const correcting = (label, change) => button(label, () => correct(change));
export const undoLink = () => link("Undo that", () => correct((review) => review.undo()));
