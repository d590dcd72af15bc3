// The file that spacy_legalcore/corrections_file.py defines.

import { convertRanges, DUTY_LISTS } from "./ranges.js";

const FILE_FORMAT = "legalcore-corrections";
const FILE_VERSION = 1;
const DECIDED = ["confirmed", "dismissed", "edited", "added"];

export const { modalities: MODALITIES, topics: TOPICS } = JSON.parse(
  document.getElementById("labels").textContent,
);

export function storedDuty(duty) {
  const { modality, topic, trigger, action, party, score } = duty;
  const lists = Object.fromEntries(DUTY_LISTS.map((name) => [name, duty[name] ?? []]));
  return { modality, topic, trigger, action, party, ...lists, score };
}

export function writeDecisions(contract, { duties, links }) {
  const converted = (record) => convertRanges(record, contract.toPython);
  return { duties: duties.map(converted), links: links.map(converted) };
}

// The decisions among a file's duties and links. Throws if one does not fit the contract.
export function readDecisions(contract, { duties, links }) {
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
      !MODALITIES.includes(duty.modality) ||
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
  const converted = (record) => convertRanges(record, contract.fromPython);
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
  };
}

export function correctionsJson(reviews) {
  const contracts = reviews.map(({ contract, duties }) => ({
    title: contract.title,
    sha256: contract.sha256,
    text: contract.text,
    events: contract.events.map(({ at }) => at.map(contract.toPython)),
    ...writeDecisions(contract, {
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
