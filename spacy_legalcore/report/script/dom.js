// Contract text reaches the page as text nodes only, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  return fill(node, children);
}

export function fill(parent, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat()) if (child) fragment.append(child);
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

export function announce(message, ...more) {
  fill(byId("message"), [message, ...more]);
  byId("notice").hidden = !message;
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
