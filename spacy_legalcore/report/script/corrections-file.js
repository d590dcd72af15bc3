// The file that spacy_legalcore/corrections/file.py defines.

import { isDay, parsePeriod } from "./dates.js";
import { convertRanges, DUTY_LISTS } from "./ranges.js";
import { RULES, SENSES, TOPICS } from "./rules.js";

const FILE_FORMAT = "legalcore-corrections";
const FILE_VERSION = 1;
const DECIDED = ["confirmed", "dismissed", "edited", "added"];

export function storedDuty(duty) {
  const { modality, topic, trigger, action, party, score } = duty;
  const lists = Object.fromEntries(DUTY_LISTS.map((name) => [name, duty[name] ?? []]));
  return { modality, topic, trigger, action, party, ...lists, score };
}

export function writeDecisions(contract, { parties, ...lists }) {
  const converted = (record) => convertRanges(record, contract.toPython);
  return {
    ...Object.fromEntries(Object.entries(lists).map(([kind, own]) => [kind, own.map(converted)])),
    parties: parties[0]?.members.map(converted) ?? null,
  };
}

const isDuty = ({ modality, topic, trigger, action }) =>
  Object.hasOwn(SENSES, modality) && TOPICS.includes(topic) && trigger && action;

function isTermValue(field, value) {
  if (!Object.hasOwn(RULES.termLabels, field)) return false;
  if (value === null) return true;
  if (RULES.dateFields.includes(field)) return isDay(value);
  return field === "renewal_kind" ? Object.hasOwn(RULES.renewals, value) : parsePeriod(value);
}

// The decisions that a file has on one contract. Throws if one does not fit the contract.
export function readDecisions(contract, { duties, links, causes = [], term = [], parties }) {
  if (!Array.isArray(duties) || !Array.isArray(links)) throw new Error("it is incomplete");
  const [, length] = contract.toPython([0, contract.text.length]);
  const isRange = (at) =>
    at?.length === 2 &&
    at.every(Number.isInteger) &&
    0 <= at[0] &&
    at[0] < at[1] &&
    at[1] <= length;
  const checked = (kind, record, isSound) => {
    const refuse = () => {
      throw new Error(`one of its ${kind} is damaged`);
    };
    const convert = (range) => (isRange(range) ? contract.fromPython(range) : refuse());
    return isSound ? convertRanges(record, convert) : refuse();
  };
  const whole = (duty) => storedDuty({ party: null, score: null, ...duty });
  const readDuty = ({ status, original, ...duty }) => {
    const isSound = DECIDED.includes(status) && isDuty(duty) && (!original || isDuty(original));
    const decision = { status, ...whole(duty), original: original && whole(original) };
    return checked("duties", decision, isSound);
  };
  const readLink = ({ antecedent, mention }) =>
    checked("links", { antecedent, mention, removed: true }, antecedent && mention);
  const readCause = ({ cause, type, effect, source = null }) =>
    checked(
      "causes",
      { cause, type, effect, source },
      cause && effect && RULES.eventTypes.includes(type),
    );
  const readValue = ({ field, value, original = null, source = null }) =>
    checked("key dates", { field, value, original, source }, isTermValue(field, value));
  const readParty = ({ name = null, aliases = [] }) =>
    checked("parties", { name, aliases }, aliases && (name || aliases.length));
  return {
    duties: duties.filter(({ status }) => status !== "unreviewed").map(readDuty),
    links: links.filter(({ removed }) => removed).map(readLink),
    causes: causes.map(readCause),
    term: term.map(readValue),
    parties: parties ? [{ members: parties.map(readParty) }] : [],
  };
}

export function correctionsJson(reviews) {
  const contracts = reviews.map(({ contract, duties, decisions }) => ({
    title: contract.title,
    sha256: contract.sha256,
    text: contract.text,
    events: contract.events.map(({ at }) => contract.toPython(at)),
    ...writeDecisions(contract, {
      ...decisions,
      duties: duties.map((duty) => ({
        status: duty.status,
        ...storedDuty(duty),
        original: duty.original ?? undefined,
      })),
      links: contract.events
        .filter((event) => event.antecedent)
        .map(({ antecedent, at, linkedTo }) => ({ antecedent, mention: at, removed: !linkedTo })),
    }),
  }));
  return JSON.stringify({ format: FILE_FORMAT, version: FILE_VERSION, contracts });
}

export function parseCorrections(json) {
  let file;
  try {
    file = JSON.parse(json);
  } catch {
    throw new Error("it is not a corrections file, or it was cut short");
  }
  if (file?.format !== FILE_FORMAT || !Array.isArray(file.contracts)) {
    throw new Error("it is not a corrections file");
  }
  if (file.version !== FILE_VERSION) {
    throw new Error(
      `it is of version ${file.version}, and this page reads version ${FILE_VERSION}`,
    );
  }
  return file.contracts;
}
