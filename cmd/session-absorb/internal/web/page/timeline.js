// The timeline: chooses a period, and the sessions and links in it.

import { linkWith } from "./address.js";
import { board } from "./board.js";
import { chart } from "./chart.js";
import { h, refill } from "./dom.js";
import { endOf, links, startOf } from "./links.js";
import { count, empty } from "./parts.js";
import { clock, day, DAY, HOUR, MINUTE, moment } from "./time.js";

/** @typedef {{name: string, length: number, step: number}} Span step is the time between the marks on its axis */

/** @type {Span[]} */
const SPANS = [
  { name: "1 hour", length: HOUR, step: 10 * MINUTE },
  { name: "6 hours", length: 6 * HOUR, step: HOUR },
  { name: "Day", length: DAY, step: 3 * HOUR },
  { name: "Week", length: 7 * DAY, step: DAY },
  { name: "Month", length: 30 * DAY, step: 4 * DAY },
];
const MOST = 200;
/** The share of a span that is left free after its end. */
const MARGIN = 1 / 40;

/** @returns {View} */
export function timelineView() {
  const node = h("div.column.timeline");
  return { node, draw: (params) => refill(node, timeline(params)) };
}

/** @param {URLSearchParams} params */
function timeline(params) {
  if (board.sessions.length === 0) {
    return empty(
      "Nothing to draw yet",
      "Each session gets a lane here, joined to others by its forks, transfers and handoffs.",
    );
  }
  const now = board.asOf;
  const allLinks = links();
  const times = [...board.sessions.map(endOf), ...allLinks.map((link) => link.time)];
  const latest = times.reduce((a, b) => Math.max(a, b));
  const asked = Math.min(now, Math.max(0, Number(params.get("end"))));
  const end = asked || (now - latest < DAY ? now : latest);
  const span = SPANS.find(({ name }) => name === params.get("span")) ?? fittingSpan(end);
  const period = { start: end - span.length, end: end + span.length * MARGIN, step: span.step };

  const shownLinks = allLinks.filter(({ time }) => time >= period.start && time <= end);
  // A link needs both its lanes, also that of a session that last ran long before.
  const linked = shownLinks.flatMap(({ from, to }) => (to ? [from, to] : [from]));
  const running = board.sessions.filter((row) => startOf(row) <= end && endOf(row) >= period.start);
  const rows = [...new Set([...linked, ...running])];
  const hidden = rows.length - MOST;
  return [
    controls(span, end, params.has("end")),
    hidden > 0 && h("p.faint", null, `Not drawn: ${count(hidden, "older session")}. Choose a shorter span.`),
    rows.length > 0 ? chart(rows.slice(0, MOST), shownLinks, period) : nothingIn(span, period.start),
    h(
      "p.legend",
      null,
      ["fork", "transfer", "handoff"].map((kind) => h("span.link." + kind, null, kind)),
      h("span", null, "A bar runs from a session's start to its last message."),
    ),
  ];
}

/** @param {Span} span @param {number} end @param {boolean} isMoved */
function controls(span, end, isMoved) {
  const start = end - span.length;
  /** @param {Span} choice */
  function spanChip({ name }) {
    return h(
      "a.chip.plain",
      { href: linkWith({ span: name }), "aria-current": name === span.name, "data-id": name },
      name,
    );
  }
  /** @param {string} label @param {string} key @param {number} to */
  function move(label, key, to) {
    const href = linkWith({ span: span.name, end: to < board.asOf ? to : "" });
    return h("a.chip", { href, "data-key": key, "data-id": key }, label);
  }
  const endText = day(end) === day(start) ? clock(end) : moment(end);
  const isNow = end === board.asOf && !board.trouble;
  return h(
    "div.filters",
    null,
    h("div.chips", null, SPANS.map(spanChip)),
    h(
      "div.chips",
      null,
      h("span.faint", null, `${moment(start)} to ${isNow ? "now" : endText}`),
      move("← Earlier", "[", start),
      isMoved && move("Later →", "]", end + span.length),
      isMoved && h("a.chip", { href: linkWith({ end: "" }) }, "Latest"),
    ),
  );
}

/** @param {Span} span @param {number} start */
function nothingIn(span, start) {
  const before = board.sessions.find((row) => endOf(row) < start);
  const link =
    before && h("a", { href: linkWith({ span: span.name, end: endOf(before) }) }, "Go to the last one before it");
  return empty("No session ran in this time", link);
}

/** Returns the shortest span that holds most of the last dozen sessions. @param {number} end */
function fittingSpan(end) {
  const recent = board.sessions.slice(0, 12).filter((row) => end - row.updated < 7 * DAY);
  const oldest = recent[Math.ceil(recent.length * 0.75) - 1]?.updated ?? end;
  return SPANS.find(({ length }) => end - length < oldest) ?? SPANS[2];
}
