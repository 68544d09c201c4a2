// Holds what the server last said of all sessions, and keeps it current.

import { messageOf, NO_ANSWER, pathOf, request } from "./api.js";

/** This leaves time to draw a change within two seconds. */
const ASK_EVERY = 1500;
/** A suspended server keeps a request open, so after this long the board counts as old. */
const PATIENCE = 4000;

/**
 * asOf is the time of the server's last answer. trouble says why there has been none since, or is "".
 * @type {Board & {version: string, asOf: number, trouble: string}}
 */
export const board = { clis: [], sessions: [], handoffs: [], version: "", asOf: 0, trouble: "" };

/** @type {Map<string, Row>} */
let byPath = new Map();
/** @type {Map<string, string>} */
let projectNames = new Map();
let alarm = new AbortController();

/** @param {string} path as from pathOf */
export const rowAt = (path) => byPath.get(path);

/** @param {Key} key */
export const rowOf = (key) => rowAt(pathOf(key));

/** @param {string} name */
export const rowNamed = (name) => board.sessions.find((row) => row.name === name);

/** @param {Pick<Row, "source" | "parent_id">} row */
export function parentOf({ source, parent_id }) {
  return parent_id ? rowOf({ source, session_id: parent_id }) : undefined;
}

/** @param {string} source @returns {CLI} */
export function cliOf(source) {
  return board.clis.find((cli) => cli.source === source) ?? { source, name: source, glyph: "·", color: 0 };
}

/** @param {string} project */
export const projectName = (project) => projectNames.get(project) ?? project;

/** Names each project by its folder, and by the one above where two would read alike. @param {Row[]} rows */
function nameProjects(rows) {
  /** @param {string} path @param {number} parts */
  const end = (path, parts) => path.split(/[\\/]/).slice(-parts).join("/") || path;
  const names = new Map();
  const projects = new Set(rows.map((row) => row.projects[0]));
  for (const alike of Map.groupBy(projects, (project) => end(project, 1)).values()) {
    for (const project of alike) names.set(project, end(project, alike.length > 1 ? 2 : 1));
  }
  return names;
}

/** Asks again at once, as after a change that this page made. */
export const askNow = () => alarm.abort();

/**
 * Follows the board for good. A hidden tab asks nothing, so the server rests.
 * @param {() => void} changed is called when the board or its trouble has changed
 * @param {() => void} answered is called after every answer
 */
export async function watch(changed, answered) {
  /** @param {string} trouble */
  function report(trouble) {
    if (trouble === board.trouble) return;
    board.trouble = trouble;
    changed();
  }

  document.addEventListener("visibilitychange", askNow);
  for (;;) {
    alarm = new AbortController();
    const start = Date.now();
    if (!document.hidden || !board.version) {
      const overdue = setTimeout(() => board.version && report(NO_ANSWER), PATIENCE);
      const outcome = await load().catch(messageOf);
      clearTimeout(overdue);
      report(typeof outcome === "string" ? outcome : "");
      if (outcome === true) changed();
      if (!board.trouble) answered();
    }
    const took = Date.now() - start;
    await pause(Math.max(ASK_EVERY - took, ASK_EVERY / 2), alarm.signal);
  }
}

/** @returns {Promise<boolean>} whether the board has changed */
async function load() {
  const response = await request("board?after=" + board.version);
  const hasChanged = response.status !== 204;
  if (hasChanged) {
    /** @type {Board} */
    const next = await response.json();
    const sent = new Set(next.sessions.map(pathOf));
    const kept = next.is_update ? board.sessions.filter((row) => !sent.has(pathOf(row))) : [];
    Object.assign(board, { inbox_error: "" }, next, { sessions: [...next.sessions, ...kept] });
    board.version = response.headers.get("Board-Version") ?? "";
    byPath = new Map(board.sessions.map((row) => [pathOf(row), row]));
    projectNames = nameProjects(board.sessions);
  }
  board.asOf = Date.now();
  return hasChanged;
}

/** @param {number} milliseconds @param {AbortSignal} signal ends it early */
function pause(milliseconds, signal) {
  return new Promise((wake) => {
    setTimeout(wake, signal.aborted ? 0 : milliseconds);
    signal.addEventListener("abort", wake);
  });
}
