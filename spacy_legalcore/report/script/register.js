// The list of duties.

import { go } from "./address.js";
import { button, byId, count, countDuties, element, figure, fill, reveal } from "./dom.js";
import { clearFilters, isFiltered } from "./filters.js";
import { item, operate, setCurrent } from "./lists.js";
import { state } from "./state.js";
import { actionInWords, dutyHeading, dutyLines, senseBadge, topicName } from "./wording.js";

const registerList = byId("register");
const rowsByDuty = new WeakMap();

function registerRow(duty) {
  const { contract } = state;
  const tags = element(
    "span",
    "tags",
    duty.topic !== "other" && duty.topic && element("span", "topic", topicName(duty.topic)),
    duty.status !== "unreviewed" && element("span", `status ${duty.status}`, duty.status),
  );
  const heading = duty.isEvent ? [senseBadge("event")] : dutyHeading(duty);
  const row = element(
    "li",
    duty.status,
    element("div", "place", element("span", null, contract.place(duty.trigger[0])), tags),
    element("div", "reading", heading, " ", actionInWords(duty)),
    !duty.isEvent && dutyLines(duty),
  );
  return item(row, () => go({ at: duty.id }));
}

export function countInWords() {
  const { matches, review, view } = state;
  const duties = matches.filter((duty) => !duty.isEvent).length;
  const events = matches.length - duties;
  if (view.status === "dismissed") return `${figure(duties)} dismissed`;
  const total = countDuties(review.kept.length);
  return (
    (isFiltered() ? `${figure(duties)} of ${total}` : total) +
    (events ? `, ${count(events, "other event")}` : "")
  );
}

export function drawRegister() {
  const { matches } = state;
  const hadFocus = registerList.contains(document.activeElement);
  const rows = matches.map((duty) => {
    if (!rowsByDuty.has(duty)) rowsByDuty.set(duty, registerRow(duty));
    return rowsByDuty.get(duty);
  });
  // Rows that stay are left in place, which keeps the scroll position and the focus.
  const wanted = new Set(rows);
  for (const row of [...registerList.children].filter((child) => !wanted.has(child))) {
    row.removeAttribute("aria-current");
    row.tabIndex = -1;
    row.remove();
  }
  let next = registerList.firstChild;
  for (const row of rows) {
    if (row === next) next = next.nextSibling;
    else registerList.insertBefore(row, next);
  }
  byId("register-count").textContent = countInWords();
  const empty = isFiltered()
    ? ["No duty passes these filters. ", button("Clear the filters", clearFilters, "link")]
    : ["No duties were found in this contract."];
  fill(byId("empty"), rows.length ? [] : empty);
  markRegister(false);
  if (hadFocus && !registerList.contains(document.activeElement)) focusRegister();
}

function selectedRow() {
  return rowsByDuty.get(state.matches.find(({ id }) => id === state.selection?.id));
}

export function markRegister(reveals) {
  const row = selectedRow();
  setCurrent(registerList, row);
  if (!row || !reveals) return;
  const show = () => row === selectedRow() && reveal(byId("register-scroll"), row, 0.2);
  show();
  // Rows out of view have an estimated height until they are drawn.
  requestAnimationFrame(() => requestAnimationFrame(show));
}

export function focusRegister() {
  (selectedRow() ?? byId("register-scroll")).focus({ preventScroll: true });
}

export function setUpRegister() {
  operate(registerList, "ArrowUp", "ArrowDown");
}
