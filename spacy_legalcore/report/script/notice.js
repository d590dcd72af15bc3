// The messages at the foot of the page.

import { byId, fill } from "./dom.js";

function tell(id, children) {
  fill(id, children);
  byId("notice").hidden = !byId("message").textContent && !byId("change").textContent;
}

// A message stays until it is closed. One about a change stays until the next change.
export const announce = (...children) => tell("message", children);
export const announceChange = (...children) => tell("change", children);

export function closeNotice() {
  announce("");
  announceChange("");
}
