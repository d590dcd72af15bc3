// Lists that take one Tab stop, with arrow keys inside.

const itemActions = new WeakMap();

export function item(node, action) {
  node.setAttribute("tabindex", "-1");
  node.setAttribute("data-item", "");
  itemActions.set(node, action);
  return node;
}

export const tabStop = (list) => list.querySelector('[data-item][tabindex="0"]');

export function setTabStop(list, node) {
  tabStop(list)?.setAttribute("tabindex", "-1");
  node?.setAttribute("tabindex", "0");
}

export function setCurrent(list, node) {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  node?.setAttribute("aria-current", "true");
  setTabStop(list, node ?? tabStop(list) ?? list.querySelector("[data-item]"));
}

export function operate(list, previous, next, { selectsOnMove = false } = {}) {
  list.addEventListener("click", ({ target }) => {
    // A drag that selects words ends in a click too.
    const selection = getSelection();
    if (!selection.isCollapsed && selection.containsNode(target, true)) return;
    if (target.closest("button")) return;
    itemActions.get(target.closest("[data-item]"))?.();
  });
  list.addEventListener("focusin", ({ target }) => {
    if (itemActions.has(target)) setTabStop(list, target);
  });
  list.addEventListener("keydown", (press) => {
    const { key, target } = press;
    if (!itemActions.has(target) || press.ctrlKey || press.metaKey || press.altKey) return;
    if (key === "Enter" || key === " ") {
      itemActions.get(target)();
    } else if ([previous, next, "Home", "End"].includes(key)) {
      const items = [...list.querySelectorAll("[data-item]")];
      const at = items.indexOf(target);
      const reached =
        items[{ [previous]: at - 1, [next]: at + 1, Home: 0, End: items.length - 1 }[key]];
      reached?.focus();
      if (reached && selectsOnMove) itemActions.get(reached)({ replace: true });
    } else {
      return;
    }
    press.preventDefault();
  });
}
