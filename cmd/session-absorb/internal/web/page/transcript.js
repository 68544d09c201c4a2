// A window on a session's turns, which grows by pages and follows a live session.

import { ask, messageOf } from "./api.js";
import { all, h, reconcile, refill } from "./dom.js";
import { count, empty, toast } from "./parts.js";
import { turnElement } from "./turn.js";

/** As many as the server sends at once. */
const PAGE = 60;
/** A window that grows past this many turns drops those at its other end. */
const MOST = 10 * PAGE;
/** How many turns are shown before the one that a link names. */
const LEAD = 5;
/** How many of that turn's calls are unfolded. */
const UNFOLDED = 3;

/** @param {string} path the session's @param {{agent: string, folder: string}} speaker */
export function transcript(path, speaker) {
  const [before, list, after] = [h("div.pager"), h("div.turns"), h("div.pager")];
  /** @type {Turn[]} */
  let turns = [];
  let total = 0;
  /** @type {Map<number, Turn>} */
  const whole = new Map();
  let queue = Promise.resolve();

  /** @param {number} turn */
  const link = (turn) => `#/session/${path}?turn=${turn}`;
  /** @param {string} range @returns {Promise<TurnPage>} */
  const load = (range) => ask(`sessions/${path}/turns?range=${range}`);
  const first = () => turns[0]?.turn ?? 1;
  const last = () => turns.at(-1)?.turn ?? 0;
  /** @param {number} turn */
  const element = (turn) => all(`[data-id="t${turn}"]`, list)[0];
  /** Runs one change of the window after another. @param {() => Promise<void>} work */
  const enqueue = (work) => (queue = queue.then(work).catch((error) => toast(messageOf(error))));
  const unfolded = new Set();

  /** @param {Turn[]} shown @param {number} of */
  function draw(shown, of) {
    [turns, total] = [shown, of];
    reconcile(list, turns.map((turn) => (turn.cut && whole.get(turn.turn)) || turn), (turn) => turnElement(turn, { ...speaker, link, showWhole, unfolded }));
    refill(before, total === 0 && empty("Nothing has been said yet"),
      first() > 1 && button("[", count(first() - 1, "earlier turn"), earlier), button("g", "First", () => show(1), first() === 1));
    refill(after, last() < total && button("]", count(total - last(), "later turn"), later), button("G", "Latest", () => show(0, true), last() === total));
  }

  /** @param {string} key @param {string} label @param {() => void} click @param {boolean} [hidden] leaves only the key */
  const button = (key, label, click, hidden = false) => h("button", { click, hidden, "data-key": key, "data-id": key }, label, h("kbd", null, key));

  const earlier = () => enqueue(async () => {
    if (first() === 1) return;
    const page = await load(`${Math.max(1, first() - PAGE)}-${first() - 1}`);
    const anchor = element(first());
    const top = anchor.getBoundingClientRect().top;
    draw([...page.turns, ...turns].slice(0, MOST), page.total);
    scrollBy(0, anchor.getBoundingClientRect().top - top);
  });

  const later = () => enqueue(async () => {
    if (last() === total) return;
    const page = await load(`${last() + 1}-`);
    draw([...turns, ...page.turns].slice(-MOST), page.total);
  });

  /** @param {number} number */
  const showWhole = (number) => enqueue(async () => {
    const page = await load(number + "&whole");
    whole.set(number, { ...page.turns[0], cut: false });
    draw(turns, total);
  });

  /** Goes to a turn, or for 0 to the end. @param {number} number @param {boolean} [scroll] */
  const show = (number, scroll = true) => enqueue(async () => {
    if (!element(number)) {
      const page = await load(number ? `${Math.max(1, number - LEAD)}-` : "").catch(() => load(""));
      draw(page.turns, page.total);
    }
    if (number > total) toast(`There is no turn ${number}: the session has ${count(total, "turn")}.`);
    const target = element(number);
    for (const turn of all(".linked", list)) turn.classList.remove("linked");
    if (!target) return void (scroll && after.scrollIntoView({ block: "end" }));
    // What the link is about may be in a call, as a changed file's diff is.
    for (const details of all("details", target).slice(0, UNFOLDED)) details.toggleAttribute("open", true);
    target.classList.add("linked");
    target.focus({ preventScroll: true });
    target.scrollIntoView({ block: "start" });
  });

  /** Takes in a change of the transcript, which may also have been rewound. */
  const update = () => enqueue(async () => {
    const page = await load("");
    const start = page.turns[0]?.turn ?? 1;
    const following = last() >= total;
    if (!following && last() < start) return draw(turns, page.total);
    const atEnd = after.getBoundingClientRect().top < innerHeight;
    whole.delete(last());
    const kept = start <= last() + 1 ? turns.filter((turn) => turn.turn < start) : [];
    draw([...kept, ...page.turns].slice(-MOST), page.total);
    if (following && atEnd) after.scrollIntoView({ block: "end" });
  });

  return { node: h("section.transcript", { "aria-label": "Transcript" }, before, list, after), show, update };
}
