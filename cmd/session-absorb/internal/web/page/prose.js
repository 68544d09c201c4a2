// Sets the Markdown that agents write. It makes no link and no image: both stay
// as the text they were.

import { h } from "./dom.js";

const FENCE = /^\s*(`{3,}|~{3,})(?![`~])([^`]*)$/;
const HEADING = /^#{1,6} +(.*)/s;
const ITEM = /^( *)([-*+]|\d{1,9}[.)]) +(.*)/s;
const RULE = /^(-{3,}|\*{3,})$/;
const TABLE_RULE = /^\s*\|[ :|-]+$/;

/** Stars emphasize only around whole words, and so not in a glob. */
const CODE = /`[^`\n]+`/;
const STRONG = /(?<![^\s("'])\*\*[^*\s/.][^*\n]*(?<![\s/])\*\*(?![\w*/])/;
const EMPHASIS = /(?<![^\s("'])\*[^*\s/._][^*\n]*(?<![\s/._])\*(?![\w*/])/;
const SPAN = new RegExp(`(${CODE.source}|${STRONG.source}|${EMPHASIS.source})`);

const MAX_QUOTE_DEPTH = 4;
const MAX_INDENT = 12;

/** @param {string} text @returns {Child[]} */
export function inline(text) {
  return text.split(SPAN).map((part, i) => {
    if (i % 2 === 0) return part;
    if (part.startsWith("`")) return h("code", null, part.slice(1, -1));
    if (part.startsWith("**")) return h("strong", null, inline(part.slice(2, -2)));
    return h("em", null, inline(part.slice(1, -1)));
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
    const fence = FENCE.exec(line);
    if (fence) {
      const [, ...code] = take((next) => !next.trim().startsWith(fence[1]));
      blocks.push(fence[2].trim() === "diff" ? diff(code.join("\n")) : h("pre", null, code.join("\n")));
      at++;
    } else if (line.startsWith(">") && depth < MAX_QUOTE_DEPTH) {
      const quoted = take((next) => next.startsWith(">")).map((next) => next.replace(/^> ?/, ""));
      blocks.push(h("blockquote", null, prose(quoted.join("\n"), depth + 1)));
    } else if (line.includes("|") && TABLE_RULE.test(lines[at + 1] ?? "")) {
      blocks.push(table(take((next) => next.includes("|"))));
    } else if (standsAlone(line)) {
      blocks.push(lineBlock(line));
      at++;
    } else {
      blocks.push(h("p", { dir: "auto" }, inline(take(continuesParagraph).join("\n"))));
    }
  }
  return blocks;
}

/** @param {string} line */
const standsAlone = (line) => !line.trim() || [HEADING, ITEM, RULE].some((pattern) => pattern.test(line));

/** @param {string} line */
const continuesParagraph = (line) => !standsAlone(line) && !FENCE.test(line) && !/^\s*[>|]/.test(line);

/** An item keeps its sign, which may be that of a diff. @param {string} line */
function lineBlock(line) {
  const heading = HEADING.exec(line);
  if (heading) return h("h4", null, inline(heading[1]));
  const item = ITEM.exec(line);
  if (!item) return line.trim() && h("hr");
  const [, indent, sign, text] = item;
  const style = { "--indent": Math.min(indent.length, MAX_INDENT) };
  return h("div.item", style, h("span", null, sign === "*" ? "•" : sign), h("p", null, inline(text)));
}

/** @param {string[]} lines */
function table([head, , ...body]) {
  /** @param {string} line @param {string} tag */
  function row(line, tag) {
    const cells = line
      .trim()
      .replace(/^\||\|$/g, "")
      .split(/(?<!\\)\|/);
    return h(
      "tr",
      null,
      cells.map((cell) => h(tag, null, inline(cell.trim()))),
    );
  }
  return h(
    "table",
    null,
    row(head, "th"),
    body.map((line) => row(line, "td")),
  );
}

/** @type {Record<string, string>} */
const DIFF_LINES = { "+": "ins", "-": "del", "@": "span.part" };

/** Colours a diff by the first character of each line. @param {string} text */
export function diff(text) {
  /** @param {string} line */
  function draw(line) {
    const isOurHeading = /^@(?!@)/.test(line);
    return h(DIFF_LINES[line[0]] ?? "span", null, isOurHeading ? line.slice(1) || "⋯" : line || " ");
  }
  return h("pre.diff", null, text.replace(/\n$/, "").split("\n").map(draw));
}
