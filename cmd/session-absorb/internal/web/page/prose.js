// Sets the Markdown that agents write. It makes no link and no image: both stay
// as the text they were.

import { h } from "./dom.js";

const FENCE = /^\s*(`{3,}|~{3,})(?![`~])([^`]*)$/;
const HEADING = /^#{1,6} +(.*)/s;
const ITEM = /^( *)([-*+]|\d{1,9}[.)]) +(.*)/s;
const RULE = /^(-{3,}|\*{3,})$/;
const TABLE_RULE = /^\s*\|[ :|-]+$/;
const SPAN = /(`[^`\n]+`|\*\*[^*\n]+\*\*|(?<![\w*])\*[^*\s][^*\n]*(?<=\S)\*(?![\w*]))/;
const MAX_DEPTH = 4;

/** @param {string} text @returns {Child[]} */
export function inline(text) {
  return text.split(SPAN).map((part, i) => {
    if (i % 2 === 0) return part;
    if (part.startsWith("`")) return h("code", null, part.slice(1, -1));
    return part.startsWith("**") ? h("strong", null, inline(part.slice(2, -2))) : h("em", null, inline(part.slice(1, -1)));
  });
}

/** @param {string} text @param {number} [depth] of block quotes @returns {Child[]} */
export function prose(text, depth = 0) {
  const lines = text.split("\n");
  const blocks = [];
  let at = 0;
  /** Takes this line and the following ones that fit. @param {(line: string) => boolean} fits */
  function take(fits) {
    const start = at++;
    while (at < lines.length && fits(lines[at])) at++;
    return lines.slice(start, at);
  }
  while (at < lines.length) {
    const line = lines[at];
    const [fence, heading, item] = [FENCE, HEADING, ITEM].map((pattern) => pattern.exec(line));
    if (fence) {
      const code = take((next) => !next.trim().startsWith(fence[1])).slice(1).join("\n");
      blocks.push(fence[2].trim() === "diff" ? diff(code) : h("pre", null, code));
      at++;
    } else if (line.startsWith(">") && depth < MAX_DEPTH) {
      blocks.push(h("blockquote", null, prose(take((next) => next.startsWith(">")).map((next) => next.replace(/^> ?/, "")).join("\n"), depth + 1)));
    } else if (line.includes("|") && TABLE_RULE.test(lines[at + 1] ?? "")) {
      blocks.push(table(take((next) => next.includes("|"))));
    } else if (heading || item || RULE.test(line) || !line.trim()) {
      at++;
      if (heading) blocks.push(h("h4", null, inline(heading[1])));
      else if (item) blocks.push(h("div.item", { "--indent": Math.min(item[1].length, 12) }, h("span", null, item[2].length > 1 ? item[2] : "•"), h("p", null, inline(item[3]))));
      else if (line.trim()) blocks.push(h("hr"));
    } else {
      blocks.push(h("p", { dir: "auto" }, inline(take(continuesParagraph).join("\n"))));
    }
  }
  return blocks;
}

/** @param {string} line */
const continuesParagraph = (line) => line.trim() !== "" && !/^\s*[>|]/.test(line) && ![FENCE, HEADING, ITEM].some((pattern) => pattern.test(line));

/** @param {string[]} lines */
function table([head, , ...body]) {
  /** @param {string} line @param {string} tag */
  const row = (line, tag) => h("tr", null, line.trim().replace(/^\||\|$/g, "").split(/(?<!\\)\|/).map((cell) => h(tag, null, inline(cell.trim()))));
  return h("table", null, row(head, "th"), body.map((line) => row(line, "td")));
}

/** @type {Record<string, string>} */
const DIFF_LINES = { "+": "ins", "-": "del", "@": "span.part" };

/** Colours a diff by the first character of each line. @param {string} text */
export function diff(text) {
  return h("pre.diff", null, text.replace(/\n$/, "").split("\n").map((line) =>
    h(DIFF_LINES[line[0]] ?? "span", null, /^@(?!@)/.test(line) ? line.slice(1) || "⋯" : line || " ")));
}
