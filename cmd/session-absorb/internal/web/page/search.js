// Search: titles and transcripts, after a short pause in typing.

import { linkTo } from "./address.js";
import { ask, messageOf, pathOf } from "./api.js";
import { board, projectName, rowOf } from "./board.js";
import { h, refill } from "./dom.js";
import { Follower } from "./follower.js";
import { alias, count, empty, fold } from "./parts.js";
import { sessionRow } from "./row.js";
import { age } from "./time.js";

const PAUSE = 180;
const TITLES = 8;
/** A session's further hits are folded. */
const HITS = 3;

/** @returns {View} */
export function searchView() {
  const titles = h("div");
  const turns = h("div.results", { "aria-live": "polite" });
  const unfolded = new Set();
  let query = "";
  /** @type {Key[]} */
  let matches = [];
  let timer = 0;
  let search = new AbortController();
  /**
   * Repeats the search when a transcript has changed. There is none while the reader types.
   * @type {Follower | undefined}
   */
  let follower;

  /** @param {string} text @param {AbortSignal} signal */
  async function run(text, signal) {
    const params = new URLSearchParams({ q: text });
    try {
      matches = await ask("sessions?" + params, { signal });
      refill(titles, titleList(matches));
      refill(turns, hitList(await ask("search?" + params, { signal }), text, unfolded));
    } catch (error) {
      if (signal.aborted) return;
      refill(turns, empty("Cannot search for that", messageOf(error)));
    }
    turns.ariaBusy = null;
  }

  const refresh = () => follower?.follow(board.version);

  function searchSoon() {
    search.abort();
    search = new AbortController();
    follower = undefined;
    turns.ariaBusy = "true";
    if (!turns.firstChild)
      refill(turns, empty("Searching…", "The first search reads every transcript. Later ones use an index."));
    clearTimeout(timer);
    timer = setTimeout(() => {
      follower = new Follower(() => run(query, search.signal));
      refresh();
    }, PAUSE);
  }

  return {
    node: h("div.column.narrow", null, titles, turns, h("a", { href: "#/", hidden: true, "data-key": "Escape" })),
    refresh,
    draw(params) {
      const typed = (params.get("q") ?? "").trim();
      refill(titles, titleList(matches));
      if (typed === query) return;
      query = typed;
      searchSoon();
    },
  };
}

/** @param {Key[]} matches */
function titleList(matches) {
  const rows = matches.flatMap((key) => rowOf(key) ?? []);
  if (rows.length === 0) return null;
  const note = rows.length > TITLES ? `the latest ${TITLES} of ${rows.length}` : "by alias, title, folder or branch";
  return h(
    "section.card",
    null,
    h("header", null, h("h2", null, "Sessions"), h("span.faint", null, note)),
    rows.slice(0, TITLES).map((row) => sessionRow(row, projectName(row.projects[0]))),
  );
}

/** @param {Hit[]} hits @param {string} query @param {Set<string>} unfolded */
function hitList(hits, query, unfolded) {
  if (hits.length === 0)
    return empty("No transcript mentions that", "Try fewer words, a file's name, or a piece of an error message.");
  /** @param {Hit[]} own */
  function card(own) {
    const [best] = own;
    const rows = own.map((hit) => hitRow(hit, query));
    const rest = rows.slice(HITS);
    return h(
      "section.card",
      null,
      h("header", null, alias(best.source, best.name), h("h2.title", null, best.title), age(best.time)),
      rows.slice(0, HITS),
      rest.length > 0 && fold("details.rest", pathOf(best), unfolded, count(rest.length, "more turn"), () => rest),
    );
  }
  const sessions = [...Map.groupBy(hits, pathOf).values()];
  const tally = `${count(hits.length, "turn")} in ${count(sessions.length, "session")}, the best first`;
  return [h("p.faint.tally", null, tally), sessions.map(card)];
}

/** @param {Hit} hit @param {string} query */
function hitRow(hit, query) {
  const matches = hit.parts.filter((_, i) => i % 2 === 1);
  const words = [...new Set(matches.flatMap((match) => match.split(/\s+/)))];
  const href = linkTo(hit, { turn: hit.turn, query, words, tool: hit.tool });
  const excerpt = hit.parts.map((part, i) => (i % 2 ? h("mark", null, part) : part));
  return h(
    "a.hit",
    { href, "data-stop": true, "data-id": `${pathOf(hit)}/${hit.turn}` },
    h("span.faint.title", null, `t${hit.turn} ${hit.tool ?? (hit.subagent ? "subagent" : hit.role)}`),
    h("p", { dir: "auto" }, excerpt),
  );
}
