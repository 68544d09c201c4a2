// Search: titles as one types, and the transcripts after a short pause.

import { ask, messageOf, pathOf } from "./api.js";
import { board, projectName } from "./board.js";
import { h, refill } from "./dom.js";
import { alias, count, empty, fold, linkTo } from "./parts.js";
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
  let asked = "";
  let timer = 0;
  let search = new AbortController();

  /** @param {string} query @param {AbortSignal} signal */
  async function run(query, signal) {
    const result = await ask("search?" + new URLSearchParams({ q: query }), { signal }).then(hitList, (error) => empty("Cannot search for that", messageOf(error)));
    if (signal.aborted) return;
    turns.ariaBusy = null;
    refill(turns, result);
  }

  return {
    node: h("div.column.narrow", null, titles, turns, h("a", { href: "#/", hidden: true, "data-key": "Escape" })),
    draw(params) {
      const query = (params.get("q") ?? "").trim();
      refill(titles, titleList(query));
      if (query === asked) return;
      asked = query;
      search.abort();
      search = new AbortController();
      turns.ariaBusy = "true";
      if (!turns.firstChild) refill(turns, empty("Searching…", "The first search reads every transcript. Later ones use an index."));
      clearTimeout(timer);
      timer = setTimeout(run, PAUSE, query, search.signal);
    },
  };
}

/** @param {string} query */
function titleList(query) {
  const words = query.toLowerCase().split(/\s+/);
  const rows = board.sessions.filter((row) => {
    const text = [row.name, row.title, row.project, row.branch].join("\n").toLowerCase();
    return words.every((word) => text.includes(word) || (word.length >= 4 && row.session_id.toLowerCase().startsWith(word)));
  });
  return rows.length > 0 && h("section.card", null,
    h("header", null, h("h2", null, "Sessions"), h("span.faint", null, rows.length > TITLES ? `the latest ${TITLES} of ${rows.length}` : "by alias, title, folder or branch")),
    rows.slice(0, TITLES).map((row) => sessionRow(row, projectName(row.project))));
}

/** @param {Hit[]} hits */
function hitList(hits) {
  if (hits.length === 0) return empty("No transcript mentions that", "Try fewer words, a file's name, or a piece of an error message.");
  const sessions = [...Map.groupBy(hits, pathOf).values()];
  return [
    h("p.faint.tally", null, `${count(hits.length, "turn")} in ${count(sessions.length, "session")}, the best first`),
    sessions.map((own) => h("section.card", null,
      h("header", null, alias(own[0].source, own[0].name), h("h2.title", null, own[0].title), age(own[0].time)),
      own.slice(0, HITS).map(hitRow),
      own.length > HITS && fold("details.rest", "", new Set(), count(own.length - HITS, "more turn"), () => own.slice(HITS).map(hitRow)))),
  ];
}

/** @param {Hit} hit */
function hitRow(hit) {
  return h("a.hit", { href: linkTo(hit, hit.turn), "data-stop": true, "data-id": linkTo(hit, hit.turn) },
    h("span.faint.title", null, `t${hit.turn} ${hit.tool ?? hit.role}`),
    h("p", { dir: "auto" }, hit.parts.map((part, i) => (i % 2 ? h("mark", null, part) : part))));
}
