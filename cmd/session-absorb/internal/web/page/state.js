// A session's state, in words and as a dot.

import { board } from "./board.js";
import { h } from "./dom.js";

/** The server's conditions, as class names. @type {Record<string, string>} */
const STATES = { working: "working", active: "waiting", "hit a limit": "limit", failed: "failed" };

/** @type {Record<string, string>} */
const LABELS = { working: "Working", waiting: "Waiting for you", limit: "Hit a limit", failed: "Failed", idle: "Idle" };

/** What is said while the server does not answer. @type {Record<string, string>} */
const OLD_LABELS = { working: "Was working", waiting: "Was waiting" };

/** @param {Pick<Row, "condition">} row */
export const stateOf = (row) => STATES[row.condition] ?? "idle";

/** @param {string} state */
export const labelOf = (state) => (board.trouble && OLD_LABELS[state]) || LABELS[state];

/** @param {string} state */
export const dot = (state) => h("span.dot." + state, { role: "img", "aria-label": labelOf(state) });

/** Says nothing of a session that is idle and was answered. @param {Pick<Row, "condition" | "stop_note">} row */
export function stateTag(row) {
  const state = stateOf(row);
  const words = [state !== "idle" && labelOf(state), row.stop_note].filter(Boolean).join(", ");
  return words && h("span.tag." + state, null, words);
}
