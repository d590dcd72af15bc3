// Contract text reaches the page as text nodes only, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  return fill(node, children);
}

export function fill(parent, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(3)) if (child) fragment.append(child);
  parent.replaceChildren(fragment);
  return parent;
}

export const note = (...children) => element("span", "note", ...children);

export function button(label, action, className) {
  const node = element("button", className, label);
  node.addEventListener("click", action);
  return node;
}

export const figure = (number) => number.toLocaleString("en");

export function count(number, one, many = `${one}s`) {
  return `${figure(number)} ${number === 1 ? one : many}`;
}

export const countDuties = (number) => count(number, "duty", "duties");

export function menu(id, options, value) {
  const choices = options.map(([own, label]) => new Option(label, own));
  return Object.assign(element("select", null, choices), { id, value });
}

function tell(id, children) {
  fill(byId(id), children);
  byId("notice").hidden = !byId("message").textContent && !byId("change").textContent;
}

// A message stays until it is closed. One about a change stays until the next change.
export const announce = (...children) => tell("message", children);
export const announceChange = (...children) => tell("change", children);

// The first click of a double click may put something else under the pointer.
export function ignoreStrayClicks() {
  let clicked;
  const guard = (click) => {
    const target = click.target.closest("button, [data-item]") ?? click.target;
    const isRepeated = target === clicked || target.dataset?.repeats;
    if (click.detail < 2) clicked = target;
    else if (!isRepeated) click.stopPropagation();
  };
  document.addEventListener("click", guard, { capture: true });
}

// Unlike scrollIntoView, this never moves the notebook around the page.
// `share` is how far down the pane the node comes to stand. At 0, it is moved even if in view.
export function reveal(pane, node, share) {
  const frame = pane.getBoundingClientRect();
  const box = node.getBoundingClientRect();
  const top = frame.top + (Number.parseFloat(getComputedStyle(pane).scrollPaddingTop) || 0);
  if (share === 0 || box.top < top || box.bottom > frame.bottom - 10) {
    const room = frame.bottom - top;
    pane.scrollTop += box.top - top - Math.max(4, Math.min(room * share, room - box.height));
  }
}

export function download(name, type, content) {
  const link = element("a");
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
