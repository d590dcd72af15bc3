// The page's contracts, and where their reviews are kept: in the browser and in a file.

import { Contract } from "./contract.js";
import {
  correctionsJson,
  parseCorrections,
  readDecisions,
  writeDecisions,
} from "./corrections-file.js";
import { announce, byId, count, download } from "./dom.js";
import { Review } from "./review.js";
import { signal, state } from "./state.js";

export const storedContracts = JSON.parse(byId("data").textContent);

// Two files with one text share their decisions, as they do in Python.
const firstWith = (sha256) => storedContracts.findIndex((stored) => stored.sha256 === sha256);
const storageKey = ({ sha256 }) => `legalcore-review:${sha256}`;
const openReviews = new Map();
// What a loaded file holds of other contracts is saved again with the rest.
const foreignContracts = new Map();
let hasUnkeptWork = false;

export function reviewOf(index) {
  const { sha256 } = storedContracts[index];
  if (!openReviews.has(sha256)) {
    const review = new Review(new Contract(storedContracts[firstWith(sha256)]));
    openReviews.set(sha256, review);
    recall(review);
  }
  return openReviews.get(sha256);
}

function remembered(stored) {
  try {
    return JSON.parse(localStorage.getItem(storageKey(stored)));
  } catch {
    return null; // A notebook's frame has no storage. `remember` says so.
  }
}

function recall(review) {
  const kept = remembered(review.contract);
  if (!kept) return;
  try {
    review.set(readDecisions(review.contract, kept));
  } catch (error) {
    return announce(`The work that this browser kept was not loaded: ${error.message}.`);
  }
  // The page was made again since, with corrections that this browser may not have seen.
  if (kept.basis !== JSON.stringify(review.contract.corrections)) review.merge(review.initial);
  review.earlier = [];
  review.undone = [];
}

export function remember({ contract, decisions }) {
  const kept = {
    basis: JSON.stringify(contract.corrections),
    ...writeDecisions(contract, decisions),
  };
  try {
    localStorage.setItem(storageKey(contract), JSON.stringify(kept));
  } catch {
    if (!hasUnkeptWork)
      announce('This browser cannot keep your work here. Use "Save" before you leave.');
    hasUnkeptWork = true;
  }
}

export function fileStem(title) {
  return title.replace(/^.*[\\/]/, "").replace(/\.\w{1,4}$/, "") || "contract";
}

function saveCorrections() {
  const mayHaveWork = (stored) =>
    openReviews.has(stored.sha256) ||
    remembered(stored) ||
    Object.values(stored.corrections).flat().length;
  const reviews = new Set(
    storedContracts.flatMap((stored, i) => (mayHaveWork(stored) ? [reviewOf(i)] : [])),
  );
  const corrected = [...reviews].filter((review) => review.size);
  if (!corrected.length)
    return announce("There is nothing to save yet. Confirm, dismiss, edit or add a duty first.");
  const name = `${storedContracts.length > 1 ? "contracts" : fileStem(state.contract.title)}.corrections.json`;
  download(name, "application/json", correctionsJson(corrected, [...foreignContracts.values()]));
  hasUnkeptWork = false;
  const size = corrected.reduce((sum, review) => sum + review.size, 0);
  announce(`Saving ${count(size, "decision")} as ${name}. The file holds the contract's text.`);
}

async function loadCorrections(file) {
  try {
    const contracts = parseCorrections(await file.text());
    const own = contracts.filter(({ sha256 }) => firstWith(sha256) >= 0);
    if (!own.length) throw new Error("it is for another contract, or another version of this one");
    // Everything is checked before anything is changed.
    const loaded = own.map((entry) => {
      const review = reviewOf(firstWith(entry.sha256));
      return [review, readDecisions(review.contract, entry)];
    });
    const others = contracts.filter((entry) => !own.includes(entry));
    for (const entry of others) foreignContracts.set(entry.sha256, entry);
    const size = loaded.reduce(
      (sum, [, { duties, links }]) => sum + duties.length + links.length,
      0,
    );
    const rest = others.length
      ? ` It also holds ${count(others.length, "contract")} that this page lacks.`
      : "";
    announce(`Loaded ${count(size, "decision")} from ${file.name}.${rest}`);
    for (const [review, decisions] of loaded) {
      review.merge(decisions);
      remember(review);
    }
    signal("review");
  } catch (error) {
    announce(`${file.name} was not loaded: ${error.message}.`);
  }
}

export function setUpStorage() {
  byId("save").addEventListener("click", saveCorrections);
  byId("load").addEventListener("click", () => byId("file").click());
  byId("file").addEventListener("change", async ({ target }) => {
    if (target.files.length) await loadCorrections(target.files[0]);
    target.value = "";
  });
  // Without this, a second tab would overwrite the first one's work.
  addEventListener("storage", ({ key }) => {
    const review = [...openReviews.values()].find(({ contract }) => storageKey(contract) === key);
    if (!review) return;
    recall(review);
    signal("review", { isKept: true });
  });
  addEventListener("beforeunload", (leaving) => {
    if (hasUnkeptWork) leaving.preventDefault();
  });
}
