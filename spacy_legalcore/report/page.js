"use strict";
// Contract text reaches the page as text nodes only, never as markup.

const MODALITIES = ["obligation", "prohibition", "permission", "exemption", "condition", "declaration"];
const REGISTER_STEP = 100;
const CLUSTER_REACH = 15;
const PARAGRAPH_LIMIT = 4000;
const CONJUNCTION = /,? (?:and|or|nor) |, /i;
const SHARED_PARTY = /^(?:(?:each|either|neither|both|any|no|all|a) (?:of the )?part(?:y|ies)|parties)(?: hereto)?$/i;
const SHARED_LABEL = "Each or either party";

const byId = (id) => document.getElementById(id);
const contracts = JSON.parse(byId("data").textContent);
const actions = new WeakMap();
let contract, selected, matches, firstRow, shownRows;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child != null));
  return node;
}

function svgElement(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

function fill(parent, nodes) {
  const fragment = document.createDocumentFragment();
  for (const node of nodes) fragment.append(node);
  parent.replaceChildren(fragment);
}

function count(number, one, many = `${one}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
}

const oneLine = (text) => text.replace(/\s+/g, " ").trim();
const partyName = (event) => oneLine(event.party ?? "").replace(/^the /i, "");
const partyKey = (name) => `party:${name.toLowerCase().replace(/^(?:the|both|either|neither) /, "")}`;
const sectionName = (section) => oneLine(`${section.label} ${section.title ?? ""}`);

// ---- The contract's data

// Python counts a character beyond U+FFFF once and JavaScript twice.
function offsetConverter(text) {
  if (!/[\ud800-\udbff]/.test(text)) return (offset) => offset;
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return (offset) => units[offset];
}

function load(stored) {
  const convert = offsetConverter(stored.text);
  const converted = (item, keys) => ({
    ...item,
    ...Object.fromEntries(keys.map((key) => [key, item[key] == null ? null : convert(item[key])])),
  });
  const sections = stored.sections.map((section) =>
    converted(section, ["start", "end", "title_start", "title_end"]),
  );
  const events = stored.events.map((event) =>
    converted(event, ["start", "end", "clause_offset", "clause_end", "antecedent_offset"]),
  );
  sections.forEach((section, i) => {
    section.parent = enclosing(sections[i - 1], section.start);
    section.depth = section.parent ? section.parent.depth + 1 : 0;
    section.duties = 0;
  });
  const clusters = new Map();
  const byStart = new Map();
  let last = -1;
  events.forEach((event, index) => {
    while (sections[last + 1]?.start <= event.start) last++;
    event.index = index;
    event.section = enclosing(sections[last], event.start);
    for (let s = event.section; s && event.modality; s = s.parent) s.duties++;
    event.peers = clusters.get(event.cluster) ?? [];
    event.position = event.peers.push(event) - 1;
    if (event.cluster !== null) clusters.set(event.cluster, event.peers);
    event.antecedent = byStart.get(event.antecedent_offset);
    byStart.set(event.start, event);
  });
  const clusterCount = [...clusters.values()].filter((peers) => peers.length > 1).length;
  return { title: stored.title, text: stored.text, sections, events, clusterCount };
}

function enclosing(section, offset) {
  while (section && section.end <= offset) section = section.parent;
  return section;
}

// ---- Lists that take one Tab stop, with arrow keys inside

function item(node, action) {
  node.setAttribute("tabindex", "-1");
  node.dataset.item = "";
  actions.set(node, action);
  return node;
}

function setTabStop(list, node = list.querySelector("[data-item]")) {
  list.querySelector('[data-item][tabindex="0"]')?.setAttribute("tabindex", "-1");
  node?.setAttribute("tabindex", "0");
}

function operate(list, previous, next) {
  list.addEventListener("click", ({ target }) => actions.get(target.closest("[data-item]"))?.());
  list.addEventListener("focusin", ({ target }) => actions.has(target) && setTabStop(list, target));
  list.addEventListener("keydown", (press) => {
    if (!actions.has(press.target) || press.ctrlKey || press.metaKey || press.altKey) return;
    if (press.key === "Enter" || press.key === " ") {
      actions.get(press.target)();
    } else if ([previous, next, "Home", "End"].includes(press.key)) {
      const items = [...list.querySelectorAll("[data-item]")];
      const at = items.indexOf(press.target);
      items[{ [previous]: at - 1, [next]: at + 1, Home: 0, End: items.length - 1 }[press.key]]?.focus();
    } else {
      return;
    }
    press.preventDefault();
  });
}

function setCurrent(list, node) {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!node) return;
  node.setAttribute("aria-current", "true");
  setTabStop(list, node);
}

// Unlike scrollIntoView, this never moves the notebook around the page.
function reveal(pane, node, share) {
  const frame = pane.getBoundingClientRect();
  const box = node.getBoundingClientRect();
  if (share === 0 || box.top < frame.top + 30 || box.bottom > frame.bottom - 10) {
    pane.scrollTop += box.top - frame.top - Math.max(8, frame.height * share);
  }
}

// ---- The text

function colour(node, event) {
  // The golden angle keeps the hues of neighbouring clusters far apart.
  node.style.setProperty("--hue", (95 + event.cluster * 137.508) % 360);
}

function mention(event) {
  const node = element("mark", null, contract.text.slice(event.start, event.end));
  if (event.peers.length > 1) {
    node.classList.add("linked");
    colour(node, event);
  }
  return node;
}

function paragraphStarts({ text, sections }) {
  const starts = new Set([0, text.length]);
  for (const section of sections) starts.add(section.start).add(section.end);
  for (const gap of text.matchAll(/\n\s+/g)) {
    if (gap[0].includes("\n", 1)) starts.add(gap.index + gap[0].length);
  }
  const sorted = [...starts].sort((a, b) => a - b);
  // A browser lays out a whole paragraph again when anything in it changes.
  return sorted.flatMap((start, i) => {
    const cuts = [start];
    for (let at = start + PARAGRAPH_LIMIT; at < sorted[i + 1]; at += PARAGRAPH_LIMIT) {
      const ahead = text.slice(at, Math.min(at + PARAGRAPH_LIMIT, sorted[i + 1]));
      const stop = ahead.search(/(?<=[.;]\s)/);
      const cut = stop > 0 ? stop : ahead.search(/(?<=\s)/);
      if (cut > 0) cuts.push(at + cut);
    }
    return cuts;
  });
}

function drawText() {
  const { text, sections, events } = contract;
  const starts = paragraphStarts(contract);
  const paragraphs = [];
  let at = 0;
  let nextEvent = 0;
  let lastSection = -1;
  for (const end of starts.slice(1)) {
    if (end <= at) continue;
    const paragraph = element("p");
    while (sections[lastSection + 1]?.start < end) sections[++lastSection].paragraph = paragraph;
    const section = enclosing(sections[lastSection], at);
    paragraph.style.setProperty("--depth", Math.min(section?.depth ?? 0, 4));
    const first = at;
    const [boldFrom, boldTo] = [section?.title_start ?? 0, section?.title_end ?? 0];
    const write = (to) => {
      for (const cut of [boldFrom, boldTo, to]) {
        if (cut <= at || cut > to) continue;
        // A line break before a small letter is a hard wrap.
        const words = text.slice(at, cut).replace(/\r?\n(?=[ \t]*(?:[a-z]|$))/g, " ");
        paragraph.append(at >= boldFrom && cut <= boldTo ? element("b", null, words) : words);
        at = cut;
      }
    };
    while (events[nextEvent]?.start < end) {
      const event = events[nextEvent++];
      write(event.start);
      event.mark = item(mention(event), () => select(event));
      event.mark.setAttribute("role", "button");
      if (event.modality) event.mark.classList.add("duty", event.modality);
      paragraph.append(at >= boldFrom && at < boldTo ? element("b", null, event.mark) : event.mark);
      at = event.end;
    }
    write(end);
    if (text.slice(first, at).trim()) paragraphs.push(paragraph);
  }
  fill(byId("contract"), paragraphs);
  byId("contract").scrollTop = 0;
  setTabStop(byId("contract"));
  byId("contract").tabIndex = events.length ? -1 : 0;
}

function excerpt(event, before, after) {
  const { text } = contract;
  const from = Math.max(event.clause_offset, event.start - before);
  const to = Math.min(event.clause_end, event.end + after);
  let [left, right] = [text.slice(from, event.start), text.slice(event.end, to)];
  if (from > event.clause_offset) left = before ? `\u2026${left.replace(/^\S*/, "")}` : "";
  if (to < event.clause_end) right = `${right.replace(/\s\S*$/, "")}\u2026`;
  return [left, mention(event), right];
}

// ---- The outline and the map

function goToSection(section) {
  setCurrent(byId("outline"), section.button);
  if (section.paragraph?.isConnected) reveal(byId("contract"), section.paragraph, 0);
}

// What a numbered section without a title starts with, after its number.
function opening({ label, title, start, end }) {
  if (title || !/^\d|\)$/.test(label)) return null;
  const words = oneLine(contract.text.slice(start, Math.min(end, start + 120)));
  return element("span", "note", words.replace(/^(?:section |article |clause )?\S+/i, ""));
}

function drawOutline() {
  const buttons = contract.sections.map((section) => {
    const name = element("span", "name", sectionName(section), opening(section));
    const duties = section.duties ? element("span", "note", section.duties) : null;
    section.button = element("button", section.depth ? null : "top", name, duties);
    section.button.title = `${sectionName(section)}: ${count(section.duties, "duty", "duties")}`;
    section.button.style.setProperty("--depth", Math.min(section.depth, 4));
    return item(section.button, () => goToSection(section));
  });
  fill(byId("outline"), buttons);
  setTabStop(byId("outline"));
}

function place(event) {
  const parts = [event.section && sectionName(event.section), event.page && `page ${event.page}`];
  return parts.filter(Boolean).join(", ") || "No section";
}

function drawMap() {
  const { text, events, sections } = contract;
  const percent = (offset) => (100 * offset) / text.length;
  const words = (event) => `${oneLine(text.slice(event.start, event.end))} (${place(event)})`;
  const linked = events.filter((event) => event.antecedent && event.antecedent.section !== event.section);
  const svg = svgElement("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" });
  for (const event of linked) {
    const [from, to] = [percent(event.antecedent.start), percent(event.start)];
    const top = 100 - 130 * (0.12 + 0.88 * Math.sqrt((to - from) / 100));
    const d = `M${from} 100C${from} ${top} ${to} ${top} ${to} 100`;
    const title = svgElement("title", {});
    title.textContent = `${words(event.antecedent)} to ${words(event)}`;
    event.arc = item(svgElement("path", { d, role: "button" }), () => select(event));
    event.arc.append(title);
    colour(event.arc, event);
    svg.append(event.arc);
  }
  byId("map").replaceChildren(svg);
  setTabStop(byId("map"));
  byId("map-count").textContent = count(linked.length, "link");
  byId("map-panel").open = linked.length > 0;
  const ticks = sections.filter((section) => !section.depth).map((section) => {
    const tick = element("span", null, element("bdi", null, section.label));
    tick.title = sectionName(section);
    tick.style.left = `${percent(section.start)}%`;
    tick.style.width = `${percent(section.end - section.start)}%`;
    tick.onclick = () => goToSection(section);
    return tick;
  });
  fill(byId("axis"), ticks);
}

// ---- The register

const badge = ({ modality }) => modality && element("span", `modality ${modality}`, modality);

function drawFilters() {
  const parties = new Map();
  for (const event of contract.events) {
    const name = partyName(event);
    const shared = SHARED_PARTY.test(name);
    const key = shared ? "shared" : partyKey(name);
    // A duty of "Buyer and Seller" is among Buyer's, and among Seller's.
    event.partyKeys = name ? [key, ...name.split(CONJUNCTION).map(partyKey)] : ["none"];
    if (name && !parties.has(key)) parties.set(key, { name: shared ? SHARED_LABEL : name, events: 0 });
    if (name) parties.get(key).events++;
  }
  const ranked = [...parties].sort(([, a], [, b]) => b.events - a.events);
  fill(byId("party"), [
    new Option("All parties", "all"),
    ...ranked.map(([key, { name }]) => new Option(name, key)),
    new Option("No party found", "none"),
  ]);
  const found = new Set(contract.events.map((event) => event.modality));
  const modalities = MODALITIES.filter((modality) => found.has(modality));
  fill(byId("modality"), [
    ...(modalities.length ? [new Option("All duties", "duties")] : []),
    ...modalities.map((modality) => new Option(modality, modality)),
    new Option("All events", "all"),
  ]);
}

function filterRegister() {
  const [party, modality] = [byId("party").value, byId("modality").value];
  const timed = byId("timed").checked;
  const query = oneLine(byId("search").value).toLowerCase();
  const searchable = (event) =>
    (event.searchable ??= oneLine(contract.text.slice(event.clause_offset, event.clause_end)).toLowerCase());
  matches = contract.events.filter(
    (event) =>
      (party === "all" || event.partyKeys.includes(party)) &&
      (modality === "all" || (modality === "duties" ? event.modality : event.modality === modality)) &&
      (!timed || event.deadline) &&
      (!query || searchable(event).includes(query)),
  );
  byId("register-count").textContent = `${matches.length.toLocaleString("en")} of ${count(contract.events.length, "event")}`;
  drawRegister(0, REGISTER_STEP);
}

// Thousands of rows would make every click slow, so the register holds a stretch of them.
function drawRegister(first, number) {
  firstRow = Math.max(0, first);
  byId("register").replaceChildren();
  byId("earlier").hidden = !firstRow;
  byId("earlier").textContent = `Show earlier (${firstRow.toLocaleString("en")} above)`;
  byId("register-scroll").scrollTop = 0;
  shownRows = new Map();
  extendRegister(number);
  setTabStop(byId("register"));
  setCurrent(byId("register"), shownRows.get(selected));
}

function extendRegister(number) {
  const next = firstRow + shownRows.size;
  for (const event of matches.slice(next, next + number)) {
    const page = event.page && element("div", "note", `page ${event.page}`);
    const deadline = event.deadline && element("div", "deadline", event.deadline);
    // With no party, the words before say what is meant: "The fee shall be paid".
    const words = excerpt(event, event.party ? 0 : 45, event.party ? 85 : 50);
    const cells = [
      [event.section?.label, page],
      [partyName(event)],
      [badge(event)],
      [...words, deadline],
    ];
    const row = element("tr", null, ...cells.map((cell) => element("td", null, ...cell)));
    shownRows.set(event, item(row, () => select(event)));
    byId("register").append(row);
  }
  const left = matches.length - firstRow - shownRows.size;
  byId("more").hidden = !left;
  byId("more").textContent = `Show more (${left.toLocaleString("en")} left)`;
}

// ---- The selected event

function clause(event) {
  const scores = [
    event.score !== null && `event ${event.score.toFixed(2)}`,
    event.link_score !== null && event.antecedent && `link ${event.link_score.toFixed(2)}`,
  ];
  const note = element("span", "note", scores.filter(Boolean).join(" \u00b7 "));
  if (event.antecedent) note.title = `Linked to the mention in ${place(event.antecedent)}`;
  const heading = element("span", "place", element("span", null, place(event)), note);
  const reach = event.peers.length > 1 ? 170 : Infinity;
  const words = element("span", "words", ...excerpt(event, reach, reach));
  if (event.clause_cut) words.append(element("span", "note", " (part of a longer sentence)"));
  return item(element("button", "clause", heading, words), () => select(event));
}

function drawDetail() {
  const detail = byId("detail");
  detail.classList.toggle("picked", Boolean(selected));
  if (!selected) {
    const hint =
      "Choose an event to see its clause. Mentions that share a highlight were predicted to be the same event. " +
      "A solid underline marks a duty. Predictions can be wrong or missing: check them against the text.";
    detail.replaceChildren(element("p", "note", hint));
    return;
  }
  const { peers, position } = selected;
  const hadFocus = detail.contains(document.activeElement);
  const note = peers.length > 1 ? `mention ${position + 1} of ${peers.length}` : "mentioned once";
  const fact = (name, value) =>
    value && element("span", "fact", name && element("span", "note", `${name} `), value);
  const facts = [fact(null, badge(selected)), fact("Party", selected.party), fact("Deadline", selected.deadline)];
  const [from, to] = [Math.max(0, position - CLUSTER_REACH), position + CLUSTER_REACH + 1];
  const clauses = peers.slice(from, to).map(clause);
  const more = (event, number, word) =>
    item(element("button", "more", count(number, `${word} mention`)), () => select(event));
  fill(detail, [
    element("h2", null, mention(selected), " ", element("span", "note", note)),
    ...(facts.some(Boolean) ? [element("p", null, ...facts)] : []),
    ...(from ? [more(peers[from - 1], from, "earlier")] : []),
    ...clauses,
    ...(peers[to] ? [more(peers[to], peers.length - to, "later")] : []),
  ]);
  const current = clauses[position - from];
  setCurrent(detail, current);
  detail.scrollTop = 0;
  reveal(detail, current, 0.3);
  if (hadFocus) current.focus({ preventScroll: true });
}

function select(event) {
  if (event?.peers !== selected?.peers) {
    for (const [peers, on] of [[selected?.peers, false], [event?.peers, true]]) {
      for (const peer of peers?.length > 1 ? peers : []) {
        peer.mark.classList.toggle("peer", on);
        peer.arc?.classList.toggle("peer", on);
      }
    }
  }
  selected = event;
  byId("map").classList.toggle("picked", Boolean(event?.peers.some((peer) => peer.arc)));
  drawDetail();
  const row = matches.indexOf(event);
  if (row >= 0 && !shownRows.has(event)) drawRegister(row - REGISTER_STEP / 2, REGISTER_STEP);
  for (const [list, pane, node] of [
    ["contract", "contract", event?.mark],
    ["outline", "outline", event?.section?.button],
    ["register", "register-scroll", shownRows.get(event)],
  ]) {
    setCurrent(byId(list), node);
    if (node) reveal(byId(pane), node, 0.35);
  }
}

// ---- Start

function show(stored) {
  contract = load(stored);
  selected = undefined;
  const { events, clusterCount } = contract;
  const duties = events.filter((event) => event.modality).length;
  byId("title").textContent = contract.title;
  byId("counts").textContent = [
    count(events.length, "event"),
    count(duties, "duty", "duties"),
    count(clusterCount, "cluster"),
  ].join(" \u00b7 ");
  drawText();
  drawOutline();
  drawMap();
  drawFilters();
  filterRegister();
  select(undefined);
}

// Go on from the selected event while it is in view, and otherwise from where the reader is.
function neighbour(step) {
  const { events } = contract;
  const frame = byId("contract").getBoundingClientRect();
  const box = (event) => event.mark.getBoundingClientRect();
  if (selected && box(selected).bottom > frame.top && box(selected).top < frame.bottom) {
    return events[selected.index + step];
  }
  return events.find((event) => box(event).top >= frame.top) ?? events.at(-1);
}

function shortcut(press) {
  if (press.ctrlKey || press.metaKey || press.altKey) return;
  if (press.target.matches("select, input[type=search]")) return;
  const peer = (step) => selected?.peers.at((selected.position + step) % selected.peers.length);
  const moves = {
    j: () => neighbour(1),
    k: () => neighbour(-1),
    n: () => peer(1),
    p: () => peer(-1),
  };
  if (press.key === "/") {
    byId("search").focus();
  } else if (press.key === "Escape") {
    select(undefined);
  } else if (Object.hasOwn(moves, press.key)) {
    const event = moves[press.key]();
    if (!event) return;
    select(event);
    event.mark.focus({ preventScroll: true });
  } else {
    return;
  }
  press.preventDefault();
}

for (const id of ["outline", "register", "detail"]) operate(byId(id), "ArrowUp", "ArrowDown");
for (const id of ["contract", "map"]) operate(byId(id), "ArrowLeft", "ArrowRight");
document.addEventListener("keydown", shortcut);
byId("filters").addEventListener("input", filterRegister);
byId("earlier").addEventListener("click", () => {
  const previous = matches[firstRow - 1];
  drawRegister(firstRow - REGISTER_STEP, 2 * REGISTER_STEP);
  shownRows.get(previous).focus();
});
byId("more").addEventListener("click", () => {
  const next = matches[firstRow + shownRows.size];
  extendRegister(REGISTER_STEP);
  shownRows.get(next).focus();
});
byId("register-scroll").addEventListener("scroll", ({ target }) => {
  if (target.scrollHeight - target.scrollTop < 2 * target.clientHeight) extendRegister(REGISTER_STEP);
});
window.addEventListener("beforeprint", () => drawRegister(0, Infinity));
if (contracts.length > 1) {
  fill(byId("picker"), contracts.map((stored, i) => new Option(stored.title, i)));
  byId("picker").hidden = false;
  byId("title").hidden = true;
  byId("picker").addEventListener("change", ({ target }) => show(contracts[target.value]));
}
show(contracts[0]);
