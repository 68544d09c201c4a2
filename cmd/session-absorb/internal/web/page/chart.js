// Draws the timeline: a lane for each session, and lines between them.

import { linkTo } from "./address.js";
import { pathOf } from "./api.js";
import { board, projectName } from "./board.js";
import { h, svg } from "./dom.js";
import { endOf, startOf } from "./links.js";
import { alias, hue } from "./parts.js";
import { dot, stateOf } from "./state.js";
import { clock, day, MINUTE, moment } from "./time.js";

/** In pixels. */
const LANE = 28;
const DOT = 3.5;

/** @typedef {{start: number, end: number, step: number}} Period */
/** @typedef {import("./links.js").Link} Link */

/** @param {number} time @param {Period} period */
const percent = (time, { start, end }) => 100 * Math.min(1, Math.max(0, (time - start) / (end - start)));

/** @param {Row[]} rows @param {Link[]} links @param {Period} period */
export function chart(rows, links, period) {
  /** The middle of each session's lane. @type {Map<Row | undefined, number>} */
  const heights = new Map();
  /** @type {HTMLElement[]} */
  const lanes = [];
  for (const [project, own] of Map.groupBy(rows, (row) => row.projects[0])) {
    lanes.push(h("h2.lane", { title: project }, projectName(project)));
    for (const row of own.sort((a, b) => startOf(a) - startOf(b) || a.updated - b.updated)) {
      heights.set(row, (lanes.length + 0.5) * LANE);
      lanes.push(lane(row, period));
    }
  }

  /** @param {number} time @param {string} [kind] */
  function rule(time, kind) {
    const x = percent(time, period) + "%";
    return svg("line", { class: kind, x1: x, x2: x, y1: 0, y2: "100%" });
  }
  /** @param {number} time */
  const label = (time) =>
    h("span", { "--at": percent(time, period) }, clock(time) === "00:00" ? day(time) : clock(time));

  const times = roundTimes(period);
  return h(
    "div.card.chart",
    { "--lane": LANE + "px" },
    h("div.axis", null, times.map(label)),
    h(
      "div.lanes",
      null,
      svg(
        "svg",
        { class: "grid" },
        times.map((time) => rule(time)),
        board.asOf < period.end && rule(board.asOf, "now"),
      ),
      lanes,
      svg(
        "svg",
        { class: "links" },
        links.map((link) => arrow(link, heights, period)),
      ),
    ),
  );
}

/** @param {Row} row @param {Period} period */
function lane(row, period) {
  const start = startOf(row);
  const end = endOf(row);
  const extent = { ...hue(row.source), "--from": percent(start, period), "--to": percent(end, period) };
  const ranInPeriod = end >= period.start && start <= period.end;
  const title = `${row.title}\n${moment(start)} to ${moment(end)}`;
  return h(
    "a.lane." + stateOf(row),
    { href: linkTo(row), title, "data-stop": true, "data-id": pathOf(row) },
    h("span.label", null, dot(stateOf(row)), alias(row.source, row.name), h("span.title", null, row.title)),
    h("span.track", null, ranInPeriod && h(start < period.start ? "span.run.continued" : "span.run", extent)),
  );
}

/** @param {Link} link @param {Map<Row | undefined, number>} heights @param {Period} period */
function arrow({ kind, from, to, time, label }, heights, period) {
  const top = heights.get(from);
  if (top === undefined) return null;
  const bottom = heights.get(to) ?? top;
  const arrival = to && bottom !== top ? Math.max(time, startOf(to)) : time;
  /** @param {number} at */
  const x = (at) => percent(at, period) + "%";
  return svg(
    "g",
    { class: "link " + kind },
    svg("title", {}, label),
    svg("line", { x1: x(Math.min(time, endOf(from))), y1: top, x2: x(time), y2: top }),
    svg("line", { x1: x(time), y1: top, x2: x(time), y2: bottom }),
    svg("line", { x1: x(time), y1: bottom, x2: x(arrival), y2: bottom }),
    svg("circle", { cx: x(time), cy: top, r: DOT }),
    bottom !== top && svg("circle", { class: "end", cx: x(arrival), cy: bottom, r: DOT }),
  );
}

/** Counts from local midnight, so that a change of clocks moves no mark. @param {Period} period */
function roundTimes({ start, end, step }) {
  const times = [];
  const at = new Date(start);
  at.setHours(0, 0, 0, 0);
  while (at.getTime() < end) {
    if (at.getTime() > start) times.push(at.getTime());
    at.setMinutes(at.getMinutes() + step / MINUTE);
  }
  return times;
}
