// What stands above a session's digest: its name, state, relatives and commands.

import { board, cliOf, parentOf, rowOf } from "./board.js";
import { h } from "./dom.js";
import { alias, command, copy, count, fold, mention } from "./parts.js";
import { stateOf, stateTag } from "./state.js";
import { age, moment } from "./time.js";

/** @param {Overview} overview */
export function heading({ session, digest, folder, model, turns, warnings }) {
  const facts = [folder, session.branch, model, count(turns, "turn"), age(session.updated)];
  const next = session.continued_as;
  return h(
    "header",
    null,
    h(
      "p.name",
      null,
      alias(session.source, session.name),
      h("span.faint", null, cliOf(session.source).name),
      stateTag(session),
    ),
    h("h1", { dir: "auto" }, session.title || "Untitled"),
    h(
      "p.facts",
      null,
      facts.map((fact) => fact && h("span", null, fact)),
    ),
    h("p.facts", null, relatives(session)),
    next && h("p.status.continued", null, "Continued as ", mention(next, next.alias_code)),
    h("p.status." + stateOf(session), null, board.trouble && `As of ${moment(board.asOf)}: `, digest.status),
    digest.git && h("p.git", null, digest.git),
    warnings.map((warning) => h("p.status.warning", null, warning)),
  );
}

/** @param {Overview["session"]} session */
function relatives(session) {
  /** @param {string} words @param {(Related | undefined)[]} keys */
  function line(words, keys) {
    const links = keys.flatMap((key) => (key ? [" ", mention(key, key.alias_code)] : []));
    return links.length > 0 && h("span", null, words, links);
  }
  const id = session.session_id;
  const isContinuation = (/** @type {Row} */ row) => row.session_id === session.continued_as?.session_id;
  return [
    line("Fork of", [parentOf(session)]),
    line("Carries on", [session.origin ?? rowOf(session)?.handover]),
    line(
      "Forked as",
      board.sessions.filter((row) => row.parent_id === id),
    ),
    line(
      "Copied to",
      board.sessions.filter((row) => row.origin?.session_id === id && !isContinuation(row)),
    ),
  ];
}

/** @param {Overview} overview @param {Set<string>} unfolded */
export function commandList({ commands, markdown }, unfolded) {
  /** @param {Command} entry */
  const item = ({ label, line, key }) => [h("dt", null, label), h("dd", null, command(line, key))];
  const everyday = commands.filter((entry) => entry.key).map(item);
  const others = commands.filter((entry) => !entry.key).map(item);
  // With the text as its value, the button is replaced when that changes.
  const copier = { value: markdown, click: () => copy(markdown, "the digest as Markdown"), "data-id": "markdown" };
  return h(
    "section.commands",
    null,
    h("h3", null, "Commands", h("button", copier, "Copy the digest")),
    h("dl", null, everyday),
    fold("details", "commands", unfolded, "More commands", () => h("dl", null, others)),
  );
}
