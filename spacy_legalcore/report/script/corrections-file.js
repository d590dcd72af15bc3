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

function isTermValue(field, value) {
  if (!Object.hasOwn(RULES.termLabels, field)) return false;
  if (value === null) return true;
  if (RULES.dateFields.includes(field)) return isDay(value);
  return field === "renewal_kind" ? Object.hasOwn(RULES.renewals, value) : parsePeriod(value);
}

// The decisions that a file has on one contract. Throws if one does not fit the contract.
export function readDecisions(contract, { duties, links, causes = [], term = [], parties }) {
  const length = contract.toPython(contract.text.length);
  const isRange = (range) =>
    range?.length === 2 &&
    range.every(Number.isInteger) &&
    0 <= range[0] &&
    range[0] < range[1] &&
    range[1] <= length;
  const checked = (duty) => {
    const whole = storedDuty({ party: null, score: null, ...duty });
    const { trigger, action, party } = whole;
    const ranges = [
      trigger,
      action,
      party ?? trigger,
      ...DUTY_LISTS.flatMap((name) => whole[name]),
    ];
    if (
      !Object.hasOwn(SENSES, duty.modality) ||
      !TOPICS.includes(duty.topic) ||
      !ranges.every(isRange)
    ) {
      throw new Error("one of its duties is damaged");
    }
    return whole;
  };
  if (!Array.isArray(duties) || !Array.isArray(links)) throw new Error("it is incomplete");
  const decided = duties.filter(({ status }) => status !== "unreviewed");
  if (!decided.every(({ status }) => DECIDED.includes(status))) {
    throw new Error("one of its duties has an unknown status");
  }
  const removed = links.filter((link) => link.removed);
  if (!removed.every((link) => isRange(link.antecedent) && isRange(link.mention))) {
    throw new Error("one of its links is damaged");
  }
  const isRangeOrNone = (range) => !range || isRange(range);
  const isParty = ({ name, aliases = [] }) =>
    (name || aliases.length) && isRangeOrNone(name) && aliases.every(isRange);
  const checks = {
    causes: causes.every(
      (own) =>
        RULES.eventTypes.includes(own.type) &&
        isRange(own.cause) &&
        isRange(own.effect) &&
        isRangeOrNone(own.source),
    ),
    "key dates": term.every(
      (own) => isTermValue(own.field, own.value) && isRangeOrNone(own.source),
    ),
    parties: (parties ?? []).every(isParty),
  };
  const damaged = Object.keys(checks).find((kind) => !checks[kind]);
  if (damaged) throw new Error(`one of its ${damaged} is damaged`);
  const converted = (record) => convertRanges(record, contract.fromPython);
  const members = parties?.map(({ name = null, aliases = [] }) => converted({ name, aliases }));
  return {
    duties: decided.map((duty) =>
      converted({
        status: duty.status,
        ...checked(duty),
        original: duty.original && checked(duty.original),
      }),
    ),
    links: removed.map(({ antecedent, mention }) =>
      converted({ antecedent, mention, removed: true }),
    ),
    causes: causes.map(({ cause, type, effect, source = null }) =>
      converted({ cause, type, effect, source }),
    ),
    term: term.map(({ field, value, original = null, source = null }) =>
      converted({ field, value, original, source }),
    ),
    parties: members ? [{ members }] : [],
  };
}

export function correctionsJson(reviews) {
  const contracts = reviews.map(({ contract, duties, decisions }) => ({
    title: contract.title,
    sha256: contract.sha256,
    text: contract.text,
    events: contract.events.map(({ at }) => at.map(contract.toPython)),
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
