// Building and updating elements. Text from the data only ever becomes text nodes.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties).append(...children);
  return element;
}

/**
 * A button that takes a double click as one: by the second, another may lie in its place.
 * @param {string} text
 * @param {() => void} action
 * @param {Record<string, unknown>} properties
 */
export function button(text, action, properties = {}) {
  const onclick = (/** @type {MouseEvent} */ event) => event.detail < 2 && action();
  return make("button", { ...properties, onclick }, text);
}

/** @type {WeakMap<Element, string>} */
const sources = new WeakMap();

/**
 * Makes a list show some items. An item that has not changed keeps its element, with whatever is
 * unfolded or typed in it. The keyboard's focus stays on its control, or else in the list.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} build
 */
export function update(list, items, build) {
  const focused = list.contains(document.activeElement) ? document.activeElement : null;
  const place = [...list.children].findIndex((child) => child.contains(focused));
  const old = new Map([...list.children].map((child) => [sources.get(child), child]));
  const wanted = items.map((item) => {
    const source = JSON.stringify(item);
    const element = old.get(source) ?? build(item);
    old.delete(source);
    sources.set(element, source);
    return element;
  });
  const kept = new Set(wanted);
  for (const child of [...list.children]) if (!kept.has(child)) child.remove();
  let next = list.firstElementChild;
  for (const element of wanted) {
    if (element === next) next = element.nextElementSibling;
    else list.insertBefore(element, next);
  }
  if (focused && focused !== document.activeElement) {
    const near = wanted.at(Math.min(place, wanted.length - 1))?.querySelector("button, input");
    const target = document.getElementById(focused.id) ?? near ?? list;
    /** @type {HTMLElement} */ (target).focus({ preventScroll: true });
  }
}

let release = Promise.resolve();

addEventListener("pointerdown", (event) => {
  if (event.button !== 0 || !(event.target instanceof Element && event.target.closest("button, summary"))) return;
  release = new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel", "blur"]) {
      addEventListener(end, () => setTimeout(resolve), { once: true });
    }
  });
});

/** Waits while a button is held down. Moving or replacing it then would lose the click. */
export const released = () => release;
