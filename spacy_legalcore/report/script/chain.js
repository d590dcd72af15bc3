// An event as a chain: who can bring it about, and what follows, in order of time.

import { go } from "./address.js";
import { eventName, removalOf, standing } from "./causes.js";
import { addDays, dateInWords, daysBetween, isDay, periodInWords, shiftDay } from "./dates.js";
import {
  button,
  byId,
  countDuties,
  element,
  fill,
  link,
  note,
  onChange,
  onClick,
  reveal,
} from "./dom.js";
import { item, operate, setCurrent } from "./lists.js";
import { announceChange } from "./notice.js";
import { sameRange } from "./ranges.js";
import { RULES } from "./rules.js";
import { capitalised } from "./sentence.js";
import { correct, state, undoLink } from "./state.js";
import { dutyChecks, dutyLines, dutyReading, rightsInWords } from "./wording.js";

// Good enough to put periods in order.
const DAYS_IN_MONTH = 30.4;
const DAYS_IN_BUSINESS_DAY = 1.4;

const chainPane = byId("chain");
let cardsById = new Map();

const distinct = (things) => [...new Set(things)];
const dutiesOf = (causes) => distinct(causes.map(({ duty }) => duty));

// The types of event that set something off, and termination if anyone has the right to it.
function eventTypes() {
  const { causes, kept } = state.review;
  const types = new Set(causes.map(({ type }) => type));
  if (kept.some(({ rights }) => rights.length)) types.add("termination");
  return RULES.eventTypes.filter((type) => types.has(type));
}

export const showChain = (type, source) => go({ after: type, by: source?.id ?? "" });

// The first of a duty's times that counts from the event.
function timing(duty, causes, day) {
  const timings = causes
    .filter((cause) => cause.duty === duty)
    .flatMap(({ clocks }) => clocks)
    .filter(({ at }) => duty.times.some((time) => sameRange(time, at)))
    .map((clock) => {
      const { amount, unit, business_days, due } = clock;
      const size = unit === "month" ? DAYS_IN_MONTH : business_days ? DAYS_IN_BUSINESS_DAY : 1;
      const date = addDays(shiftDay(day, clock), due ?? 0);
      return { clock, date, days: date ? daysBetween(day, date) : amount * size };
    });
  const deadlines = timings.filter(({ clock }) => clock.due !== null);
  return (deadlines.length ? deadlines : timings).sort((a, b) => a.days - b.days)[0];
}

function timeLabel(timed, duty) {
  if (!timed) return [note(duty.times.length ? "See the clause" : "No set time")];
  const { clock, date } = timed;
  const period = clock.amount
    ? `${periodInWords(clock)} ${clock.amount < 0 ? "before" : "after"}`
    : "On the day";
  if (!date) return [element("b", period)];
  const shown = `${clock.due === null ? "" : "by "}${dateInWords(date, "short")}`;
  return [element("b", shown), note(period)];
}

function card(duty, action, ...lines) {
  const place = element("span", state.contract.place(duty.trigger[0]));
  const heading = element("div.place", place, action);
  const node = element("div.card", heading, dutyReading(duty), dutyChecks(duty), lines);
  if (!cardsById.has(duty.id)) cardsById.set(duty.id, node);
  return item(node, (how) => go({ at: duty.id }, how));
}

function sourceCard(duty, chosen, isOneOfSeveral) {
  const toggle = () => showChain(state.view.after, duty === chosen ? null : duty);
  const only = isOneOfSeveral && link(duty === chosen ? "Any" : "Only this", toggle);
  const grounds = rightsInWords(duty).map((words) => element("div.ground", capitalised(words)));
  const node = card(duty, only, grounds);
  node.classList.toggle("passed", Boolean(chosen) && duty !== chosen);
  return node;
}

function effectStep({ duty, timed }, causes, source) {
  const remove = () => {
    const removals = causes.filter((own) => own.duty === duty).map((own) => removalOf(own, source));
    correct((review) => review.change({ causes: [...review.decisions.causes, ...removals] }));
    announceChange("Removed from this chain. ", undoLink());
  };
  const wrong = Object.assign(link("Remove", remove), {
    title: "This event does not set this duty off",
  });
  const next = standing(duty.effects).map(({ cause }) => cause);
  const onward = distinct(next.map(({ type }) => type)).map((type) => {
    const total = countDuties(dutiesOf(next.filter((cause) => cause.type === type)).length);
    const label = `\u21b3 Then ${eventName(type)} sets off ${total}`;
    return button(label, () => go({ after: type, by: duty.id, on: "" }), "link onward");
  });
  const when = element("div.when", timeLabel(timed, duty));
  return element(timed ? "li.timed" : "li", when, card(duty, wrong, dutyLines(duty), onward));
}

export function drawChain() {
  const { review, view } = state;
  const types = eventTypes();
  const type = RULES.eventTypes.includes(view.after) ? view.after : "";
  byId("tabs").hidden = !types.length && !type;
  byId("show-chain").ariaPressed = Boolean(type);
  byId("show-register").ariaPressed = !type;
  document.body.classList.toggle("chained", Boolean(type));
  if (!type) return;

  const ofType = (own) => review.causes.filter((cause) => cause.type === own);
  const option = (own) =>
    new Option(`${capitalised(eventName(own))} (${dutiesOf(ofType(own)).length})`, own);
  fill("after", distinct([...types, type]).map(option)).value = type;
  const day = isDay(view.on) ? view.on : null;
  if (document.activeElement !== byId("on")) byId("on").value = day ?? "";

  const provided = new Set(ofType(type).flatMap(({ from }) => from));
  const sources = review.kept.filter(
    (duty) => provided.has(duty) || (type === "termination" && duty.rights.length),
  );
  const source = sources.find(({ id }) => id === view.by);
  const causes = ofType(type).filter(({ from }) => !source || from.includes(source));
  const order = ({ timed }) => timed?.days ?? Number.MAX_VALUE;
  const steps = dutiesOf(causes)
    .map((duty) => ({ duty, timed: timing(duty, causes, day) }))
    .sort((a, b) => order(a) - order(b) || a.duty.trigger[0] - b.duty.trigger[0]);

  const hadFocus = byId("links").contains(document.activeElement);
  cardsById = new Map();
  const cards = sources.map((duty) => sourceCard(duty, source, sources.length > 1));
  const lines = steps.map((step) => effectStep(step, causes, source));
  const when = element("div.when", element("b", day ? dateInWords(day, "short") : "The day"));
  const name = element("div", element("b.event-name", capitalised(eventName(type))));
  const event = element("li.happening", when, name);
  lines.splice(steps.filter((step) => order(step) < 0).length, 0, event);
  const who = element("div.when", note("Who can bring it about"));
  const start = cards.length > 0 && element("li.sources", who, element("div", cards));
  fill("links", [start, lines]);
  byId("chain-note").textContent = steps.length
    ? RULES.phrases.caution
    : "No duty was found that this sets off.";
  markChain(false);
  if (hadFocus) byId("register-scroll").focus({ preventScroll: true });
}

export function markChain(reveals) {
  const current = state.view.after && cardsById.get(state.selection?.id);
  setCurrent(chainPane, current || undefined);
  if (current && reveals) reveal(byId("register-scroll"), current, 0.2);
}

export function stepThroughChain(step) {
  const cards = [...chainPane.querySelectorAll(".card")];
  const from = document.activeElement.closest(".card") ?? cardsById.get(state.selection?.id);
  const next = cards[from ? cards.indexOf(from) + step : 0];
  next?.focus();
  next?.click();
}

export function setUpChain() {
  operate(chainPane, "ArrowUp", "ArrowDown", { selectsOnMove: true });
  onClick("show-register", () => go({ after: "", by: "" }));
  onClick("show-chain", () => {
    const types = eventTypes();
    if (!state.view.after) showChain(types.includes("termination") ? "termination" : types[0]);
  });
  onChange("after", ({ value }) => showChain(value));
  onChange("on", ({ value }) => go({ on: value }, { replace: true }), "input");
}
