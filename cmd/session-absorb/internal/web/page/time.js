// Words for times, in the reader's own zone.

import { all, h } from "./dom.js";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** @param {Intl.DateTimeFormatOptions} options */
const formatter = (options) => new Intl.DateTimeFormat(undefined, options).format;

export const clock = formatter({ hour: "2-digit", minute: "2-digit", hourCycle: "h23" });
export const day = formatter({ month: "short", day: "numeric" });
export const moment = formatter({ dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });
const month = formatter({ month: "short", year: "numeric" });

/** @param {number} time */
function ageOf(time) {
  const age = Date.now() - time;
  if (age < MINUTE) return "just now";
  if (age < HOUR) return `${Math.floor(age / MINUTE)} min ago`;
  if (age < 2 * DAY) return `${Math.floor(age / HOUR)} h ago`;
  if (age < 7 * DAY) return `${Math.floor(age / DAY)} days ago`;
  return age < 300 * DAY ? day(time) : month(time);
}

/** Shows how long ago a time was, unless it is not known. @param {number | string} when */
export function age(when) {
  const time = new Date(when).getTime();
  return time > 0 ? h("time", { "data-time": time, title: moment(time) }, ageOf(time)) : h("time");
}

export function updateAges() {
  for (const node of all("time[data-time]")) node.textContent = ageOf(Number(node.dataset.time));
}
