// Finds what a link points to within a turn: the words of a search, a file's change or a command.

import { all, h, withId } from "./dom.js";
import { toolText } from "./tool.js";

/** A link to a whole turn unfolds this many of its calls. */
const UNFOLDED = 3;
/** Marks that are at most this many pixels apart belong to one passage. */
const PASSAGE_HEIGHT = 60;
const PASSAGE_MARKS = 20;

/** @typedef {{score: number, folds: string[]}} Candidate a text or a call, with the folds around it and then its own */

/**
 * Returns the folds to open, and of those the one that holds the target, or "".
 * @param {Turn} turn
 * @param {Target} target
 */
export function foldsFor(turn, target) {
  const id = String(turn.turn);
  // Of equals the last is taken, which for a file is its last edit.
  const best = candidates(turn, id, target).reduce((a, b) => (b.score >= a.score ? b : a));
  if (best.score > 0) return { open: best.folds, best: best.folds.at(-1) ?? "" };
  return { open: [id, ...turn.tools.slice(0, UNFOLDED).map((_, i) => `${id}.${i}`)], best: "" };
}

/**
 * The ids are those of turn.js.
 * @param {Turn} turn
 * @param {string} id
 * @param {Target} target
 * @returns {Candidate[]}
 */
function candidates(turn, id, target) {
  const found = [{ score: wordScore(turn.text, "", target), folds: [id] }];
  for (const [i, tool] of turn.tools.entries()) {
    const toolId = `${id}.${i}`;
    found.push({ score: toolScore(tool, target), folds: [toolId] });
    for (const [j, inner] of (tool.subagent ?? []).entries()) {
      for (const { score, folds } of candidates(inner, `${toolId}.${j}`, target)) {
        found.push({ score, folds: [toolId, ...folds] });
      }
    }
  }
  return found;
}

/** @param {Tool} tool @param {Target} target */
function toolScore(tool, target) {
  if (target.file) return Number(tool.files?.includes(target.file) ?? false);
  if (target.call) return Number(tool.subject.replace(/\s+/g, " ").includes(target.call));
  return target.words.length > 0 ? wordScore(toolText(tool), tool.name, target) : 0;
}

/**
 * Counts the words in a text. Being where the search found them decides between equals.
 * @param {string} text
 * @param {string} toolName
 * @param {Target} target
 */
function wordScore(text, toolName, { words, tool }) {
  const found = words.filter((word) => text.includes(word)).length;
  return found > 0 && toolName === tool ? found + 0.5 : found;
}

/**
 * Marks each of some words, as they are spelled, in an element.
 * @param {HTMLElement} element
 * @param {string[]} words
 */
export function markWords(element, words) {
  if (words.length === 0) return;
  const longestFirst = words.toSorted((a, b) => b.length - a.length);
  const escaped = longestFirst.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp(`(${escaped.join("|")})`);
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  /** @type {Text[]} */
  const texts = [];
  while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
  for (const text of texts.filter(({ data }) => pattern.test(data))) {
    const marked = new DocumentFragment();
    text.data.split(pattern).forEach((part, i) => marked.append(i % 2 ? h("mark", null, part) : part));
    text.replaceWith(marked);
  }
}

/**
 * Scrolls to the target and gives it the focus.
 * @param {HTMLElement} turn
 * @param {string} fold as from foldsFor
 * @param {Target} target
 */
export function reveal(turn, fold, target) {
  const summary = withId("fold/" + fold, turn);
  const holder = summary?.parentElement ?? withId("text/" + fold, turn) ?? turn;
  const passage = densestMark(holder);
  const focus = passage ?? summary ?? turn;
  if (passage) passage.tabIndex = -1;
  focus.focus({ preventScroll: true });
  focus.scrollIntoView({ block: passage ? "center" : "start" });

  // A patch may hold several files, each under a heading that ends with its path.
  const file = target.file.replaceAll("\\", "/");
  const part = all(".part", holder).find(({ textContent }) => file.endsWith(textContent.split(": ")[1] ?? "\n"));
  const patch = part?.parentElement;
  if (part && patch) patch.scrollTop = part.getBoundingClientRect().top - patch.getBoundingClientRect().top;
}

/** Returns the mark with the most different words close after it. @param {HTMLElement} holder */
function densestMark(holder) {
  const visible = all("mark", holder).filter((mark) => mark.checkVisibility());
  const inBody = visible.filter((mark) => !mark.closest("summary")); // a summary may be clipped
  const marks = inBody.map((node) => ({ node, top: node.getBoundingClientRect().top }));
  /** @type {HTMLElement | undefined} */
  let best;
  let bestScore = 0;
  for (const [i, { node, top }] of marks.entries()) {
    const near = marks.slice(i, i + PASSAGE_MARKS).filter((other) => other.top - top <= PASSAGE_HEIGHT);
    const isInsideWord = /\p{Ll}$/u.test(node.previousSibling?.textContent ?? "");
    const score = new Set(near.map((other) => other.node.textContent)).size - (isInsideWord ? 0.5 : 0);
    if (score <= bestScore) continue;
    best = node;
    bestScore = score;
  }
  return best;
}
