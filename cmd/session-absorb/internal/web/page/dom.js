// Builds elements. A string always becomes a text node, never markup.

/**
 * @param {string} spec a tag with its classes, as in "a.row"
 * @param {Record<string, unknown> | null} [attributes] a function is a listener, and false or undefined is left out
 * @param {...Child} children
 */
export function h(spec, attributes, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  return fill(assign(node, attributes ?? {}), children);
}

/** @param {string} tag @param {Record<string, unknown>} attributes @param {...Child} children */
export function svg(tag, attributes, ...children) {
  return fill(assign(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);
}

/** @template {HTMLElement | SVGElement} T @param {T} node @param {Record<string, unknown>} attributes */
function assign(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, /** @type {EventListener} */ (value));
    else if (name.startsWith("--")) node.style.setProperty(name, String(value));
    else if (value !== false && value !== undefined) node.setAttribute(name, String(value));
  }
  return node;
}

/** @param {Child} child @returns {Node[]} */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (child instanceof Node) return [child];
  return child || child === 0 ? [new Text(String(child))] : [];
}

/**
 * Replaces a node's children.
 * @template {Element} T
 * @param {T} node
 * @param {...Child} children
 */
export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of nodesOf(children)) node.append(child);
  return node;
}

/**
 * Like fill, but a child that looks the same stays, with any text selected in it.
 * @param {Element} node
 * @param {...Child} children
 */
export function refill(node, ...children) {
  const old = [...node.childNodes];
  arrange(
    node,
    nodesOf(children).map((child, i) => (child.isEqualNode(old[i] ?? null) ? old[i] : child)),
  );
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Gives a node one child for each item. The child of an unchanged item stays,
 * with whatever the reader has unfolded or typed in it.
 * @template T @param {Element} node @param {T[]} items @param {(item: T) => HTMLElement} draw
 */
export function reconcile(node, items, draw) {
  const old = new Map([...node.children].map((child) => [drawnFrom.get(child), child]));
  arrange(
    node,
    items.map((item) => {
      const source = JSON.stringify(item);
      const child = old.get(source) ?? draw(item);
      drawnFrom.set(child, source);
      return child;
    }),
  );
}

/**
 * Moves as few children as it can. A focus that is lost goes to the element with the same data-id.
 * @param {Element} node
 * @param {Node[]} children
 */
function arrange(node, children) {
  const focused = node.contains(document.activeElement) && focusedId();
  const wanted = new Set(children);
  for (const child of [...node.childNodes]) {
    if (!wanted.has(child)) child.remove();
  }
  let next = node.firstChild;
  for (const child of children) {
    if (child === next) next = child.nextSibling;
    else node.insertBefore(child, next);
  }
  if (focused && !node.contains(document.activeElement)) focusOn(focused, node);
}

/** Returns the data-id of the nearest element around the focus that can take it. */
export function focusedId() {
  return document.activeElement?.closest("[data-id]:is(a, button, summary, [tabindex])")?.getAttribute("data-id") ?? "";
}

/** @param {string} id @param {ParentNode} [within] @returns {HTMLElement | undefined} */
export const withId = (id, within) => all(`[data-id="${CSS.escape(id)}"]`, within)[0];

/** @param {string} id @param {ParentNode} [within] */
export const focusOn = (id, within) => withId(id, within)?.focus({ preventScroll: true });

/** @param {string} selector @param {ParentNode} [within] */
export const all = (selector, within = document) =>
  /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** Returns an element of index.html. @param {string} selector */
export const fixed = (selector) => all(selector)[0];
