// One turn of a transcript, with its tool calls folded.

import { all, h } from "./dom.js";
import { count, fold, mark } from "./parts.js";
import { diff, prose } from "./prose.js";
import { clock, day, moment } from "./time.js";

/** Longer prompts and summaries are folded. */
const LONG = 1500;

/**
 * @typedef {object} Setting
 * @property {string} agent the CLI's name
 * @property {string} folder the session's own, which paths are shown without
 * @property {(turn: number) => string} link
 * @property {(turn: number) => void} showWhole
 * @property {Set<string>} unfolded outlives the elements, which a live turn replaces
 */

/** @param {Turn} turn @param {Setting} setting */
export function turnElement(turn, setting) {
  const time = new Date(turn.time).getTime();
  const role = turn.note ? "note" : turn.role;
  const speaker = { user: "You", summary: "Summary of the turns before", note: "Added by a transfer" }[role] ?? setting.agent;
  const text = turn.text || (role === "summary" ? "The CLI stored this summary encrypted." : "");
  const folded = role !== "assistant" && text.length > LONG;
  const body = () => h("div.prose", null, prose(text));
  const node = h("article.turn." + role, { tabindex: -1, "data-stop": true, "data-id": "t" + turn.turn },
    h("a.number", { href: setting.link(turn.turn), title: "Link to this turn" + (time > 0 ? ", " + moment(time) : "") }, "t" + turn.turn),
    h("div.body", null,
      h("header", null, h("b", null, speaker), time > 0 && h("time", null, `${day(time)}, ${clock(time)}`),
        turn.mid_turn && h("span.tag", null, "typed mid-turn"), turn.images ? h("span.tag", null, count(turn.images, "image")) : ""),
      folded ? fold("details.long", `${turn.turn}`, setting.unfolded, h("span", null, text.slice(0, 400)), body) : text && body(),
      turn.tools.map((tool, i) => fold("details.tool." + tool.status, `${turn.turn}.${i}`, setting.unfolded, toolLine(tool, setting), () => toolBody(tool))),
      !text && turn.tools.length === 0 && !turn.images && h("i.faint", null, "No text, as when the agent only thinks"),
      turn.cut && h("button.whole", { click: () => setting.showWhole(turn.turn) }, "Show the text that was cut")),
    h("span", { hidden: true, "data-key": "o", click: () => toggleAll(node) }));
  return node;
}

/** @param {HTMLElement} node */
function toggleAll(node) {
  const folds = all("details", node);
  const open = folds.some((details) => !details.hasAttribute("open"));
  for (const details of folds) details.toggleAttribute("open", open);
}

/** @param {Tool} tool */
function subjectOf({ changes, subject, choices, tasks, input }) {
  if (changes) return changes.map((change) => change.path).join(", ");
  if (choices) return choices.map(({ question, answer }) => `${question} → ${answer}`).join("; ");
  if (subject || !tasks) return subject || readable(input);
  const current = tasks.find((task) => task.status === "in_progress");
  return `${tasks.filter((task) => task.status === "completed").length} of ${tasks.length} done` + (current ? ", now: " + current.text : "");
}

/** @param {Tool} tool @param {Setting} setting */
function toolLine(tool, { folder }) {
  const subject = subjectOf(tool);
  const [added, removed] = [/^\+/gm, /^-/gm].map((mark) => tool.diff?.match(mark)?.length ?? 0);
  return [
    h("b", null, tool.name),
    h("code", null, (folder.length > 1 ? subject.replaceAll(folder + "/", "") : subject).slice(0, 300)),
    added > 0 && h("span.added", null, "+" + added),
    removed > 0 && h("span.deleted", null, "−" + removed),
    tool.status !== "ok" && h("span.tag." + tool.status, null, tool.exit ? "exit " + tool.exit : tool.status === "unanswered" ? "no result" : tool.status),
  ];
}

/** @param {Tool} tool */
function toolBody(tool) {
  const input = tool.kind === "command" && tool.subject ? "$ " + tool.subject : readable(tool.input);
  const isDiff = /^@@ -\d+(,\d+)? \+\d+/m.test(tool.output);
  return [
    tool.diff && diff(tool.diff),
    tool.tasks && h("div", null, tool.tasks.map((task) => h("p", null, mark(task.status), " ", task.text))),
    !tool.diff && !tool.tasks && input && h("pre.input", null, input),
    tool.choices?.map(({ question, answer }) => h("p", null, question, " ", h("b", null, answer))),
    tool.feedback && h("p", null, "You said: ", h("q", null, tool.feedback)),
    tool.output.trim() && (isDiff ? diff(tool.output) : h("pre.output", null, tool.output)),
  ];
}

/** Shows a JSON object a field a line, with its strings unescaped. @param {string} json */
function readable(json) {
  try {
    return Object.entries(JSON.parse(json)).map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value, null, 2)}`).join("\n");
  } catch {
    return json; // its middle was cut
  }
}
