// The page's contracts, and where their reviews are kept: in the browser and in a file.

import { Contract } from "./contract.js";
import {
  correctionsJson,
  parseCorrections,
  readDecisions,
  writeDecisions,
} from "./corrections-file.js";
import { announce, button, byId, count, download, element, fill, note } from "./dom.js";
import { Review } from "./review.js";
import { signal, state } from "./state.js";

export const storedContracts = JSON.parse(byId("data").textContent);

// Two files with one text share their decisions, as they do in Python.
const firstWith = (sha256) => storedContracts.findIndex((stored) => stored.sha256 === sha256);
const storageKey = ({ sha256 }) => `legalcore-review:${sha256}`;
const openReviews = new Map();
// The reviews with changes that neither the browser nor a saved file holds.
const unkept = new Set();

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

export function remember(review) {
  const { contract, decisions } = review;
  const kept = {
    basis: JSON.stringify(contract.corrections),
    ...writeDecisions(contract, decisions),
  };
  try {
    localStorage.setItem(storageKey(contract), JSON.stringify(kept));
  } catch {
    if (!unkept.has(review))
      announce('This browser cannot keep your work here. Use "Save" before you leave.');
    unkept.add(review);
  }
}

export function fileStem(title) {
  return title.replace(/^.*[\\/]/, "").replace(/\.\w{1,4}$/, "") || "contract";
}

function correctedReviews() {
  const mayHaveWork = (stored) =>
    openReviews.has(stored.sha256) ||
    remembered(stored) ||
    Object.values(stored.corrections).flat().length;
  const reviews = storedContracts.flatMap((stored, i) => (mayHaveWork(stored) ? reviewOf(i) : []));
  return [...new Set(reviews)].filter((review) => review.size);
}

// A file holds each contract's whole text, so it takes only those that were asked for.
function save(reviews) {
  const titles = reviews.map(({ contract }) => contract.title);
  const stem = titles.length > 1 ? `${titles.length}-contracts` : fileStem(titles[0]);
  const name = `${stem}.corrections.json`;
  download(name, "application/json", correctionsJson(reviews));
  for (const review of reviews) unkept.delete(review);
  const size = count(
    reviews.reduce((sum, review) => sum + review.size, 0),
    "decision",
  );
  announce(
    `Saving ${size} as ${name}. The file holds the whole text of ${titles.join(", ")}.`,
    offerOthers(reviews),
  );
}

function offerOthers(saved) {
  const others = correctedReviews().filter((review) => !saved.includes(review)).length;
  return (
    others > 0 && [
      ` Your work on ${count(others, "other contract")} is not saved. `,
      button("Choose contracts to save", chooseContracts, "link"),
    ]
  );
}

function saveOpenContract() {
  if (state.review.size) return save([state.review]);
  announce("There is nothing to save for this contract yet.", offerOthers([]));
}

function chooseContracts() {
  const boxes = correctedReviews().map((review) =>
    Object.assign(element("input"), { type: "checkbox", checked: review === state.review, review }),
  );
  const chosen = () => boxes.filter(({ checked }) => checked).map(({ review }) => review);
  const lines = boxes.map((box) => {
    const { contract, size } = box.review;
    return element("label", null, box, ` ${contract.title} `, note(count(size, "decision")));
  });
  const dialog = byId("chooser");
  fill(byId("choices"), lines);
  dialog.onchange = () => {
    byId("save-chosen").disabled = !chosen().length;
  };
  dialog.onchange();
  byId("save-chosen").onclick = () => {
    dialog.close();
    save(chosen());
  };
  dialog.showModal();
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
    const others = contracts.length - own.length;
    const size = loaded.reduce(
      (sum, [, { duties, links }]) => sum + duties.length + links.length,
      0,
    );
    const rest = others
      ? ` Keep the file: it also holds ${count(others, "contract")} that this page lacks and will not save.`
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
  byId("save").addEventListener("click", saveOpenContract);
  byId("close-chooser").addEventListener("click", () => byId("chooser").close());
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
    if (unkept.size) leaving.preventDefault();
  });
}
