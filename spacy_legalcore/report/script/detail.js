// The pane about whatever is selected.

import { go } from "./address.js";
import { lineage } from "./contract.js";
import { button, byId, count, element, fill, note } from "./dom.js";
import { openEditor } from "./editor.js";
import { covers } from "./ranges.js";
import { focusRegister } from "./register.js";
import { eventId, sectionId, wordsId } from "./selection.js";
import { correct, state } from "./state.js";
import { focusText } from "./text.js";
import { dutyHeading, partsOf, senseBadge, styledText } from "./wording.js";

const CLUSTER_REACH = 15;
const EXCERPT_REACH = 140;
// A longer clause is folded, or it would push what cites it out of sight.
const FOLDED_FROM = 450;
const PART_NAMES = ["party", "action", "condition", "time", "amount"];

const detailPane = byId("detail");

const jump = (label, id) => button(label, () => go({ at: id }), "link");
const placeOf = (at) => state.contract.place(at[0]) || "No section";
const quoted = (range, styles) =>
  element("p", "words", styledText(state.contract.text, range, styles));
const group = (title, entries) =>
  entries.length > 0 && element("section", null, element("h3", null, title), entries);
const entry = (heading, ...rest) =>
  element("div", "entry", element("div", "place", heading), ...rest);
const keyWord = (at) => [{ at, className: "key-word" }];

function citations(section) {
  const { contract } = state;
  const cited = lineage(section).flatMap((outer) =>
    // "This Section" tells the reader of that section nothing.
    outer.citedBy.filter(({ at }) => !covers(outer.at, at)),
  );
  return [...new Set(cited)].map(({ at }) =>
    entry(
      [jump(placeOf(at), wordsId(at))],
      quoted(contract.around(at, EXCERPT_REACH), keyWord(at)),
    ),
  );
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
  const uses = contract.termUses.filter(({ at }) => ranges.some((range) => covers(range, at)));
  return [...new Set(uses.map(({ definition }) => definition))].map((definition) =>
    element(
      "details",
      null,
      element("summary", null, contract.words(definition.at)),
      definitionEntry(definition),
    ),
  );
}

function linkControl(event) {
  if (event.removedLink) {
    return button("Restore link", () => correct((review) => review.restoreLink(event)), "plain");
  }
  if (!event.linkedTo) return null;
  const remove = button(
    "Remove link",
    () => correct((review) => review.removeLink(event)),
    "plain",
  );
  remove.title = `Not the same event as "${state.contract.words(event.linkedTo.at)}" in ${placeOf(event.linkedTo.at)}`;
  return remove;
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
    other && element("p", null, jump(count(number, `${word} mention`), eventId(other)));
  return [
    group(peers.length > 1 ? `This event's ${peers.length} mentions` : "Mentioned once", [
      more(peers[from - 1], from, "earlier"),
      ...peers.slice(from, to).map(mentionEntry),
      more(peers[to], peers.length - to, "later"),
    ]),
    group("No longer linked", cutOff.map(mentionEntry)),
  ];
}

function reviewButtons(duty) {
  const { status } = duty;
  const decide = (label, method) =>
    button(label, () => correct((review) => review[method](duty)), "plain");
  return [
    status !== "unreviewed" && element("span", `status ${status}`, status),
    status === "unreviewed" && decide("Confirm", "confirm"),
    status !== "dismissed" && button("Edit", () => openEditor(duty), "plain"),
    status !== "dismissed" && decide(status === "added" ? "Delete" : "Dismiss", "dismiss"),
    status !== "unreviewed" &&
      status !== "added" &&
      decide(status === "dismissed" ? "Restore" : "Reset", "reset"),
  ];
}

function dutyDetail({ duty, event }) {
  const parts = partsOf(duty);
  const ranges = parts.map(({ at }) => at);
  const used = PART_NAMES.filter((name) =>
    parts.some(({ className }) => className === `part-${name}`),
  );
  const legend = used.map((name) => element("span", `part-${name}`, name));
  // A list item takes its party, and its "not", from a lead-in that may be far above.
  const outside = ranges.filter((at) => !covers(duty.clause, at) && at[0] < duty.clause[0]);
  const leadIn =
    outside.length > 0 &&
    state.contract.around(outside.sort((a, b) => a[0] - b[0])[0], EXCERPT_REACH);
  const score = duty.score !== null && note(`score ${duty.score.toFixed(2)}`);
  const cut = duty.clauseCut && element("p", "note", "Part of a longer sentence.");
  const clause = [
    leadIn && quoted([leadIn[0], Math.min(leadIn[1], duty.clause[0])], parts),
    quoted(duty.clause, parts),
    cut,
  ];
  const isLong = duty.clause[1] - duty.clause[0] > FOLDED_FROM;
  const isLinked = event && (event.peers.length > 1 || event.removedLink);
  return {
    title: dutyHeading(duty),
    actions: reviewButtons(duty),
    body: [
      entry(
        [jump(placeOf(duty.trigger), duty.id), element("span", "legend", legend, score)],
        isLong ? element("details", null, element("summary", null, "Clause"), clause) : clause,
      ),
      event && mentions(event).slice(isLinked ? 0 : 1),
      group("Cited by", citations(state.contract.sectionAt(duty.trigger[0]))),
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
    body: [mentions(event), group("Cited by", citations(state.contract.sectionAt(at[0])))],
  }),
  term: ({ term: { definition } }) => ({
    title: [state.contract.words(definition.at)],
    body: [definitionEntry(definition)],
  }),
  reference: ({ reference: { sections }, at }) => ({
    title: [state.contract.words(at)],
    body: sections.length
      ? sections.map((section) =>
          entry([jump(state.contract.sectionName(section), sectionId(section))]),
        )
      : [element("p", "warning", "No such section was found in this contract.")],
  }),
  section: ({ section }) => {
    const cited = group("Cited by", citations(section));
    return cited && { title: [state.contract.sectionName(section)], body: [cited] };
  },
};

export function drawDetail(isNewSelection) {
  const { selection } = state;
  const hadFocus = detailPane.contains(document.activeElement);
  const content = DETAILS[selection?.kind]?.(selection);
  detailPane.hidden = !content;
  fill(byId("detail-title"), content?.title ?? []);
  fill(byId("detail-actions"), content?.actions ?? []);
  const { scrollTop } = byId("detail-body");
  fill(byId("detail-body"), content?.body ? content.body.flat() : []);
  byId("detail-body").scrollTop = isNewSelection ? 0 : scrollTop;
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
