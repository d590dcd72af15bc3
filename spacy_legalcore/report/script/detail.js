// The pane about whatever is selected.

import { go } from "./address.js";
import { eventName, removalOf } from "./causes.js";
import { showChain } from "./chain.js";
import { lineage } from "./contract.js";
import { button, byId, count, details, element, fill, link, note, reveal } from "./dom.js";
import { openEditor } from "./editor.js";
import { announceChange } from "./notice.js";
import { covers, overlap } from "./ranges.js";
import { focusRegister } from "./register.js";
import { eventId, sectionId, wordsId } from "./selection.js";
import { capitalised, sentence } from "./sentence.js";
import { correct, correcting, state, undoLink } from "./state.js";
import { focusText } from "./text.js";
import {
  dutyChecks,
  dutyHeading,
  dutyReading,
  partsOf,
  senseBadge,
  styledText,
} from "./wording.js";

const CLUSTER_REACH = 15;
const EXCERPT_REACH = 140;
// A longer clause is folded, or it would push what cites it out of sight.
const FOLDED_FROM = 450;

const detailPane = byId("detail");

const jump = (label, id) => link(label, () => go({ at: id }));
const placeOf = (at) => state.contract.place(at[0]) || "No section";
const quoted = (range, styles) =>
  element("p.words", styledText(state.contract.text, range, styles));
const group = (title, entries) =>
  entries.length > 0 && element("section", element("h3", title), entries);
const entry = (heading, ...rest) => element("div.entry", element("div.place", heading), ...rest);
const keyWord = (at) => [{ at, className: "key-word" }];

function citations(section) {
  const { contract } = state;
  const cited = lineage(section).flatMap((outer) =>
    // "This Section" tells the reader of that section nothing.
    outer.citedBy.filter(({ at }) => !covers(outer.at, at)),
  );
  const entries = [...new Set(cited)].map(({ at }) =>
    entry(jump(placeOf(at), wordsId(at)), quoted(contract.around(at, EXCERPT_REACH), keyWord(at))),
  );
  return group("Cited by", entries);
}

function definitionEntry({ at, meaning, uses }) {
  const { contract } = state;
  return entry(
    [jump(`Defined in ${placeOf(at)}`, wordsId(at)), note(count(uses.length, "use"))],
    quoted(meaning ?? contract.around(at, EXCERPT_REACH), keyWord(at)),
  );
}

function termsIn(ranges) {
  const { contract } = state;
  const uses = contract.termUses.filter(({ at }) => ranges.some((range) => overlap(range, at)));
  return [...new Set(uses.map(({ definition }) => definition))].map((definition) =>
    details(contract.words(definition.at), definitionEntry(definition)),
  );
}

function linkControl(event) {
  const { removedLink, linkedTo } = event;
  if (removedLink) return correcting("Restore link", (own) => own.withdraw("links", removedLink));
  if (!linkedTo) return null;
  const title = `Not the same event as "${state.contract.words(linkedTo.at)}" in ${placeOf(linkedTo.at)}`;
  const remove = correcting("Remove link", (review) => review.removeLink(event));
  return Object.assign(remove, { title });
}

function mentionEntry(event) {
  const { contract, review, selection } = state;
  const duty = review.kept.find(({ trigger }) => contract.eventAt(trigger) === event);
  const scores = [
    event.score !== null && `event ${event.score.toFixed(2)}`,
    event.linkedTo && event.linkScore !== null && `link ${event.linkScore.toFixed(2)}`,
  ];
  const heading = [
    jump(placeOf(event.at), duty?.id ?? eventId(event)),
    note(scores.filter(Boolean).join(" \u00b7 ")),
    linkControl(event),
  ];
  const node = entry(heading, quoted(event.clause, keyWord(event.at)));
  node.classList.toggle("current", event === selection.event);
  return node;
}

function mentions(event) {
  const { peers, position } = event;
  const [from, to] = [Math.max(0, position - CLUSTER_REACH), position + CLUSTER_REACH + 1];
  const cutOff = state.contract.events.filter(
    (other) => other.removedLink && state.contract.eventAt(other.antecedent)?.peers === peers,
  );
  const more = (other, number, word) =>
    other && element("p", jump(count(number, `${word} mention`), eventId(other)));
  return [
    group(peers.length > 1 ? `This event's ${peers.length} mentions` : "Mentioned once", [
      more(peers[from - 1], from, "earlier"),
      ...peers.slice(from, to).map(mentionEntry),
      more(peers[to], peers.length - to, "later"),
    ]),
    group("No longer linked", cutOff.map(mentionEntry)),
  ];
}

export function stepThroughCluster(step) {
  const { event } = state.selection ?? {};
  if (!(event?.peers.length > 1)) return;
  const peer = event.peers.at((event.position + step) % event.peers.length);
  const duty = state.review.kept.find(({ trigger }) => overlap(trigger, peer.at));
  go({ at: duty?.id ?? eventId(peer) });
  focusText(state.selection.at[0]);
}

function clusterButtons(event) {
  if (!(event?.peers.length > 1)) return null;
  const stepper = (label, name, step) => {
    const node = button(label, () => stepThroughCluster(step));
    node.dataset.repeats = "true";
    return Object.assign(node, { ariaLabel: `${name} mention`, title: `${name} mention` });
  };
  const place = note(`${event.position + 1} of ${event.peers.length}`);
  return element(
    "span.stepper",
    stepper("\u2039", "Previous", -1),
    place,
    stepper("\u203a", "Next", 1),
  );
}

function removalButton(removal, decision) {
  return removal
    ? correcting("Restore", (review) => review.withdraw("causes", removal))
    : correcting("Remove", (review) => review.record("causes", decision));
}

const tieEntry = (removal, heading, ...rest) =>
  element(removal ? "div.entry.removed" : "div.entry", element("div.place", heading), rest);

function causeEntry(cause) {
  const { type, removal, from } = cause;
  const chain = link(capitalised(eventName(type)), () => showChain(type));
  const sources = from.map((source) => {
    const named = jump(`${placeOf(source.trigger)}: ${sentence(source.wording)}`, source.id);
    return element("div.place.source", named, removalButton(null, removalOf(cause, source)));
  });
  const saysMore = state.contract.words(cause.cause).toLowerCase() !== eventName(type);
  const heading = [chain, removalButton(removal, removalOf(cause))];
  return tieEntry(removal, heading, saysMore && quoted(cause.cause, []), sources);
}

function effectEntry({ cause, removal }, source) {
  const { duty, type } = cause;
  const heading = [
    jump(placeOf(duty.trigger), duty.id),
    link("Show the chain", () => showChain(type, source)),
    removalButton(removal, removalOf(cause, source)),
  ];
  return tieEntry(removal, heading, dutyReading(duty));
}

// A decision that takes away the reviewer's own words says so.
export function decide(decision, duty) {
  correct((review) => review[decision](duty));
  if (duty.status === "added" && decision === "dismiss") {
    announceChange("The duty that you added is deleted. ", undoLink());
  } else if (duty.status === "edited" && decision === "reset") {
    announceChange("Your edit is removed, and the model's reading is back. ", undoLink());
  }
}

function reviewButtons(duty) {
  const { status } = duty;
  const choice = (label, decision) => button(label, () => decide(decision, duty));
  return [
    status !== "unreviewed" && element(`span.status.${status}`, status),
    status === "unreviewed" && choice("Confirm", "confirm"),
    status !== "dismissed" && button("Edit", () => openEditor(duty)),
    status !== "dismissed" && choice(status === "added" ? "Delete" : "Dismiss", "dismiss"),
    status === "dismissed" && choice("Restore", "restore"),
    (status === "confirmed" || status === "edited") && choice("Reset", "reset"),
  ];
}

function dutyDetail({ duty, event }) {
  const parts = partsOf(duty);
  const ranges = parts.map(({ at }) => at);
  const used = new Set(parts.map(({ className }) => className));
  const legend = [...used].map((name) => element(`span.${name}`, name.replace("part-", "")));
  // A list item takes its party, and its "not", from a lead-in that may be far above.
  const outside = ranges.filter((at) => !covers(duty.clause, at) && at[0] < duty.clause[0]);
  const leadIn =
    outside.length > 0 &&
    state.contract.around(outside.sort((a, b) => a[0] - b[0])[0], EXCERPT_REACH);
  const score = duty.score !== null && note(`score ${duty.score.toFixed(2)}`);
  const cut = duty.clauseCut && element("p.note", "Part of a longer sentence.");
  const clause = [
    leadIn && quoted([leadIn[0], Math.min(leadIn[1], duty.clause[0])], parts),
    quoted(duty.clause, parts),
    cut,
  ];
  const isLong = duty.clause[1] - duty.clause[0] > FOLDED_FROM;
  const effects = duty.effects.map((effect) => effectEntry(effect, duty));
  const isLinked = event && (event.peers.length > 1 || event.removedLink);
  return {
    title: dutyHeading(duty),
    actions: [clusterButtons(event), reviewButtons(duty)],
    body: [
      entry(
        [jump(placeOf(duty.trigger), duty.id), element("span.legend", legend, score)],
        dutyChecks(duty),
        isLong ? details("Clause", clause) : clause,
      ),
      group("Set off by", duty.causes.map(causeEntry)),
      group("Sets off", effects),
      event && mentions(event).slice(isLinked ? 0 : 1),
      citations(state.contract.sectionAt(duty.trigger[0])),
      group("Defined terms", termsIn([duty.clause, ...ranges])),
    ],
  };
}

const DETAILS = {
  duty: dutyDetail,
  event: ({ event, at }) => ({
    title: [
      state.contract.words(at),
      " ",
      ["condition", "declaration"].includes(event.modality) && senseBadge(event.modality),
    ],
    actions: clusterButtons(event),
    body: [
      state.contract.termAt(at) && definitionEntry(state.contract.termAt(at).definition),
      mentions(event),
      citations(state.contract.sectionAt(at[0])),
    ],
  }),
  term: ({ term: { definition } }) => ({
    title: state.contract.words(definition.at),
    body: definitionEntry(definition),
  }),
  reference: ({ reference: { sections }, at }) => ({
    title: state.contract.words(at),
    body: sections.length
      ? sections.map((section) =>
          entry(jump(state.contract.sectionName(section), sectionId(section))),
        )
      : element("p.warning", "No such section was found in this contract."),
  }),
  section: ({ section }) => {
    const body = citations(section);
    return body && { title: state.contract.sectionName(section), body };
  },
};

export function drawDetail(isNewSelection) {
  const { selection } = state;
  const hadFocus = detailPane.contains(document.activeElement);
  const content = DETAILS[selection?.kind]?.(selection);
  detailPane.hidden = !content;
  fill("detail-title", content?.title);
  fill("detail-actions", content?.actions);
  const { scrollTop } = byId("detail-body");
  fill("detail-body", content?.body);
  byId("detail-body").scrollTop = isNewSelection ? 0 : scrollTop;
  const current = selection?.kind === "event" && byId("detail-body").querySelector(".current");
  if (current && isNewSelection) reveal(byId("detail-body"), current, 0.3);
  if (!hadFocus) return;
  if (content) detailPane.focus({ preventScroll: true });
  else focusText(selection?.at[0]);
}

// The focus goes to where the selected thing stands, so that the keyboard carries on from there.
export function closeDetail() {
  const { selection } = state;
  if (!selection) return;
  const hadFocus = detailPane.contains(document.activeElement);
  const isListed = state.matches.some(({ id }) => id === selection.id);
  if (hadFocus && isListed) focusRegister();
  else if (hadFocus) focusText(selection.at[0]);
  go({ at: "" }, { replace: true });
}
