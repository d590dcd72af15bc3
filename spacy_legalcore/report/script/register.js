// The list of duties.

import { go } from "./address.js";
import { byId, count, countDuties, element, figure, fill, link, reveal } from "./dom.js";
import { clearFilters, isFiltered } from "./filters.js";
import { item, operate, setCurrent } from "./lists.js";
import { state } from "./state.js";
import { alternativesOf, causesInWords, topicName, wholeDuty } from "./wording.js";

const registerList = byId("register");
const rowsByDuty = new WeakMap();

function registerRow(duty) {
  const { topic, status, trigger } = duty;
  const tags = [
    topic !== "other" && topic && element("span.topic", topicName(topic)),
    status !== "unreviewed" && element(`span.status.${status}`, status),
  ];
  const place = element("span", state.contract.place(trigger[0]));
  const heading = element("div.place", place, element("span.tags", tags));
  const row = element(`li.${status}`, heading, wholeDuty(duty));
  return item(row, (how) => go({ at: duty.id }, how));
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
    // These come from other duties, and so change while the duty itself does not.
    const ties = String([alternativesOf(duty), causesInWords(duty)]);
    if (rowsByDuty.get(duty)?.ties !== ties) {
      rowsByDuty.set(duty, Object.assign(registerRow(duty), { ties }));
    }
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
    ? ["No duty passes these filters. ", link("Clear the filters", clearFilters)]
    : ["No duties were found in this contract."];
  fill("empty", rows.length ? [] : empty);
  markRegister(false);
  if (hadFocus && !registerList.contains(document.activeElement)) focusRegister();
}

function selectedRow() {
  return rowsByDuty.get(state.matches.find(({ id }) => id === state.selection?.id));
}

export function markRegister(reveals) {
  const row = selectedRow();
  setCurrent(registerList, row);
  const pane = byId("register-scroll");
  // The bar stays over the list, and wraps in a narrow window.
  pane.style.scrollPaddingTop = `${byId("register-bar").offsetHeight}px`;
  if (!row || !reveals || state.view.after) return;
  if (registerList.contains(document.activeElement)) row.focus({ preventScroll: true });
  const show = () => row === selectedRow() && reveal(pane, row, 0.2);
  show();
  // Rows out of view have an estimated height until they are drawn.
  requestAnimationFrame(() => requestAnimationFrame(show));
}

export function focusRegister() {
  ((!state.view.after && selectedRow()) || byId("register-scroll")).focus({ preventScroll: true });
}

export function setUpRegister() {
  operate(registerList, "ArrowUp", "ArrowDown", { selectsOnMove: true });
}
