// Remembers where the reader is, and goes back there after the page has changed.

import { all, fixed, focusedId, focusOn, withId } from "./dom.js";

/** Where the part of the window that the bar does not cover starts. */
export const viewTop = () => fixed(".bar").getBoundingClientRect().bottom;

/** @param {Element} node */
export function startsInView(node) {
  const { top } = node.getBoundingClientRect();
  return top >= viewTop() - 1 && top < innerHeight;
}

/** The first row, turn or handoff that is not wholly above the view. */
export function firstStop() {
  const top = viewTop();
  return all("[data-stop]").find((stop) => stop.getBoundingClientRect().bottom > top);
}

/** @returns {Place} */
export function placeNow() {
  const stop = firstStop();
  const offset = stop?.getBoundingClientRect().top ?? Infinity;
  return {
    top: scrollY,
    // One that starts further down is not what is being read.
    anchor: offset < innerHeight / 2 ? stop?.dataset.id : undefined,
    offset,
    focus: focusedId(),
  };
}

/** @param {Place} place */
export function scrollBack({ top, anchor, offset }) {
  const stop = anchor && withId(anchor);
  if (stop) scrollBy(0, Math.round(stop.getBoundingClientRect().top - offset));
  else scrollTo(0, top);
}

/** Also gives the focus back, unless the reader is typing. @param {Place} place */
export function returnTo(place) {
  scrollBack(place);
  if (place.focus && !(document.activeElement instanceof HTMLInputElement)) focusOn(place.focus);
}
