// The timeline: a lane for each session, joined by forks, transfers and handoffs.

import { pathOf } from "./api.js";
import { board, parentOf, projectName, rowOf } from "./board.js";
import { h, refill, svg } from "./dom.js";
import { alias, count, dot, empty, hue, linkTo, linkWith, stateOf } from "./parts.js";
import { clock, day, DAY, HOUR, MINUTE, moment } from "./time.js";

/** Each span, with the time between the marks on its axis. */
const SPANS = [
  { name: "1 hour", length: HOUR, step: 10 * MINUTE },
  { name: "6 hours", length: 6 * HOUR, step: HOUR },
  { name: "Day", length: DAY, step: 3 * HOUR },
  { name: "Week", length: 7 * DAY, step: DAY },
  { name: "Month", length: 30 * DAY, step: 4 * DAY },
];
const LANE = 28;
const MOST = 200;

/** @typedef {{start: number, end: number, step: number}} Period */
/** @typedef {{kind: string, from: Row, to?: Row, time: number, label: string}} Link */

/** @returns {View} */
export function timelineView() {
  const node = h("div.column.timeline");
  return {
    node,
    draw(params) {
      if (board.sessions.length === 0) return refill(node, empty("Nothing to draw yet", "Each session gets a lane here, joined to others by its forks, transfers and handoffs."));
      const now = Date.now();
      const latest = Math.min(now, endOf(board.sessions.find((row) => row.state === "working") ?? board.sessions[0], now));
      const end = Math.min(now, Math.max(0, Number(params.get("end")))) || (now - latest < DAY ? now : latest);
      const span = SPANS.find(({ name }) => name === params.get("span")) ?? fittingSpan(end);
      const period = { start: end - span.length, end: end + span.length / 40, step: span.step };
      const rows = board.sessions.filter((row) => startOf(row) <= end && endOf(row, now) >= period.start);
      /** @param {string} label @param {string} key @param {number} to */
      const move = (label, key, to) => h("a.chip", { href: linkWith({ span: span.name, end: Math.min(now, to) }), "data-key": key, "data-id": key }, label);
      const before = board.sessions.find((row) => row.updated < period.start);
      refill(node,
        h("div.filters", null,
          h("div.chips", null, SPANS.map(({ name }) => h("a.chip.plain", { href: linkWith({ span: name }), "aria-current": name === span.name, "data-id": name }, name))),
          h("div.chips", null, h("span.faint", null, `${moment(period.start)} to ${end === now ? "now" : day(end) === day(period.start) ? clock(end) : moment(end)}`),
            move("← Earlier", "[", period.start), end < now && move("Later →", "]", end + span.length),
            params.has("end") && h("a.chip", { href: linkWith({ end: "" }) }, "Latest"))),
        rows.length > 0 ? chart(rows.slice(0, MOST), period, now)
          : empty("No session ran in this time", before && h("a", { href: linkWith({ span: span.name, end: before.updated }) }, "Go to the last one before it")),
        h("p.legend", null, ["fork", "transfer", "handoff"].map((kind) => h("span.link." + kind, null, kind)),
          h("span", null, "A bar runs from a session's first message to its last."),
          rows.length > MOST && h("span", null, `${count(rows.length - MOST, "older session")} not shown: choose a shorter span.`)));
    },
  };
}

/** @param {Row} row */
const startOf = (row) => (row.created > 0 ? Math.min(row.created, row.updated) : row.updated);

/** @param {Row} row @param {number} now */
const endOf = (row, now) => (row.state === "working" ? now : row.updated);

/** Returns the shortest span that holds most of the last dozen sessions. @param {number} end */
function fittingSpan(end) {
  const recent = board.sessions.slice(0, 12).filter((row) => end - row.updated < 7 * DAY);
  const oldest = recent[Math.ceil(recent.length * 0.75) - 1]?.updated ?? end;
  return SPANS.find(({ length }) => end - length < oldest) ?? SPANS[2];
}

/** @returns {Link[]} */
function links() {
  /** @type {Link[]} */
  const found = [];
  for (const to of board.sessions) {
    const [parent, origin] = [parentOf(to), to.origin && rowOf(to.origin)];
    // A transfer, and some forks, keep the times of the turns that they copy. They are joined where the first of the two ends.
    const parting = (/** @type {Row} */ from) => Math.max(startOf(to), Math.min(from.updated, to.updated));
    if (parent) found.push({ kind: "fork", from: parent, to, time: startOf(to) > startOf(parent) ? startOf(to) : parting(parent), label: `${to.name} is a fork of ${parent.name}` });
    if (origin) found.push({ kind: "transfer", from: origin, to, time: parting(origin), label: `${origin.name} was moved to ${to.name}` });
  }
  for (const handoff of board.handoffs) {
    const [from, to] = [rowOf(handoff), handoff.ack && rowOf(handoff.ack)];
    if (from) found.push({ kind: "handoff", from, to, time: Date.parse(handoff.created_at), label: `Handoff ${handoff.id} from ${from.name}, ${to ? "taken by " + to.name : handoff.status}` });
  }
  return found;
}

/** Returns round local times. @param {Period} period */
function marks({ start, end, step }) {
  const times = [];
  for (const at = new Date(new Date(start).setHours(0, 0, 0, 0)); +at < end; at.setMinutes(at.getMinutes() + step / MINUTE)) {
    if (+at > start) times.push(+at);
  }
  return times;
}

/** @param {Row[]} rows @param {Period} period @param {number} now */
function chart(rows, period, now) {
  /** @param {number} time */
  const percent = (time) => 100 * Math.min(1, Math.max(0, (time - period.start) / (period.end - period.start)));
  /** @param {number} time */
  const x = (time) => percent(time) + "%";
  /** The middle of each session's lane. @type {Map<Row | undefined, number>} */
  const y = new Map();
  /** @type {HTMLElement[]} */
  const lanes = [];
  for (const [project, own] of Map.groupBy(rows, (row) => row.project)) {
    lanes.push(h("h2.lane", { title: project }, projectName(project)));
    for (const row of own.sort((a, b) => startOf(a) - startOf(b) || a.updated - b.updated)) {
      y.set(row, (lanes.length + 0.5) * LANE);
      lanes.push(h("a.lane." + stateOf(row), { href: linkTo(row), title: `${row.title}\n${moment(startOf(row))} to ${moment(row.updated)}`, "data-stop": true, "data-id": pathOf(row) },
        h("span.label", null, dot(stateOf(row)), alias(row.source, row.name), h("span.title", null, row.title)),
        h("span.track", null, h(startOf(row) < period.start ? "span.run.continued" : "span.run", { ...hue(row.source), "--from": percent(startOf(row)), "--to": percent(endOf(row, now)) }))));
    }
  }

  /** @param {Link} link */
  function arrow({ kind, from, to, time, label }) {
    const top = y.get(from);
    if (top === undefined || time < period.start || time > period.end) return null;
    const bottom = y.get(to) ?? top;
    /** @param {number} t1 @param {number} y1 @param {number} t2 @param {number} y2 */
    const line = (t1, y1, t2, y2) => svg("line", { x1: x(t1), y1, x2: x(t2), y2 });
    const arrival = to && bottom !== top ? Math.max(time, startOf(to)) : time;
    return svg("g", { class: "link " + kind }, svg("title", {}, label),
      line(Math.min(time, endOf(from, now)), top, time, top), line(time, top, time, bottom), line(time, bottom, arrival, bottom),
      svg("circle", { cx: x(time), cy: top, r: 3.5 }), bottom !== top && svg("circle", { class: "end", cx: x(arrival), cy: bottom, r: 3.5 }));
  }

  const times = marks(period);
  return h("div.card.chart", { "--lane": LANE + "px" },
    h("div.axis", null, times.map((time) => h("span", { "--at": percent(time) }, clock(time) === "00:00" ? day(time) : clock(time)))),
    h("div.lanes", null,
      svg("svg", { class: "grid" }, times.map((time) => svg("line", { x1: x(time), x2: x(time), y1: 0, y2: "100%" })),
        now < period.end && svg("line", { class: "now", x1: x(now), x2: x(now), y1: 0, y2: "100%" })),
      lanes,
      svg("svg", { class: "links" }, links().map(arrow))));
}
