// Small pieces that several views share.

import { linkTo } from "./address.js";
import { cliOf, rowNamed, rowOf } from "./board.js";
import { fill, fixed, h } from "./dom.js";

/** @param {number} n @param {string} noun */
export const count = (n, noun) => `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;

/**
 * Shortens the paths in a text that lie in a folder.
 * @param {string} text
 * @param {string} folder
 */
export function within(text, folder) {
  return folder.length > 1 ? text.replaceAll(folder + "/", "").replaceAll(folder + "\\", "") : text;
}

/** The 256 terminal colours have a cube of 6 × 6 × 6 from number 16. The rest are shown as grey. */
const CUBE_START = 16;
const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];

/** Returns the attribute that gives an element its CLI's terminal colour. @param {string} source */
export function hue(source) {
  const cube = cliOf(source).color - CUBE_START;
  const levels = [36, 6, 1].map((step) => CUBE_LEVELS[Math.floor(cube / step) % 6]);
  return { "--cli": cube >= 0 && cube < 6 ** 3 ? `rgb(${levels.join(" ")})` : "gray" };
}

/** @param {string} source @param {string} name */
export function alias(source, name) {
  const cli = cliOf(source);
  const glyph = h("span.glyph", { "aria-hidden": true }, [...cli.glyph][0]);
  return h("span.alias", { ...hue(source), title: cli.name }, glyph, name);
}

/**
 * Links to a session, or only names one that is gone.
 * @param {Key} key
 * @param {string} [name]
 */
export function mention(key, name) {
  const row = rowOf(key);
  if (!row) return alias(key.source, name || key.session_id.slice(0, 8));
  return h("a.mention", { href: linkTo(row), "data-id": "mention/" + row.name }, alias(row.source, row.name));
}

/** @param {string} name */
export function mentionNamed(name) {
  const row = rowNamed(name);
  return row ? mention(row) : name;
}

/** @type {Record<string, string>} */
const MARKS = {
  added: "A",
  modified: "M",
  deleted: "D",
  renamed: "R",
  pass: "✓",
  fail: "✕",
  completed: "✓",
  in_progress: "●",
  pending: "○",
};

/** Shows what became of a file, a check or a task. @param {string} kind */
export const mark = (kind) => h("span.mark." + kind, { title: kind.replace("_", " ") }, MARKS[kind]);

/** @param {string} title @param {...Child} advice */
export function empty(title, ...advice) {
  const lines = advice.map((line) => h("p", null, line));
  return h("div.empty", null, h("h2", null, title), lines);
}

/**
 * Makes a details element, and its body once that is unfolded.
 * @param {string} spec
 * @param {string} id
 * @param {Set<string>} unfolded the ids that stay open when they are drawn again
 * @param {Child} summary
 * @param {() => Child} body
 */
export function fold(spec, id, unfolded, summary, body) {
  const inside = h("div", null, unfolded.has(id) && body());
  const details = h(
    spec,
    { open: unfolded.has(id), toggle },
    h("summary", { "data-id": "fold/" + id }, summary),
    inside,
  );
  function toggle() {
    if (!details.hasAttribute("open")) {
      unfolded.delete(id);
      return;
    }
    unfolded.add(id);
    if (!inside.firstChild) fill(inside, body());
  }
  return details;
}

let toastTimer = 0;

/** @param {string} message */
export function toast(message) {
  fixed("#toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fixed("#toast").replaceChildren(), 4000);
}

/** @param {string} text @param {string} [what] */
export function copy(text, what = text) {
  navigator.clipboard.writeText(text).then(
    () => toast("Copied " + what),
    () => toast("The browser does not allow copying. Select the text instead."),
  );
}

/**
 * A command that is copied when clicked.
 * @param {string} line
 * @param {string} [key]
 */
export function command(line, key) {
  return h("button.command", { click: () => copy(line), title: "Copy", "data-key": key, "data-id": line }, line);
}
