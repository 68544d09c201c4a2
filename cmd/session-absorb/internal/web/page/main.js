// Chooses the view for the address, and keeps the bar up to date.

import { board, watch } from "./board.js";
import { all, fill, fixed, focusOn } from "./dom.js";
import { inboxView } from "./inbox.js";
import { listenForKeys } from "./keys.js";
import { searchView } from "./search.js";
import { sessionView } from "./session.js";
import { sessionsView } from "./sessions.js";
import { MINUTE, updateAges } from "./time.js";
import { timelineView } from "./timeline.js";

const query = /** @type {HTMLInputElement} */ (fixed("#query"));
const views = new Map([["timeline", timelineView], ["inbox", inboxView], ["search", searchView]]);

/** @type {{path: string, view: View} | undefined} */
let shown;
/** The list that was shown last, as it was left. @type {{hash: string, path: string, view: View, top: number, focus?: string} | undefined} */
let list;

function draw() {
  const [path, search] = (location.hash || "#/").split("?");
  const [, name, source, id] = path.split("/");
  const params = new URLSearchParams(search);
  const moved = shown?.path !== path;
  const returned = moved && list?.path === path ? list : undefined;
  if (moved || !shown) {
    const view = returned?.view ?? (name === "session" ? sessionView(`${source}/${id}`, () => list?.hash ?? "#/") : (views.get(name) ?? sessionsView)());
    shown = { path, view };
    fill(fixed("main"), view.node);
  }
  shown.view.draw(params);
  if (moved) {
    scrollTo(0, returned?.top ?? 0);
    if (returned?.focus && document.activeElement !== query) focusOn(returned.focus);
  }
  if (name !== "session") list = { ...shown, hash: location.hash || "#/", top: scrollY };
  if (document.activeElement !== query) query.value = name === "search" ? (params.get("q") ?? "") : "";
  drawBar(name || "sessions");
}

/** @param {string} name */
function drawBar(name) {
  for (const tab of all("[data-view]")) tab.ariaCurrent = tab.dataset.view === name ? "page" : null;
  const waiting = board.handoffs.filter((handoff) => handoff.status === "pending").length;
  fill(fixed("#waiting"), waiting).hidden = waiting === 0;
  const working = board.sessions.filter((row) => row.state === "working").length;
  document.title = (working ? `${working} working · ` : "") + "session-absorb";
}

/** A click is lost if its row is replaced while the button is down. */
let released = Promise.resolve();
addEventListener("pointerdown", () => {
  released = new Promise((resolve) => {
    addEventListener("pointerup", () => setTimeout(resolve), { once: true });
    setTimeout(resolve, 1000);
  });
});
const redraw = () => released.then(draw);

function navigated() {
  if (list && shown?.view === list.view) Object.assign(list, { top: scrollY, focus: document.activeElement?.getAttribute("data-id") });
  if (shown) draw();
}

query.addEventListener("input", () => {
  const hash = query.value.trim() ? "#/search?" + new URLSearchParams({ q: query.value }) : "#/";
  if (location.hash.startsWith("#/search")) location.replace(hash);
  else location.hash = hash;
});

fixed("#theme").addEventListener("click", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = localStorage.theme = dark ? "light" : "dark";
});
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;

const keys = /** @type {HTMLDialogElement} */ (fixed("#keys"));
fixed("#help").addEventListener("click", () => keys.showModal());
keys.addEventListener("click", () => keys.close());

history.scrollRestoration = "manual";
addEventListener("hashchange", navigated);
listenForKeys();
setInterval(() => shown && !document.hidden && redraw().then(updateAges), MINUTE / 2);
watch(redraw, (trouble) => (fill(fixed("#trouble"), trouble).hidden = !trouble));
