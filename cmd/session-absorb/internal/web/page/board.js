// Holds what the server last said of all sessions, and keeps it current.

import { ask, messageOf, pathOf, request } from "./api.js";

/** @type {Board & {overlaps: Overlap[]}} */
export const board = { clis: [], sessions: [], handoffs: [], overlaps: [] };

/** @type {Map<string, Row>} */
let byPath = new Map();
/** @type {Map<string, string>} */
let projectNames = new Map();
let poll = new AbortController();

/** @param {Key} key */
export const rowOf = (key) => byPath.get(pathOf(key));

/** @param {Row} row */
export const parentOf = (row) => (row.parent_id ? rowOf({ source: row.source, session_id: row.parent_id }) : undefined);

/** @param {string} source @returns {CLI} */
export const cliOf = (source) => board.clis.find((cli) => cli.source === source) ?? { source, name: source, glyph: "·", color: 245 };

/** @param {Key} key */
export const overlapsOf = (key) => board.overlaps.filter((o) => o.sessions.some((other) => other.session_id === key.session_id));

/** @param {string} project */
export const projectName = (project) => projectNames.get(project) || "No folder";

/** Names each project by its folder, and by the one above where two would read alike. @param {Row[]} rows */
function nameProjects(rows) {
  /** @param {string} path @param {number} parts */
  const end = (path, parts) => path.split(/[\\/]/).slice(-parts).join("/") || path;
  const alike = Map.groupBy(new Set(rows.map((row) => row.project)), (project) => end(project, 1));
  return new Map([...alike.values()].flatMap((projects) => projects.map((project) => [project, end(project, projects.length > 1 ? 2 : 1)])));
}

/** Asks again at once, as after a change that this page made. */
export const refresh = () => poll.abort();

/**
 * Follows the board for good. A hidden tab asks nothing, so the server rests.
 * @param {() => void} changed @param {(trouble: string) => void} report is told "" when all is well
 */
export async function watch(changed, report) {
  document.addEventListener("visibilitychange", refresh);
  let version = "";
  for (;;) {
    poll = new AbortController();
    if (document.hidden && version) {
      await new Promise((wake) => poll.signal.addEventListener("abort", wake));
      continue;
    }
    try {
      const response = await request("board?after=" + version, { signal: poll.signal });
      report("");
      if (response.status === 204) continue;
      Object.assign(board, { inbox_error: "" }, await response.json());
      version = response.headers.get("Board-Version") ?? "";
      byPath = new Map(board.sessions.map((row) => [pathOf(row), row]));
      projectNames = nameProjects(board.sessions);
      changed();
      loadOverlaps(changed);
    } catch (error) {
      if (poll.signal.aborted) continue;
      report(messageOf(error));
      version = "";
      await new Promise((wake) => setTimeout(wake, 2000));
    }
  }
}

/** @param {() => void} changed */
async function loadOverlaps(changed) {
  const overlaps = await ask("overlaps").catch(() => board.overlaps); // the next poll reports the fault
  if (JSON.stringify(overlaps) === JSON.stringify(board.overlaps)) return;
  board.overlaps = overlaps;
  changed();
}
