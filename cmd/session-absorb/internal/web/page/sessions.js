// The first view: threads by project, with what calls for attention on top.

import { linkWith } from "./address.js";
import { pathOf } from "./api.js";
import { board, projectName } from "./board.js";
import { h, refill } from "./dom.js";
import { cliFilters, fits, sharedFiles, stateFilters } from "./filters.js";
import { command, count, empty } from "./parts.js";
import { sessionRow } from "./row.js";
import { dot, stateOf } from "./state.js";
import { followStatus, threadOf } from "./status.js";
import { DAY } from "./time.js";

/** Projects share about a screenful of rows, and each has at least FEWEST. */
const ROWS = 20;
const FEWEST = 3;
const ROWS_OF_ONE = 200;
const PROJECTS = 25;

/** @returns {View} */
export function sessionsView() {
  const side = h("nav.projects", { "aria-label": "Projects" });
  const body = h("div.column");
  const node = h("div.sessions");
  let project = "";
  let filters = "";
  return {
    node,
    refresh: () => followStatus(project),
    draw(params) {
      if (board.sessions.length === 0) return refill(node, noSessions());
      if (!side.parentNode) refill(node, side, body);
      project = params.get("project") ?? "";
      const source = params.get("cli") ?? "";
      const show = params.get("show") ?? "";
      const chosen = [project, source, show].join();
      if (chosen !== filters) scrollTo(0, 0);
      filters = chosen;

      const inProject = board.sessions.filter((row) => !project || row.projects.includes(project));
      const threads = onePerThread(inProject.filter((row) => !source || row.source === source));
      const rows = threads.filter((row) => !show || fits(row, show, project));
      refill(side, projectList(project));
      refill(
        body,
        h("div.filters", null, stateFilters(threads, show, project), cliFilters(inProject, source)),
        (!show || show === "shared") && sharedFiles(rows, project, show === "shared"),
        rows.length > 0
          ? cards(rows, project, params)
          : empty("No session fits", h("a", { href: "#/" }, "Show them all")),
      );
    },
  };
}

function noSessions() {
  const names = new Intl.ListFormat("en", { type: "disjunction" }).format(board.clis.map((cli) => cli.name));
  return empty("No sessions yet", `Start a conversation in ${names}, and it appears here.`, [
    "If you already have some, ",
    command("sa doctor"),
    " shows where they are looked for.",
  ]);
}

/** Leaves out a session that another of the rows continues, as "sa list" does. @param {Row[]} rows */
function onePerThread(rows) {
  const continued = rows.filter((row) => row.continued_as);
  if (continued.length === 0) return rows;
  const listed = new Set(rows.map(pathOf));
  return rows.filter((row) => !row.continued_as || !listed.has(pathOf(row.continued_as)));
}

/** Reports a session that is open, or that stopped on a limit or an error in the last day. @param {Row} row */
const isPinned = (row) => Boolean(row.is_open) || (stateOf(row) !== "idle" && board.asOf - row.updated < DAY);

/** @param {Row[]} rows */
const pinnedFirst = (rows) => [...rows.filter(isPinned), ...rows.filter((row) => !isPinned(row))];

/** @param {string} chosen */
function projectList(chosen) {
  /** @type {Map<string, Row[]>} */
  const projects = new Map([["", board.sessions]]);
  for (const row of pinnedFirst(board.sessions)) {
    for (const project of row.projects) {
      const rows = projects.get(project) ?? [];
      rows.push(row);
      projects.set(project, rows);
    }
  }
  return [...projects].map(([project, rows]) => projectLink(project, onePerThread(rows), project === chosen));
}

/** @param {string} project @param {Row[]} rows @param {boolean} isChosen */
function projectLink(project, rows, isChosen) {
  const href = linkWith({ project, rows: "", projects: "" });
  const states = new Set(project ? rows.filter(isPinned).map(stateOf) : []);
  return h(
    "a",
    { href, title: project, "aria-current": isChosen, "data-id": "project/" + project },
    h("span.name", null, project ? projectName(project) : "All projects"),
    [...states].map(dot),
    h("span.number", null, rows.length.toLocaleString()),
  );
}

/**
 * A chosen project has one card, also for its subfolders.
 * @param {Row[]} rows
 * @param {string} chosen
 * @param {URLSearchParams} params
 */
function cards(rows, chosen, params) {
  const projects = [...Map.groupBy(pinnedFirst(rows), (row) => chosen || row.projects[0])];
  const isAlone = projects.length === 1;
  const share = isAlone ? ROWS_OF_ONE : Math.max(FEWEST, Math.floor(ROWS / projects.length));
  const rowLimit = Number(params.get("rows")) || share;
  const limit = Number(params.get("projects")) || PROJECTS;

  /** @param {[string, Row[]]} group */
  function card([project, own]) {
    const shown = own.filter((row, i) => i < rowLimit || isPinned(row));
    const more = isAlone ? linkWith({ rows: rowLimit + ROWS_OF_ONE }) : linkWith({ project });
    const name = projectName(project);
    /** @param {Row} row */
    const placeOf = (row) => (row.projects[0] === project ? row.branch : projectName(row.projects[0]));
    return h(
      "section.card",
      null,
      h("header", null, h("h2", null, name), name !== project && h("span.faint", null, project)),
      shown.map((row) => sessionRow(row, placeOf(row), threadOf(chosen, row))),
      moreLink(more, "more/" + project, own.length - shown.length, "older thread"),
    );
  }

  const more = moreLink(linkWith({ projects: limit + PROJECTS }), "more", projects.length - limit, "more project");
  return [projects.slice(0, limit).map(card), more];
}

/** @param {string} href @param {string} id @param {number} hidden @param {string} noun */
function moreLink(href, id, hidden, noun) {
  return hidden > 0 && h("a.more", { href, "data-stop": true, "data-id": id }, count(hidden, noun));
}
