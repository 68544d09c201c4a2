// One tool call: its line, and what it unfolds to.

import { h } from "./dom.js";
import { mark, within } from "./parts.js";
import { diff } from "./prose.js";

const MAX_SUBJECT = 300;
const HUNK = /^@@ -\d+(,\d+)? \+\d+/m;

/** @param {Tool} tool @param {string} folder */
export function toolLine(tool, folder) {
  const outcome = outcomeOf(tool);
  return [
    h("b", null, tool.by_user ? "You ran" : tool.name),
    h("code", null, within(subjectOf(tool), folder).slice(0, MAX_SUBJECT)),
    tool.added ? h("span.added", null, "+" + tool.added) : null,
    tool.removed ? h("span.deleted", null, "−" + tool.removed) : null,
    outcome && h("span.tag." + tool.status, null, outcome),
  ];
}

/** Says nothing of a call that worked, or whose CLI records no results. @param {Tool} tool */
function outcomeOf({ status, exit }) {
  if (status === "ok" || status === "unknown") return "";
  if (exit) return "exit " + exit;
  return status === "unanswered" ? "no result" : status;
}

/** @param {Tool} tool */
function subjectOf({ changes, subject, choices, tasks, input }) {
  if (changes) return changes.map((change) => change.path).join(", ");
  if (choices) return choices.map(({ question, answer }) => `${question} → ${answer}`).join("; ");
  if (subject || !tasks) return subject || readable(input);
  const done = tasks.filter((task) => task.status === "completed").length;
  const current = tasks.find((task) => task.status === "in_progress");
  return `${done} of ${tasks.length} done` + (current ? ", now: " + current.text : "");
}

/** All that a search can find in a call. @param {Tool} tool */
export function toolText({ name, subject, input, output, diff: lines, feedback, choices }) {
  return [name, subject, readable(input), output, lines, feedback, JSON.stringify(choices)].join("\n");
}

/** @param {Tool} tool @param {string[]} words the input is shown in full if only it has one of them */
export function toolBody(tool, words) {
  const brief = briefInput(tool);
  const input = readable(tool.input);
  const hidesWord = words.some((word) => input.includes(word) && !brief?.textContent.includes(word));
  return [
    brief,
    (!brief || hidesWord) && input && h("pre.input", null, input),
    tool.choices?.map(({ question, answer }) => h("p", null, question, " ", h("b", null, answer))),
    tool.feedback && h("p", null, "You said: ", h("q", null, tool.feedback)),
    tool.output.trim() && (HUNK.test(tool.output) ? diff(tool.output) : h("pre.output", null, tool.output)),
  ];
}

/** Shows the input of the kinds of call that have a better form than their fields. @param {Tool} tool */
function briefInput(tool) {
  if (tool.diff) return diff(tool.diff);
  if (tool.tasks)
    return h(
      "div",
      null,
      tool.tasks.map((task) => h("p", null, mark(task.status), " ", task.text)),
    );
  if (tool.kind === "command" && tool.subject) return h("pre.input", null, "$ " + tool.subject);
  return null;
}

/** Shows a JSON object a field a line, with its strings unescaped. @param {string} json */
function readable(json) {
  /** @param {unknown} value */
  const shown = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));
  try {
    return Object.entries(JSON.parse(json))
      .map(([name, value]) => `${name}: ${shown(value)}`)
      .join("\n");
  } catch {
    return json; // its middle was cut
  }
}
