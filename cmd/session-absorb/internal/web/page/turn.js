// One turn of a transcript, with its tool calls folded. The folds of turn 7 have the ids
// "7" for its text, "7.0" for its first call, and "7.0.2" for that call's subagent's third turn.

import { all, h } from "./dom.js";
import { count, fold } from "./parts.js";
import { prose } from "./prose.js";
import { clock, day, moment } from "./time.js";
import { toolBody, toolLine } from "./tool.js";

/** Longer prompts and summaries are folded, down to PREVIEW characters. */
const LONG = 1500;
const PREVIEW = 400;

/** Those who are not the session's own agent. @type {Record<string, string>} */
const SPEAKERS = {
  user: "You",
  peer: "Another agent",
  summary: "Summary of the turns before",
  note: "Added by a transfer",
};

/** @param {Turn} turn @param {TurnSetting} setting */
export function turnElement(turn, setting) {
  const time = new Date(turn.time).getTime();
  const role = turn.note ? "note" : turn.role;
  const title = "Link to this turn" + (time > 0 ? ", " + moment(time) : "");
  const isEmpty = !turn.text && turn.tools.length === 0 && !turn.images;
  const hasSubagent = turn.tools.some((tool) => tool.subagent_turns);
  const wholeLabel = hasSubagent
    ? "Show the subagent's turns, and any text that was cut"
    : "Show the text that was cut";
  const node = h(
    "article.turn." + role,
    { tabindex: -1, "data-stop": true, "data-id": "t" + turn.turn },
    h("a.number", { href: setting.link, title }, "t" + turn.turn),
    h(
      "div.body",
      null,
      h(
        "header",
        null,
        h("b", null, SPEAKERS[role] ?? setting.agent),
        time > 0 && h("time", null, `${day(time)}, ${clock(time)}`),
        turn.mid_turn && h("span.tag", null, "typed mid-turn"),
        turn.images ? h("span.tag", null, count(turn.images, "image")) : null,
      ),
      content(turn, String(turn.turn), setting),
      isEmpty && h("i.faint", null, role === "summary" ? "The CLI stored this summary encrypted." : "No text"),
      turn.cut && h("button.whole", { click: setting.showWhole }, wholeLabel),
    ),
    h("span", { hidden: true, "data-key": "o", click: () => toggleAll(node) }),
  );
  return node;
}

/** @param {Turn} turn @param {string} id @param {TurnSetting} setting @returns {Child} */
function content(turn, id, setting) {
  /** @param {Tool} tool @param {number} i */
  function call(tool, i) {
    const toolId = `${id}.${i}`;
    const body = () => [toolBody(tool, setting.words), subagent(tool, toolId, setting)];
    return fold("details.tool." + tool.status, toolId, setting.unfolded, toolLine(tool, setting.folder), body);
  }
  return [turn.text && speech(turn, id, setting.unfolded), turn.tools.map(call)];
}

/**
 * Agents write Markdown. What a person wrote is shown as it was typed.
 * @param {Turn} turn
 * @param {string} id
 * @param {Set<string>} unfolded
 */
function speech({ role, text }, id, unfolded) {
  const body = () =>
    h("div.prose", { "data-id": "text/" + id }, role === "user" ? h("p", { dir: "auto" }, text) : prose(text));
  if (role === "assistant" || text.length <= LONG) return body();
  return fold("details.long", id, unfolded, h("span", null, text.slice(0, PREVIEW)), body);
}

/** @param {Tool} tool @param {string} id @param {TurnSetting} setting */
function subagent({ subagent: turns }, id, setting) {
  if (!turns) return null;
  const shown = turns.map((turn, i) => h("div", null, content(turn, `${id}.${i}`, setting)));
  return h("section.subagent", null, h("b.faint", null, `The subagent's ${count(turns.length, "turn")}`), shown);
}

/** @param {HTMLElement} node */
function toggleAll(node) {
  const folds = all("details", node);
  const opens = folds.some((details) => !details.hasAttribute("open"));
  for (const details of folds) details.toggleAttribute("open", opens);
}
