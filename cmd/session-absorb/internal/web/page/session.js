// One session: what it is, its commands and its digest, beside its transcript.

import { ask, messageOf, pathOf } from "./api.js";
import { board, cliOf, parentOf } from "./board.js";
import { digestSections } from "./digest.js";
import { fill, h, refill } from "./dom.js";
import { alias, command, copy, count, empty, fold, mention, stateOf, STATES } from "./parts.js";
import { age } from "./time.js";
import { transcript } from "./transcript.js";

/** The keys of the first commands. */
const KEYS = ["c", "r"];

/** @param {string} path as from pathOf @param {() => string} back the address of the list @returns {View} */
export function sessionView(path, back) {
  const side = h("aside", { "aria-label": "Digest" });
  const node = h("div.session", null, empty("Reading the transcript…"));
  const unfolded = new Set();
  /** @type {ReturnType<typeof transcript> | undefined} */
  let turns;
  /** @type {string | undefined} */
  let loadedFor;
  let revision = "";
  let linked = 0;
  let loading = Promise.resolve();

  async function load() {
    /** @type {Overview} */
    const overview = await ask("sessions/" + path);
    refill(side, h("nav", null, backLink(back()), h("button.back", { click: () => turns?.show(0) }, "Latest turns ↓")),
      heading(overview), commands(overview, unfolded), digestSections(overview, unfolded));
    if (!turns) {
      turns = transcript(path, { agent: cliOf(overview.session.source).name, folder: overview.cwd });
      fill(node, side, turns.node);
      // On a narrow screen the digest comes first, and the page opens on it.
      await turns.show(linked, getComputedStyle(side).position === "sticky");
    } else if (overview.session.revision !== revision) {
      await turns.update();
    }
    revision = overview.session.revision;
  }

  /** @param {unknown} error */
  function failed(error) {
    turns = undefined;
    fill(node, empty("This session cannot be shown", messageOf(error), backLink(back())));
  }

  return {
    node,
    draw(params) {
      const turn = Math.max(0, Math.trunc(Number(params.get("turn"))) || 0);
      if (turn !== linked) turns?.show(turn);
      linked = turn;
      const facts = JSON.stringify([board.sessions.find((row) => pathOf(row) === path), board.overlaps]);
      if (facts === loadedFor) return;
      loadedFor = facts;
      loading = loading.then(() => (facts === loadedFor ? load().catch(failed) : undefined));
    },
  };
}

/** @param {string} href */
const backLink = (href) => h("a.back", { href, "data-key": "Escape", "data-id": "back" }, "← Back");

/** @param {Overview} overview */
function heading({ session, digest, folder, model, status, warnings }) {
  const state = stateOf(session);
  const parent = parentOf(session);
  /** @param {string} words @param {Row[]} rows */
  const relatives = (words, rows) => rows.length > 0 && h("span", null, words, rows.map((row) => [" ", mention(row)]));
  return h("header", null,
    h("p.name", null, alias(session.source, session.name), h("span.faint", null, cliOf(session.source).name), state !== "idle" && h("span.tag." + state, null, STATES[state])),
    h("h1", { dir: "auto" }, session.title || "Untitled"),
    h("p.facts", null, [folder, session.branch, model, count(digest.turns, "turn"), age(session.updated)].map((fact) => fact && h("span", null, fact))),
    h("p.facts", null,
      parent && relatives("Fork of", [parent]),
      session.origin && h("span", null, "Moved from ", mention(session.origin, session.origin.alias_code)),
      relatives("Forked as", board.sessions.filter((row) => row.parent_id === session.session_id)),
      relatives("Moved to", board.sessions.filter((row) => row.origin?.session_id === session.session_id))),
    h("p.status." + state, null, status),
    warnings.map((warning) => h("p.status.warning", null, warning)));
}

/** @param {Overview} overview @param {Set<string>} unfolded */
function commands({ commands, markdown }, unfolded) {
  const lines = commands.map(({ label, line }, i) => [h("dt", null, label), h("dd", null, command(line, KEYS[i]))]);
  return h("section.commands", null,
    h("h3", null, "Commands", h("button", { value: markdown, click: () => copy(markdown, "the digest as Markdown"), "data-id": "markdown" }, "Copy the digest")),
    h("dl", null, lines.slice(0, KEYS.length)),
    fold("details", "commands", unfolded, "Fork, hand off or move", () => h("dl", null, lines.slice(KEYS.length))));
}
