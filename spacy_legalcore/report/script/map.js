// The contract from left to right, with an arc for each link between two sections.

import { go } from "./address.js";
import { byId, count, element, fill } from "./dom.js";
import { item, operate, setCurrent } from "./lists.js";
import { eventId, sectionId } from "./selection.js";
import { state } from "./state.js";

let arcs = new Map();

function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

export function drawMap() {
  const { contract, review } = state;
  const percent = (offset) => (100 * offset) / contract.text.length;
  const named = ({ at }) => `${contract.words(at)} (${contract.place(at[0])})`;
  const duties = new Set(review.kept.map(({ trigger }) => contract.eventAt(trigger)));
  arcs = new Map();
  for (const event of contract.events) {
    const earlier = event.linkedTo;
    if (!earlier || contract.sectionAt(earlier.at[0]) === contract.sectionAt(event.at[0])) continue;
    if (contract.dutiesOnly && !(duties.has(event) && duties.has(earlier))) continue;
    const [from, to] = [percent(earlier.at[0]), percent(event.at[0])];
    const top = 100 - 130 * (0.12 + 0.88 * Math.sqrt((to - from) / 100));
    const d = `M${from} 100C${from} ${top} ${to} ${top} ${to} 100`;
    const title = svgElement("title", {}, `${named(earlier)} to ${named(event)}`);
    const arc = svgElement("path", { d, role: "button" }, title);
    arc.style.setProperty("--hue", event.peers.hue);
    item(arc, () => go({ at: eventId(event) }));
    arcs.set(event, arc);
  }
  const frame = { viewBox: "0 0 100 100", preserveAspectRatio: "none" };
  fill("map", svgElement("svg", frame, [...arcs.values()]));
  byId("map-count").textContent = count(arcs.size, "link");
  byId("map-panel").hidden = !arcs.size;
  const ticks = contract.sections
    .filter((section) => !section.depth)
    .map((section) => {
      const tick = element("span", element("bdi", section.label));
      tick.title = contract.sectionName(section);
      tick.style.left = `${percent(section.at[0])}%`;
      tick.style.width = `${percent(section.at[1] - section.at[0])}%`;
      tick.addEventListener("click", () => go({ at: sectionId(section) }));
      return tick;
    });
  fill("axis", ticks);
}

export function markMap() {
  const selected = state.selection?.event;
  for (const [event, arc] of arcs) arc.classList.toggle("peer", event.peers === selected?.peers);
  byId("map").classList.toggle("picked", Boolean(byId("map").querySelector(".peer")));
  setCurrent(byId("map"), arcs.get(selected));
}

export function setUpMap() {
  operate(byId("map"), "ArrowLeft", "ArrowRight");
  byId("map-panel").open = matchMedia("(min-width: 700px) and (min-height: 600px)").matches;
}
