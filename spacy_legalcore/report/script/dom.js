// Contract text reaches the page as text nodes only, never as markup.

export const byId = (id) => document.getElementById(id);

// `kind` is a tag and its classes, such as "span.status.edited".
export function element(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  return fill(node, children);
}

// `parent` is a node or its id. Lists of children are flattened, and what is falsy is left out.
export function fill(parent, ...children) {
  const node = typeof parent === "string" ? byId(parent) : parent;
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Number.POSITIVE_INFINITY)) if (child) fragment.append(child);
  node.replaceChildren(fragment);
  return node;
}

export const onClick = (id, action) => byId(id).addEventListener("click", action);
export const onChange = (id, action, type = "change") =>
  byId(id).addEventListener(type, ({ target }) => action(target));

export const note = (...children) => element("span.note", ...children);

export function button(label, action, className = "plain") {
  const node = element(`button.${className}`, label);
  node.addEventListener("click", action);
  return node;
}

export const link = (label, action) => button(label, action, "link");
export const details = (summary, ...children) =>
  element("details", element("summary", summary), children);

export const figure = (number) => number.toLocaleString("en");

export function count(number, one, many = `${one}s`) {
  return `${figure(number)} ${number === 1 ? one : many}`;
}

export const countDuties = (number) => count(number, "duty", "duties");

export function menu(id, options, value) {
  const choices = options.map(([own, label]) => new Option(label, own));
  return Object.assign(element("select", choices), { id, value });
}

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
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(element("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
