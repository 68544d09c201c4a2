// Small pieces that several views share.

import { pathOf } from "./api.js";
import { cliOf, rowOf } from "./board.js";
import { fill, fixed, h } from "./dom.js";

/** @param {number} n @param {string} noun */
export const count = (n, noun) => `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;

/** @param {Key} key @param {number} [turn] */
export const linkTo = (key, turn) => `#/session/${pathOf(key)}${turn ? "?turn=" + turn : ""}`;

/** Returns the present address with some parameters changed. @param {Record<string, string | number>} changes "" removes one */
export function linkWith(changes) {
  const [path, query] = location.hash.split("?");
  const params = new URLSearchParams(query);
  for (const [name, value] of Object.entries(changes)) {
    if (value === "") params.delete(name);
    else params.set(name, String(value));
  }
  return (path || "#/") + (params.size ? "?" + params : "");
}

/** Returns the attribute that gives an element its CLI's terminal colour. @param {string} source */
export function hue(source) {
  const cube = cliOf(source).color - 16;
  const levels = [36, 6, 1].map((step) => [0, 95, 135, 175, 215, 255][Math.floor(cube / step) % 6]);
  return { "--cli": cube >= 0 && cube < 216 ? `rgb(${levels.join(" ")})` : "gray" };
}

/** @param {string} source @param {string} name */
export function alias(source, name) {
  const cli = cliOf(source);
  return h("span.alias", { ...hue(source), title: cli.name }, h("span.glyph", { "aria-hidden": true }, [...cli.glyph][0]), name);
}

/** Links to a session, or only names one that is gone. @param {Key} key @param {string} [name] */
export function mention(key, name) {
  const row = rowOf(key);
  if (!row) return alias(key.source, name || key.session_id.slice(0, 8));
  return h("a.mention", { href: linkTo(row), "data-id": "mention/" + row.name }, alias(row.source, row.name));
}

/** @type {Record<string, string>} */
export const STATES = { working: "Working", waiting: "Waiting for you", limit: "Hit a limit", failed: "Failed", idle: "Idle" };

/** Puts a limit or an error, which call for action, before the state. @param {Row} row */
export function stateOf(row) {
  if (row.state === "working") return "working";
  if (row.stop === "rate_limit") return "limit";
  if (row.stop === "error") return "failed";
  return row.state === "active" ? "waiting" : "idle";
}

/** @param {string} state */
export const dot = (state) => h("span.dot." + state, { role: "img", "aria-label": STATES[state] });

/** @type {Record<string, string>} */
const MARKS = { added: "A", modified: "M", deleted: "D", renamed: "R", pass: "✓", fail: "✕", unfinished: "…", completed: "✓", in_progress: "▸", pending: "○" };

/** Shows what became of a file, a check or a task. @param {string} kind */
export const mark = (kind) => h("span.mark." + kind, { title: kind.replace("_", " ") }, MARKS[kind]);

/** @param {string} title @param {...Child} advice */
export const empty = (title, ...advice) => h("div.empty", null, h("h2", null, title), advice.map((line) => h("p", null, line)));

/**
 * Makes a details element, and its body once that is unfolded.
 * @param {string} spec @param {string} id @param {Set<string>} unfolded the ids that stay open when they are drawn again
 * @param {Child} summary @param {() => Child} body
 */
export function fold(spec, id, unfolded, summary, body) {
  const inside = h("div", null, unfolded.has(id) && body());
  const details = h(spec, { open: unfolded.has(id), toggle }, h("summary", null, summary), inside);
  function toggle() {
    if (!details.hasAttribute("open")) unfolded.delete(id);
    else if (unfolded.add(id) && !inside.firstChild) fill(inside, body());
  }
  return details;
}

let toastTimer = 0;

/** @param {string} message */
export function toast(message) {
  fixed("#toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fixed("#toast").replaceChildren(), 3000);
}

/** @param {string} text @param {string} [what] */
export function copy(text, what = text) {
  navigator.clipboard.writeText(text).then(() => toast("Copied " + what), () => toast("The browser does not allow copying. Select the text instead."));
}

/** A command that is copied when clicked. @param {string} line @param {string} [key] */
export const command = (line, key) => h("button.command", { click: () => copy(line), title: "Copy", "data-key": key, "data-id": line }, line);
