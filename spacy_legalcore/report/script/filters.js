// Which duties the register lists. The controls only ever show what the view holds.

import { go, NO_FILTERS } from "./address.js";
import { lineage, oneLine } from "./contract.js";
import { storedDuty } from "./corrections-file.js";
import {
  button,
  byId,
  count,
  element,
  figure,
  fill,
  link,
  note,
  onChange,
  onClick,
} from "./dom.js";
import { isShared } from "./parties.js";
import { SENSES, TOPICS } from "./rules.js";
import { indexWords, matcher } from "./search.js";
import { eventId } from "./selection.js";
import { state } from "./state.js";
import { partsOf, topicName } from "./wording.js";

const OTHER_EVENTS = "event";
const CHIP_NAMES = { ...SENSES, [OTHER_EVENTS]: "other events" };
const STATUS_TESTS = new Map([
  ["unreviewed", (status) => status === "unreviewed"],
  ["reviewed", (status) => ["confirmed", "edited", "added"].includes(status)],
  ["dismissed", (status) => status === "dismissed"],
  ["doubtful", (_, duty) => duty.doubtful],
]);

const chosen = (name) => state.view[name].split(",").filter(Boolean);
const chosenParty = () => state.review.parties.find(({ key }) => key === state.view.party);
const labelForm = (text) =>
  oneLine(text)
    .toLowerCase()
    .replace(/^(?:section|article|clause|\u00a7) ?|\.$| (?=\()/g, "");

export const isFiltered = () => Object.keys(NO_FILTERS).some((name) => state.view[name]);

// An event that is no duty, in the shape of one, so that it is listed and exported alike.
function otherEvents() {
  const { contract, review } = state;
  const duties = new Set(review.duties.map(({ trigger }) => contract.eventAt(trigger)));
  const events = contract.dutiesOnly ? [] : contract.events.filter((event) => !duties.has(event));
  for (const event of events) {
    const { at, clause } = event;
    const duty = storedDuty({ modality: OTHER_EVENTS, topic: "", trigger: at, action: clause });
    const id = eventId(event);
    event.row ??= {
      ...duty,
      id,
      status: "unreviewed",
      isEvent: true,
      clause,
      dates: [],
      bound: [],
    };
  }
  return events.map(({ row }) => row);
}

function searchTest() {
  const { contract, view } = state;
  const query = view.search.trim();
  if (!query) return () => true;
  const sectionsOf = (duty) => lineage(contract.sectionAt(duty.trigger[0]));
  const numbered = contract.sections.filter(
    ({ label }) => /\d|^[IVXL]+$/.test(label) && labelForm(label) === labelForm(query),
  );
  if (numbered.length)
    return (duty) => sectionsOf(duty).some((section) => numbered.includes(section));
  const isMatch = matcher(view.search);
  return (duty) => {
    duty.searched ??= indexWords(
      [
        ...sectionsOf(duty).map((section) => contract.words(section.title)),
        ...[duty.clause, ...partsOf(duty).map(({ at }) => at)].map((at) => contract.words(at)),
      ].join(" | "),
    );
    return isMatch(duty.searched);
  };
}

export function applyFilters() {
  const { review, view } = state;
  const [modalities, topics, party] = [chosen("modality"), chosen("topic"), chosenParty()];
  const hasStatus = STATUS_TESTS.get(view.status) ?? ((status) => status !== "dismissed");
  const isFound = searchTest();
  const events = modalities.includes(OTHER_EVENTS) ? otherEvents() : [];
  const pool = [...review.duties, ...events]
    .filter((duty) => hasStatus(duty.status, duty) && (!view.timed || duty.times.length))
    .filter((duty) => (!view.party || party?.duties.has(duty)) && isFound(duty))
    .sort((a, b) => a.trigger[0] - b.trigger[0]);
  const ofModality = (duty) => !modalities.length || modalities.includes(duty.modality);
  const ofTopic = (duty) => !topics.length || topics.includes(duty.topic);
  state.matches = pool.filter((duty) => ofModality(duty) && ofTopic(duty));
  drawChips("modality", pool.filter(ofTopic));
  drawChips("topic", pool.filter(ofModality));
  drawControls(party);
}

// Each chip counts the duties that it stands for under the other filters.
function drawChips(name, duties) {
  const { contract, review } = state;
  for (const chip of byId(name).children) {
    const isOn = chosen(name).includes(chip.value);
    const isEvents = chip.value === OTHER_EVENTS;
    const isUsed = isEvents
      ? contract.events.length && !contract.dutiesOnly
      : review.duties.some((duty) => duty[name] === chip.value);
    chip.setAttribute("aria-pressed", isOn);
    chip.hidden = !isOn && !isUsed;
    chip.lastChild.textContent = isEvents
      ? ""
      : ` ${figure(duties.filter((duty) => duty[name] === chip.value).length)}`;
  }
}

function drawControls(party) {
  const { contract, review, view } = state;
  const options = review.parties
    .filter(({ key, total }) => total || key === view.party)
    .map(({ key, label, total }) => new Option(`${label} (${figure(total)})`, key));
  const emptied = view.party && !party && new Option(`${view.party} (0)`, view.party);
  fill("party", [new Option("All parties", ""), options, emptied]);
  byId("party").value = view.party;
  byId("status").value = STATUS_TESTS.has(view.status) ? view.status : "";
  byId("timed").checked = Boolean(view.timed);
  if (byId("search").value !== view.search) byId("search").value = view.search;
  byId("chosen-topics").textContent = chosen("topic").map(topicName).join(", ") || "all";
  byId("topics").hidden = !contract.wholeDuties && !view.topic;
  byId("clear").hidden = !isFiltered();
  const shared = state.matches.filter((duty) => !duty.isEvent && isShared(contract, duty)).length;
  const unnamed = review.kept.filter((duty) => !duty.party).length;
  const isNamed = view.party && view.party !== "(none)";
  const showUnnamed = () => {
    go({ party: "(none)" });
    byId("party").focus();
  };
  fill("party-note", [
    isNamed && shared && `Includes ${count(shared, "duty", "duties")} shared with another party. `,
    isNamed &&
      (unnamed
        ? link(`${count(unnamed, "duty has", "duties have")} no party`, showUnnamed)
        : "Every duty has a party"),
    isNamed && (unnamed ? " and may also be theirs." : "."),
  ]);
}

export function filtersInWords() {
  const { view } = state;
  const filters = [
    view.party && `Party: ${chosenParty()?.label ?? view.party}`,
    chosen("modality")
      .map((value) => CHIP_NAMES[value])
      .join(" or "),
    view.topic && `Topic: ${chosen("topic").map(topicName).join(", ")}`,
    view.status && byId("status").selectedOptions[0].text,
    view.timed && "With a time",
    view.search && `Search: ${view.search}`,
  ];
  return filters.filter(Boolean).join("; ") || "All duties";
}

export function clearFilters() {
  go(NO_FILTERS);
  byId("party").focus({ preventScroll: true });
}

export function setUpFilters() {
  const topicNames = Object.fromEntries(TOPICS.map((topic) => [topic, topicName(topic)]));
  for (const [name, labels] of Object.entries({ modality: CHIP_NAMES, topic: topicNames })) {
    const chips = Object.entries(labels).map(([value, label]) => {
      const toggle = () => {
        const others = chosen(name).filter((other) => other !== value);
        go({ [name]: (chosen(name).includes(value) ? others : [...others, value]).join() });
      };
      const node = button([element("span", label), note()], toggle, `chip ${value}`);
      return Object.assign(node, { value });
    });
    fill(name, chips);
  }
  for (const name of ["party", "status"]) onChange(name, ({ value }) => go({ [name]: value }));
  onChange("timed", ({ checked }) => go({ timed: checked ? "1" : "" }));
  const search = ({ value }) =>
    go({ search: value }, { replace: Boolean(state.view.search && value) });
  onChange("search", search, "input");
  onClick("clear", clearFilters);
}
