// The page's contracts, and where their reviews are kept: in the browser and in a file.

import { Contract } from "./contract.js";
import {
  correctionsJson,
  parseCorrections,
  readDecisions,
  writeDecisions,
} from "./corrections-file.js";
import { allOf, combine, eachKind, fingerprint } from "./decisions.js";
import { byId, count, download, element, fill, link, note, onClick } from "./dom.js";
import { hasUnappliedChanges } from "./form.js";
import { announce, announceChange } from "./notice.js";
import { Review } from "./review.js";
import { signal, state, undoLink } from "./state.js";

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
    review.seen = new Set(allOf(review.initial).map(fingerprint));
    review.saved = review.initial;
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

// The page may have been made with corrections that are older than the browser's work, or newer.
// Those that the browser has met before, it has kept or gone beyond. The others only fill gaps.
function recall(review) {
  const { contract, initial } = review;
  const kept = remembered(contract);
  if (!kept) return;
  let own;
  let seen;
  try {
    own = readDecisions(contract, kept);
    seen = new Set(
      kept.seen ?? allOf(readDecisions(contract, JSON.parse(kept.basis))).map(fingerprint),
    );
  } catch (error) {
    return announce(`The work that this browser kept was not loaded: ${error.message}.`);
  }
  const fresh = eachKind((kind) => initial[kind].filter((other) => !seen.has(fingerprint(other))));
  const { decisions, overruled } = combine(own, fresh);
  review.set(decisions);
  review.seen = new Set([...review.seen, ...seen]);
  review.earlier = [];
  review.undone = [];
  if (!overruled) return;
  const useTheirs = () => {
    announce("");
    review.merge(fresh);
    remember(review);
    signal("review");
  };
  announce(
    `This page of ${contract.title} was made with ${count(overruled, "decision")} that your work in this browser differs from. Yours stand. `,
    link("Use the page's instead", useTheirs),
  );
}

export function markUnsaved() {
  const { decisions, saved } = state.review;
  const [now, then] = [decisions, saved].map((own) => String(allOf(own).map(fingerprint).sort()));
  byId("save").classList.toggle("primary", now !== then);
}

export function remember(review) {
  const { contract, decisions, seen } = review;
  for (const decision of allOf(decisions)) seen.add(fingerprint(decision));
  const kept = { seen: [...seen], ...writeDecisions(contract, decisions) };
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
    Object.values(stored.corrections).flat().some(Boolean);
  const reviews = storedContracts.flatMap((stored, i) => (mayHaveWork(stored) ? reviewOf(i) : []));
  return [...new Set(reviews)].filter((review) => review.size);
}

// A file holds each contract's whole text, so it takes only those that were asked for.
function save(reviews) {
  const titles = reviews.map(({ contract }) => contract.title);
  const stem = titles.length > 1 ? `${titles.length}-contracts` : fileStem(titles[0]);
  const name = `${stem}.corrections.json`;
  download(name, "application/json", correctionsJson(reviews));
  for (const review of reviews) {
    unkept.delete(review);
    review.saved = review.decisions;
  }
  markUnsaved();
  const size = count(reviews.flatMap(({ decisions }) => allOf(decisions)).length, "decision");
  announce(
    `Saving ${size} as ${name}. The file holds the whole text of ${titles.join(", ")}.`,
    offerOthers(reviews),
  );
}

function offerOthers(saved) {
  const others = correctedReviews().filter((review) => !saved.includes(review)).length;
  const unsaved = ` Your work on ${count(others, "other contract")} is not saved. `;
  return others > 0 && [unsaved, link("Choose contracts to save", chooseContracts)];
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
    return element("label", box, ` ${contract.title} `, note(count(size, "decision")));
  });
  const dialog = byId("chooser");
  fill("choices", lines);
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
    if (!own.length)
      throw new Error(
        "it is for another contract, or another version of this one. For another version, make the page again with --corrections",
      );
    // Everything is checked before anything is changed.
    const loaded = own.map((entry) => {
      const review = reviewOf(firstWith(entry.sha256));
      return [review, readDecisions(review.contract, entry)];
    });
    const others = contracts.length - own.length;
    const size = loaded.flatMap(([, decisions]) => allOf(decisions)).length;
    const rest = others
      ? ` Keep the file: it also holds ${count(others, "contract")} that this page lacks and will not save.`
      : "";
    announce(`Loaded ${count(size, "decision")} from ${file.name}.${rest}`);
    const replaced = [];
    for (const [review, decisions] of loaded) {
      const overruled = review.merge(decisions);
      if (overruled)
        replaced.push(`${count(overruled, "decision")} of yours on ${review.contract.title}`);
      remember(review);
    }
    signal("review");
    const isOnlyOpen = loaded.length === 1 && loaded[0][0] === state.review;
    if (replaced.length) {
      const undo = isOnlyOpen ? undoLink() : "Undo, in each contract, brings yours back.";
      announceChange(`The file overruled ${replaced.join(", ")}. `, undo);
    }
  } catch (error) {
    announce(`${file.name} was not loaded: ${error.message}.`);
  }
}

export function setUpStorage() {
  onClick("save", saveOpenContract);
  onClick("close-chooser", () => byId("chooser").close());
  onClick("load", () => byId("file").click());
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
    if (unkept.size || hasUnappliedChanges()) leaving.preventDefault();
  });
}
