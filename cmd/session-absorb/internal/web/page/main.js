// Starts the page, and keeps the bar up to date.

import { readAddress } from "./address.js";
import { board, watch } from "./board.js";
import { all, fill, fixed } from "./dom.js";
import { listenForKeys } from "./keys.js";
import { followSameLink, navigate, redrawView, refreshView } from "./router.js";
import { statusEvents } from "./status.js";
import { MINUTE, moment, updateAges } from "./time.js";

const query = /** @type {HTMLInputElement} */ (fixed("#query"));

function drawBar() {
  const { path, params } = readAddress();
  const name = path.split("/")[1] || "sessions";
  for (const tab of all("[data-view]")) tab.ariaCurrent = tab.dataset.view === name ? "page" : null;
  if (document.activeElement !== query) query.value = name === "search" ? (params.get("q") ?? "") : "";
  const waiting = board.handoffs.filter((handoff) => handoff.status === "pending").length;
  fill(fixed("#waiting"), waiting).hidden = waiting === 0;
}

function drawTrouble() {
  const since = board.asOf > 0 && ` The page shows the sessions as of ${moment(board.asOf)}.`;
  fill(fixed("#trouble"), board.trouble, since).hidden = !board.trouble;
  document.body.classList.toggle("old", Boolean(board.trouble));
}

/** A click is lost if its row is replaced while the button is down. */
let released = Promise.resolve();
addEventListener("pointerdown", () => {
  released = new Promise((resolve) => {
    addEventListener("pointerup", () => setTimeout(resolve), { once: true });
    setTimeout(resolve, 1000);
  });
});

async function redraw() {
  await released;
  drawTrouble();
  if (!board.version) return;
  redrawView();
  drawBar();
  updateAges();
}

query.addEventListener("input", () => {
  const hash = query.value.trim() ? "#/search?" + new URLSearchParams({ q: query.value }) : "#/";
  if (location.hash.startsWith("#/search")) location.replace(hash);
  else location.hash = hash;
});

fixed("#theme").addEventListener("click", () => {
  const root = document.documentElement;
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = isDark ? "light" : "dark";
  root.dataset.theme = localStorage.theme;
});
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;

const keys = /** @type {HTMLDialogElement} */ (fixed("#keys"));
fixed("#help").addEventListener("click", () => keys.showModal());
keys.addEventListener("click", () => keys.close());

history.scrollRestoration = "manual";
addEventListener("hashchange", () => {
  if (board.version) navigate();
  drawBar();
});
addEventListener("click", followSameLink);
listenForKeys();
statusEvents.addEventListener("change", redraw);
setInterval(() => document.hidden || redraw(), MINUTE / 2);
watch(redraw, refreshView);
