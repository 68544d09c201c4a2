// The first view: sessions by project, with what calls for attention on top.

import { board, overlapsOf, projectName, rowOf } from "./board.js";
import { h, refill } from "./dom.js";
import { command, count, dot, empty, hue, linkWith, mention, stateOf, STATES } from "./parts.js";
import { sessionRow } from "./row.js";
import { DAY } from "./time.js";

/** Projects share about a screenful of rows, and each has at least FEWEST. */
const ROWS = 20;
const FEWEST = 3;
const ROWS_OF_ONE = 200;
const PROJECTS = 25;
const FILES = 3;

/** @returns {View} */
export function sessionsView() {
  const side = h("nav.projects", { "aria-label": "Projects" });
  const body = h("div.column");
  const node = h("div.sessions", null, side, body);
  let filters = "";
  return {
    node,
    draw(params) {
      if (board.sessions.length === 0) return refill(node, noSessions());
      if (!side.parentNode) refill(node, side, body);
      const [project, source, show] = ["project", "cli", "show"].map((name) => params.get(name));
      const chosen = [project, source, show].join();
      if (chosen !== filters) scrollTo(0, 0);
      filters = chosen;
      const inProject = board.sessions.filter((row) => project === null || row.project === project);
      const inScope = inProject.filter((row) => !source || row.source === source);
      const rows = inScope.filter((row) => !show || fits(row, show));
      refill(side, projectList(project));
      refill(body,
        h("div.filters", null, stateFilters(inScope, show), cliFilters(inProject, source)),
        (!show || show === "shared") && sharedFiles(rows, show === "shared"),
        rows.length > 0 ? groups(rows, params) : empty("No session fits", h("a", { href: "#/" }, "Show them all")));
    },
  };
}

function noSessions() {
  return empty("No sessions yet",
    `Start a conversation in ${new Intl.ListFormat("en", { type: "disjunction" }).format(board.clis.map((cli) => cli.name))}, and it appears here.`,
    ["If you already have some, ", command("sa doctor"), " shows where they are looked for."]);
}

/** @param {Row} row @param {string} show */
const fits = (row, show) => (show === "shared" ? overlapsOf(row).length > 0 : stateOf(row) === show);

/** Reports a session that is open, or that stopped on a limit or an error in the last day. @param {Row} row */
const isPinned = (row) => row.state !== "idle" || (stateOf(row) !== "idle" && Date.now() - row.updated < DAY);

/** Groups rows with the pinned sessions, and their projects, first. @param {Row[]} rows */
const byProject = (rows) => [...Map.groupBy([...rows.filter(isPinned), ...rows.filter((row) => !isPinned(row))], (row) => row.project)];

/** @param {string | null} chosen */
function projectList(chosen) {
  /** @param {string | null} project @param {Row[]} rows */
  const link = (project, rows) => h("a", { href: linkWith({ project: project ?? "", rows: "", projects: "" }), title: project ?? false, "aria-current": project === chosen, "data-id": "project/" + project },
    h("span.name", null, project === null ? "All projects" : projectName(project)),
    project !== null && [...new Set(rows.filter(isPinned).map(stateOf))].map(dot),
    h("span.number", null, rows.length.toLocaleString()));
  return [link(null, board.sessions), byProject(board.sessions).map(([project, rows]) => project && link(project, rows))];
}

/** @param {Row[]} rows @param {string | null} show */
function stateFilters(rows, show) {
  return h("div.chips", null, ["working", "waiting", "limit", "failed", "shared"].map((state) => {
    const n = rows.filter((row) => fits(row, state)).length;
    return (n > 0 || state !== "failed" || show === state) && h(n > 0 ? "a.chip" : "a.chip.none",
      { href: linkWith({ show: show === state ? "" : state }), "aria-current": show === state, "data-id": "show/" + state },
      dot(state), h("b", null, n), STATES[state] ?? "Same files");
  }));
}

/** @param {Row[]} rows @param {string | null} chosen */
function cliFilters(rows, chosen) {
  const used = board.clis.filter((cli) => cli.source === chosen || rows.some((row) => row.source === cli.source));
  return h("div.chips", null, used.map(({ source, name, glyph }) =>
    h("a.chip.plain", { href: linkWith({ cli: chosen === source ? "" : source }), "aria-current": chosen === source, "data-id": "cli/" + source },
      h("span.alias", hue(source), [...glyph][0]), name)));
}

/** @param {Row[]} rows @param {boolean} whole */
function sharedFiles(rows, whole) {
  const listed = new Set(rows);
  const overlaps = board.overlaps.filter((o) => o.sessions.some((key) => listed.has(/** @type {Row} */ (rowOf(key)))));
  const shown = whole ? overlaps : overlaps.slice(0, FILES);
  return overlaps.length > 0 && h("section.card.overlaps", null,
    h("header", null, h("h2", null, "Changed by more than one session"), h("span.faint", null, "in the last 24 hours")),
    shown.map((o) => h("p", null, h("code", null, o.path), o.sessions.map((key) => mention(key)))),
    overlaps.length > shown.length && h("a.more", { href: linkWith({ show: "shared" }) }, count(overlaps.length - shown.length, "more file")));
}

/** @param {Row[]} rows @param {URLSearchParams} params */
function groups(rows, params) {
  const projects = byProject(rows);
  const limit = Number(params.get("projects")) || PROJECTS;
  const rowLimit = Number(params.get("rows")) || (projects.length === 1 ? ROWS_OF_ONE : Math.max(FEWEST, Math.floor(ROWS / projects.length)));
  return [
    projects.slice(0, limit).map(([project, own]) => {
      const shown = own.filter((row, i) => i < rowLimit || isPinned(row));
      const more = projects.length === 1 || !project ? { rows: rowLimit + ROWS_OF_ONE } : { project };
      return h("section.card", null,
        h("header", null, h("h2", null, projectName(project)), h("span.faint", null, project)),
        shown.map((row) => sessionRow(row)),
        own.length > shown.length && h("a.more", { href: linkWith(/** @type {{}} */ (more)), "data-stop": true, "data-id": "more/" + project }, count(own.length - shown.length, "older session")));
    }),
    projects.length > limit && h("a.more", { href: linkWith({ projects: limit + PROJECTS }), "data-stop": true, "data-id": "more" }, count(projects.length - limit, "more project")),
  ];
}
