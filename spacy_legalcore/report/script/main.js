// Draws what the state holds, and starts the page.

import { goToContract, NO_FILTERS, setUpAddress } from "./address.js";
import { drawChain, markChain, setUpChain } from "./chain.js";
import { closeDetail, drawDetail } from "./detail.js";
import { byId, count, countDuties, figure, ignoreStrayClicks, onChange, onClick } from "./dom.js";
import { openEditor } from "./editor.js";
import { setUpExport } from "./export.js";
import { applyFilters, setUpFilters } from "./filters.js";
import { closeForm, setUpForm } from "./form.js";
import { setUpKeys } from "./keys.js";
import { drawMap, markMap, setUpMap } from "./map.js";
import { announceChange, closeNotice } from "./notice.js";
import { drawOutline, markOutline, setUpOutline } from "./outline.js";
import { drawOverview } from "./overview.js";
import { drawRegister, markRegister, setUpRegister } from "./register.js";
import { PHRASES } from "./rules.js";
import { resolveSelection } from "./selection.js";
import { correct, onSignal, state } from "./state.js";
import { markUnsaved, remember, reviewOf, setUpStorage, storedContracts } from "./storage.js";
import { drawText, layOutText, placeMarks, revealSelection, setUpText } from "./text.js";

let drawnView = {};

function contractIndex() {
  const index = Number(state.view.contract) - 1;
  return storedContracts[index] ? index : 0;
}

function drawReview() {
  const { contract, review } = state;
  const reviewed = review.kept.filter(({ status }) => status !== "unreviewed").length;
  const dismissed = review.duties.length - review.kept.length;
  const counts = [
    countDuties(review.kept.length),
    review.size && `${figure(reviewed)} reviewed`,
    dismissed && `${figure(dismissed)} dismissed`,
    !contract.dutiesOnly && count(contract.clusterCount, "event cluster"),
  ];
  byId("counts").textContent = counts.filter(Boolean).join(" \u00b7 ");
  byId("undo").disabled = !review.earlier.length;
  byId("redo").disabled = !review.undone.length;
  markUnsaved();
  placeMarks();
  drawOverview();
  drawOutline();
  drawMap();
}

function drawSelection(isNew, reveals) {
  drawText();
  drawDetail(isNew);
  markMap();
  markOutline(reveals);
  markRegister(reveals);
  markChain(reveals);
}

function drawView({ jumps, scrolls }) {
  const { view } = state;
  const changed = (name) => view[name] !== drawnView[name];
  const isNewContract = changed("contract");
  if (isNewContract) {
    announceChange("");
    closeForm();
    state.review = reviewOf(contractIndex());
    state.contract = state.review.contract;
    state.contract.title = storedContracts[contractIndex()].title;
  }
  state.selection = resolveSelection(view.at);
  if (isNewContract) {
    byId("picker").value = contractIndex();
    layOutText();
    drawReview();
  }
  if (isNewContract || Object.keys(NO_FILTERS).some(changed)) {
    applyFilters();
    drawRegister();
    const pane = byId("register-scroll");
    pane.scrollTop = isNewContract ? 0 : Math.min(pane.scrollTop, byId("overview").offsetHeight);
  }
  if (isNewContract || ["after", "by", "on"].some(changed)) drawChain();
  if (changed("after")) byId("register-scroll").scrollTop = 0;
  drawSelection(changed("at"), (jumps || changed("at")) && !scrolls);
  if (jumps && state.selection) revealSelection();
  for (const [id, top] of scrolls ?? []) byId(id).scrollTop = top;
  drawnView = view;
}

onSignal("view", drawView);
onSignal("review", (how) => {
  announceChange("");
  if (!how?.isKept) remember(state.review);
  state.selection = resolveSelection(state.view.at);
  drawReview();
  applyFilters();
  drawRegister();
  drawChain();
  drawSelection(false, false);
});

if (storedContracts.length > 1) {
  for (const [i, { title }] of storedContracts.entries()) byId("picker").add(new Option(title, i));
  byId("picker").hidden = false;
  byId("title").hidden = true;
  onChange("picker", ({ value }) => goToContract(Number(value)));
  // A browser may put back the menu's old choice when it returns to the page.
  addEventListener("pageshow", () => {
    byId("picker").value = contractIndex();
  });
}
byId("caution").textContent = PHRASES.caution;
onClick("undo", () => correct((review) => review.undo()));
onClick("redo", () => correct((review) => review.redo()));
onClick("close-detail", closeDetail);
onClick("close-notice", closeNotice);
onClick("add", () => openEditor());
ignoreStrayClicks();
setUpText();
setUpOutline();
setUpMap();
setUpFilters();
setUpRegister();
setUpChain();
setUpForm();
setUpExport();
setUpStorage();
setUpKeys();
setUpAddress(storedContracts);
