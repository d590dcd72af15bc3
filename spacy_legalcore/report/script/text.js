// The contract's pane. A paragraph is drawn again only when what it shows has changed.

import { go } from "./address.js";
import { byId, element, fill, reveal } from "./dom.js";
import { item, operate, setTabStop, tabStop } from "./lists.js";
import { buildMarks } from "./marks.js";
import { paragraphRanges, unwrap } from "./paragraphs.js";
import { bisect, overlap } from "./ranges.js";
import { state } from "./state.js";
import { partsOf, styledText } from "./wording.js";

const TOOLTIP_LIMIT = 600;

const textPane = byId("contract");
const marksByNode = new WeakMap();
let paragraphs = [];
let shownText = "";

export function layOutText() {
  const { contract } = state;
  shownText = unwrap(contract.text);
  paragraphs = paragraphRanges(shownText, contract.sections).map((at) => {
    const section = contract.sectionAt(at[0]);
    const node = element(`p.depth-${Math.min(section?.depth ?? 0, 4)}`);
    return { at, node, title: section?.title };
  });
  const nodes = paragraphs.map(({ node }) => node);
  fill(textPane, nodes);
  textPane.scrollTop = 0;
}

export function placeMarks() {
  const marks = buildMarks(state.review);
  let next = 0;
  for (const paragraph of paragraphs) {
    paragraph.marks = [];
    while (marks[next]?.at[0] < paragraph.at[1]) paragraph.marks.push(marks[next++]);
    paragraph.marksKey = paragraph.marks
      .map((m) => [m.at, m.id, m.className, m.event?.peers.hue])
      .join();
  }
}

function selectedStyles() {
  const { selection, draft } = state;
  if (draft) return draft.styles();
  if (selection?.duty) return partsOf(selection.duty);
  return selection?.kind === "words" ? [{ at: selection.at, className: "part-action" }] : [];
}

export function drawText() {
  const { selection } = state;
  const styles = selectedStyles();
  const peers = selection?.event?.peers;
  const emphasis = ({ id, event, isLink }) => {
    if (id === selection?.id && !isLink) return "current";
    return peers?.length > 1 && event?.peers === peers ? "peer" : "";
  };
  const focused =
    textPane.contains(document.activeElement) && marksByNode.get(document.activeElement);
  for (const paragraph of paragraphs) {
    const own = styles.filter(({ at }) => overlap(at, paragraph.at));
    const key = paragraph.marksKey + paragraph.marks.map(emphasis) + JSON.stringify(own);
    if (key !== paragraph.key) drawParagraph(paragraph, own, emphasis);
    paragraph.key = key;
  }
  if (focused && !textPane.contains(document.activeElement)) focusText(focused.at[0]);
}

function drawParagraph({ at: [start, end], node, marks, title }, parts, emphasis) {
  const styles = title ? [{ at: title, className: "heading" }, ...parts] : parts;
  const children = [];
  let written = start;
  for (const mark of marks) {
    const [from, to] = [Math.max(mark.at[0], start), Math.min(mark.at[1], end)];
    const child = element(`mark.${mark.className}`, styledText(shownText, [from, to], styles));
    child.setAttribute("role", mark.isLink ? "link" : "button");
    if (mark.event?.peers.hue) {
      child.classList.add("linked");
      child.style.setProperty("--hue", mark.event.peers.hue);
    }
    if (emphasis(mark) === "current") child.setAttribute("aria-current", "true");
    if (emphasis(mark) === "peer") child.classList.add("peer");
    marksByNode.set(child, mark);
    item(child, () => choose(mark));
    children.push(styledText(shownText, [written, from], styles), child);
    written = to;
  }
  node.classList.toggle("parted", parts.length > 0);
  fill(node, children, styledText(shownText, [written, end], styles));
}

function choose({ id, isLink }) {
  // While a duty is being edited, a click in the text starts a selection and nothing more.
  if (state.draft) return;
  go({ at: id }, { jumps: isLink });
  focusText(state.selection?.at[0]);
}

export function chooseFocusedMark() {
  const mark = marksByNode.get(document.activeElement);
  if (mark && !mark.isLink && mark.id !== state.selection?.id) choose(mark);
}

const paragraphAt = (offset) => paragraphs[bisect(paragraphs, ({ at }) => at[1] <= offset)];

export function focusText(offset) {
  const nodes = [...(paragraphAt(offset)?.node.querySelectorAll("mark") ?? [])];
  const node = nodes.find((child) => marksByNode.get(child).at[0] === offset);
  (node ?? textPane).focus({ preventScroll: true });
}

export function revealSelection() {
  const { kind, at } = state.selection;
  const paragraph = paragraphAt(at[0])?.node;
  if (!paragraph) return;
  if (kind === "section") return reveal(textPane, paragraph, 0);
  // As much of a duty as fits, and its key word in any case.
  const parts = textPane.querySelectorAll('[class*="part-"]');
  if (parts.length) {
    const whole = new Range();
    whole.setStartBefore(parts[0]);
    whole.setEndAfter(parts[parts.length - 1]);
    reveal(textPane, whole, 0.25);
  }
  const own = paragraph.querySelector("[aria-current]") ?? paragraph.querySelector(".part-action");
  reveal(textPane, own ?? paragraph, 0.25);
}

function paragraphsInView() {
  const { top, bottom } = textPane.getBoundingClientRect();
  const first = bisect(paragraphs, ({ node }) => node.getBoundingClientRect().bottom <= top + 10);
  const last = bisect(paragraphs, ({ node }) => node.getBoundingClientRect().top < bottom);
  return paragraphs.slice(first, last);
}

export function rangeInView() {
  const shown = paragraphsInView();
  return shown.length ? [shown[0].at[0], shown.at(-1).at[1]] : [0, 0];
}

// The whole words that the reviewer has selected in the contract, if any.
export function selectedRange() {
  const selection = getSelection();
  if (selection.isCollapsed) return null;
  const chosen = selection.getRangeAt(0);
  if (!textPane.contains(chosen.startContainer) && !textPane.contains(chosen.endContainer))
    return null;
  const touched = paragraphs.filter(({ node }) => chosen.intersectsNode(node));
  if (!touched.length) return null;
  const offsetIn = ({ node, at }, container, offset, otherwise) => {
    if (!node.contains(container)) return otherwise;
    const before = new Range();
    before.setStart(node, 0);
    before.setEnd(container, offset);
    return at[0] + before.toString().length;
  };
  const [first, last] = [touched[0], touched.at(-1)];
  let start = offsetIn(first, chosen.startContainer, chosen.startOffset, first.at[0]);
  let end = offsetIn(last, chosen.endContainer, chosen.endOffset, last.at[1]);
  while (start < end && /\s/.test(shownText[start])) start++;
  while (start < end && /\s/.test(shownText[end - 1])) end--;
  if (start === end) return null;
  while (isInWord(shownText, start)) start--;
  while (isInWord(shownText, end)) end++;
  return [start, end];
}

export const isInWord = (text, offset) =>
  offset > 0 && /^[\p{L}\p{N}]{2}$/u.test(text.slice(offset - 1, offset + 1));

// Tab enters the text where the reader is, so that it never scrolls away.
function keepTabStopInView() {
  const { top, bottom } = textPane.getBoundingClientRect();
  const isInView = (node) => {
    const box = node?.getBoundingClientRect();
    return box?.top >= top && box.bottom <= bottom;
  };
  const inView = paragraphsInView().flatMap(({ node }) => [...node.querySelectorAll("mark")]);
  const stop = [tabStop(textPane), textPane.querySelector("[aria-current]"), ...inView].find(
    isInView,
  );
  setTabStop(textPane, stop);
  textPane.tabIndex = stop ? -1 : 0;
}

export function setUpText() {
  operate(textPane, "ArrowLeft", "ArrowRight");
  // A drag that starts on something focusable selects nothing.
  textPane.addEventListener("pointerdown", ({ target }) => {
    const mark = target.closest("mark");
    mark?.removeAttribute("tabindex");
    const restore = () => mark?.setAttribute("tabindex", "-1");
    for (const end of ["pointerup", "pointercancel"])
      addEventListener(end, restore, { once: true });
  });
  document.addEventListener("keydown", ({ key, target }) => {
    if (key === "Tab" && !marksByNode.has(target)) keepTabStopInView();
  });
  textPane.addEventListener("mouseover", ({ target }) => {
    const node = target.closest("mark");
    const meaning = state.contract.words(marksByNode.get(node)?.use?.definition.meaning);
    if (meaning)
      node.title =
        meaning.length > TOOLTIP_LIMIT ? `${meaning.slice(0, TOOLTIP_LIMIT)}\u2026` : meaning;
  });
}
