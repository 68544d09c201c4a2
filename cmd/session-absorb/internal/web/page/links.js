// When sessions ran, and the forks, transfers and handoffs that join them.

import { board, parentOf, rowOf } from "./board.js";
import { stateOf } from "./state.js";

/** @typedef {{kind: string, from: Row, to?: Row, time: number, label: string}} Link */

/** A copy starts when it was made, whatever the times of the turns that it holds. @param {Row} row */
export function startOf({ handover, created, updated }) {
  if (handover?.kind === "copy" && handover.time) return handover.time;
  return created > 0 ? Math.min(created, updated) : updated;
}

/** A working session is known to run only until the server's last answer. @param {Row} row */
export const endOf = (row) => Math.max(startOf(row), stateOf(row) === "working" ? board.asOf : row.updated);

/**
 * Estimates when two sessions parted, where that was not recorded.
 * @param {Row} from
 * @param {Row} to
 */
function parting(from, to) {
  if (startOf(to) > startOf(from)) return startOf(to);
  return Math.max(startOf(to), Math.min(from.updated, to.updated)); // it kept the times of the copied turns
}

/** @returns {Link[]} */
export function links() {
  /** @type {Link[]} */
  const found = [];
  for (const handoff of board.handoffs) {
    const from = rowOf(handoff);
    const to = handoff.ack && rowOf(handoff.ack);
    if (!from) continue;
    const label = `Handoff ${handoff.id} from ${from.name}, ${to ? "taken by " + to.name : handoff.status}`;
    found.push({ kind: "handoff", from, to, time: Date.parse(handoff.created_at), label });
  }
  for (const to of board.sessions) {
    const parent = parentOf(to);
    if (parent) {
      found.push({
        kind: "fork",
        from: parent,
        to,
        time: parting(parent, to),
        label: `${to.name} is a fork of ${parent.name}`,
      });
    }
    const from = to.handover && rowOf(to.handover);
    if (from && !found.some((link) => link.from === from && link.to === to)) {
      const time = to.handover?.time || parting(from, to);
      const kind = to.handover?.kind === "brief" ? "handoff" : "transfer";
      found.push({ kind, from, to, time, label: `${to.name} carries on ${from.name}` });
    }
  }
  return found;
}
