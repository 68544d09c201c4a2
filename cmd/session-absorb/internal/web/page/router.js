// Shows the view that the address names, and returns to each address where it was left.

import { readAddress } from "./address.js";
import { fill, fixed } from "./dom.js";
import { inboxView } from "./inbox.js";
import { placeNow, returnTo } from "./place.js";
import { searchView } from "./search.js";
import { sessionView } from "./session.js";
import { sessionsView } from "./sessions.js";
import { timelineView } from "./timeline.js";

/** This many views keep what the reader has unfolded in them. */
const KEPT_VIEWS = 8;
/** Marks an entry of the history that has been shown, and so is reached by Back or Forward. */
const SHOWN = "shown";

const LISTS = new Map([
  ["timeline", timelineView],
  ["inbox", inboxView],
  ["search", searchView],
]);

/** By path, the last shown last. @type {Map<string, View>} */
const views = new Map();
/** By address. @type {Map<string, Place>} */
const places = new Map();
/** @type {{hash: string, params: URLSearchParams, view: View} | undefined} */
let shown;
let lastList = "#/";

/** @param {string} path */
function viewAt(path) {
  const [, name, source, id] = path.split("/");
  const create = name === "session" ? () => sessionView(`${source}/${id}`, () => lastList) : LISTS.get(name);
  const view = views.get(path) ?? (create ?? sessionsView)();
  views.delete(path);
  views.set(path, view);
  for (const old of [...views.keys()].slice(0, -KEPT_VIEWS)) views.delete(old);
  return view;
}

/** Goes to the present address. */
export function navigate() {
  const { hash, path, params } = readAddress();
  const isReturn = history.state === SHOWN;
  history.replaceState(SHOWN, "");
  if (shown) places.set(shown.hash, placeNow());
  const view = viewAt(path);
  const isNewView = view !== shown?.view;
  shown = { hash, params, view };
  if (!path.startsWith("#/session/")) lastList = hash;
  if (isNewView) {
    fill(fixed("main"), view.node);
    view.enter?.();
  }
  view.draw(params);
  const place = places.get(hash);
  if (view.arrive) view.arrive(params, isReturn ? place : undefined);
  else if (place && (isNewView || isReturn)) returnTo(place);
  else if (isNewView) scrollTo(0, 0);
  view.refresh?.();
}

/**
 * A link to the present address changes nothing in the browser, but should lead there again.
 * @param {MouseEvent} event
 */
export function followSameLink({ target, defaultPrevented, ctrlKey, metaKey, shiftKey }) {
  const link = target instanceof Element && target.closest("a");
  const opensElsewhere = ctrlKey || metaKey || shiftKey;
  if (link && link.href === location.href && !defaultPrevented && !opensElsewhere) shown?.view.arrive?.(shown.params);
}

export function redrawView() {
  if (shown) shown.view.draw(shown.params);
  else navigate();
}

export function refreshView() {
  shown?.view.refresh?.();
}
