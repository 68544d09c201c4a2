// Holds what "sa status" says of the newest threads: of a project, or for "" of all.

import { ask, pathOf } from "./api.js";
import { board } from "./board.js";
import { Follower } from "./follower.js";

/** @type {Map<string, ThreadStatus[]>} */
const statuses = new Map();
/** @type {Map<string, Follower>} */
const followers = new Map();

/** Sends "change" when a status has arrived. */
export const statusEvents = new EventTarget();

/** @param {string} project */
export const threadsOf = (project) => statuses.get(project) ?? [];

/** @param {string} project @param {Key} key */
export const threadOf = (project, key) => threadsOf(project).find((thread) => pathOf(thread.session) === pathOf(key));

/** Asks for a project's status if the board has changed since the last time. @param {string} project */
export function followStatus(project) {
  const follower = followers.get(project) ?? new Follower(() => load(project));
  followers.set(project, follower);
  follower.follow(board.version);
}

/** @param {string} project */
async function load(project) {
  statuses.set(project, await ask("status?" + new URLSearchParams({ project })));
  statusEvents.dispatchEvent(new Event("change"));
}
