// The keyboard. Views only mark their elements: j and k walk those with
// data-stop, and any other key presses the one that names it in data-key.

import { all } from "./dom.js";
import { firstStop, startsInView } from "./place.js";

/** @param {number} step 1 or -1 */
function walk(step) {
  const stops = all("[data-stop]").filter((stop) => stop.checkVisibility());
  const at = stops.findIndex((stop) => stop.contains(document.activeElement));
  const isLost = at < 0 || !overlapsView(stops[at]);
  const next = isLost ? firstStop() : stops[at + step];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

/** @param {Element} node */
function overlapsView(node) {
  const { top, bottom } = node.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

/** Tab goes on from what is in view, where the browser would scroll back to the focus or to the top. */
function tabIntoView() {
  const focus = document.activeElement;
  const isAtHand = focus && focus !== document.body && (startsInView(focus) || focus.closest(".bar"));
  if (scrollY === 0 || isAtHand) return false;
  const controls = all(":is(.column, .transcript) :is(a[href], button, summary, input)");
  const next = controls.find((control) => control.checkVisibility() && startsInView(control));
  next?.focus({ preventScroll: true });
  return Boolean(next);
}

/** A key belongs to the focused row, or else to the page; never to another row. @param {string} key */
function press(key) {
  const stop = document.activeElement?.closest("[data-stop]");
  const bound = all(`[data-key="${CSS.escape(key)}"]`);
  const target = bound.find((node) => stop?.contains(node)) ?? bound.find((node) => !node.closest("[data-stop]"));
  if (target instanceof HTMLInputElement) target.select();
  else target?.click();
  return Boolean(target);
}

/** @param {KeyboardEvent} event @returns {boolean} whether the key was used */
function handle({ key, target }) {
  if (key === "Tab") return tabIntoView();
  if (target instanceof HTMLInputElement) {
    const toResults = target.type === "search" && (key === "ArrowDown" || key === "Enter");
    if (toResults) walk(1);
    else if (key === "Escape") target.blur();
    return toResults || key === "Escape";
  }
  const onRow = target instanceof Element && target.matches("a[data-stop]");
  if (key === "j" || (key === "ArrowDown" && onRow)) walk(1);
  else if (key === "k" || (key === "ArrowUp" && onRow)) walk(-1);
  else return press(key);
  return true;
}

export function listenForKeys() {
  document.addEventListener("keydown", (event) => {
    const modified = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (modified || event.isComposing || document.querySelector("dialog[open]")) return;
    if (handle(event)) event.preventDefault();
  });
}
