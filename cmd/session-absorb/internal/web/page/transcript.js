// Draws a session's turns. It follows a live session's end, and otherwise keeps the reader's place.

import { linkTo, targetOf } from "./address.js";
import { messageOf, pathOf } from "./api.js";
import { h, reconcile, refill, withId } from "./dom.js";
import { count, empty, toast } from "./parts.js";
import { placeNow, returnTo, scrollBack } from "./place.js";
import { foldsFor, markWords, reveal } from "./target.js";
import { turnElement } from "./turn.js";
import { TurnWindow } from "./window.js";

const NO_TARGET = targetOf(new URLSearchParams());

/** @param {Overview["session"]} session @param {string} agent the CLI's name @param {string} folder */
export function transcript(session, agent, folder) {
  const before = h("div.pager");
  const list = h("div.turns");
  const after = h("div.pager");
  const node = h("section.transcript", { "aria-label": "Transcript" }, before, list, after);
  const held = new TurnWindow(pathOf(session));
  const unfolded = new Set();
  let revision = session.revision;
  /** Each visit draws its turn anew, with the folds that it opens. */
  let linked = { target: NO_TARGET, visit: 0 };
  let showsLast = false;
  let queue = Promise.resolve();

  /** Runs one change of the window after another. @param {() => Promise<void>} work */
  function enqueue(work) {
    queue = queue.then(work).catch((error) => toast(messageOf(error)));
    return queue;
  }

  const isFollowing = () => showsLast && node.isConnected && after.getBoundingClientRect().top < innerHeight;
  const scrollToEnd = () => scrollTo(0, document.documentElement.scrollHeight);

  /** Makes a change that may move the turns. @param {() => void} change */
  function keepPlace(change) {
    if (!node.isConnected) return change();
    const follows = isFollowing();
    const place = placeNow();
    const height = document.documentElement.scrollHeight;
    change();
    if (!follows) scrollBack(place);
    else if (document.documentElement.scrollHeight !== height || !isFollowing()) scrollToEnd();
  }

  /** @param {{turn: Turn, visit: number}} item */
  function drawTurn({ turn, visit }) {
    const words = visit ? linked.target.words : [];
    const showWhole = () => grow(() => held.addWhole(turn.turn, ""));
    const link = linkTo(session, { turn: turn.turn });
    const element = turnElement(turn, { agent, folder, link, words, unfolded, showWhole });
    element.classList.toggle("linked", visit > 0);
    markWords(element, words);
    return element;
  }

  function draw() {
    const { first, last, total } = held;
    const items = held.turns.map((turn) => ({ turn, visit: turn.turn === linked.target.turn ? linked.visit : 0 }));
    reconcile(list, items, drawTurn);
    showsLast = last >= total;
    refill(
      before,
      total === 0 && empty("Nothing has been said yet"),
      first > 1 && button("[", count(first - 1, "earlier turn"), () => grow(() => held.addEarlier())),
      button("g", "First", () => show({ ...NO_TARGET, turn: 1 }, true), first === 1),
    );
    refill(
      after,
      !showsLast && button("]", count(total - last, "later turn"), () => grow(() => held.addLater())),
      button("G", "Latest", showLatest, showsLast),
    );
  }

  /** Adds what the reader asked for, which is no reason to go to the end. @param {() => Promise<void>} add */
  function grow(add) {
    return enqueue(async () => {
      await add();
      const place = placeNow();
      draw();
      if (node.isConnected) scrollBack(place);
    });
  }

  /**
   * Goes back to a place, or else to a target.
   * @param {Target} target
   * @param {boolean} defaultsToEnd says where to go if the target names no turn
   * @param {Place} [place]
   */
  function show(target, defaultsToEnd, place) {
    return enqueue(async () => {
      const placeTurn = Number(/^t(\d+)$/.exec(place?.anchor ?? "")?.[1]);
      await held.moveTo(placeTurn || target.turn);
      if (target.words.length > 0 || target.file || target.call) await held.addWhole(target.turn, target.query);
      const turn = held.turn(target.turn);
      const folds = turn && foldsFor(turn, target);
      if (!place) folds?.open.forEach((id) => unfolded.add(id));
      linked = { target, visit: linked.visit + 1 };
      draw();
      if (target.turn > held.total)
        toast(`There is no turn ${target.turn}: the session has ${count(held.total, "turn")}.`);
      if (!node.isConnected) return;
      const element = withId("t" + target.turn);
      if (place) returnTo(place);
      else if (element && folds) reveal(element, folds.best, target);
      else if (defaultsToEnd) scrollToEnd();
    });
  }

  const showLatest = () => show(NO_TARGET, true);

  /** @param {string} latest the transcript's revision */
  function update(latest) {
    return enqueue(async () => {
      if (latest === revision && held.total > 0) return;
      await held.update(isFollowing);
      revision = latest;
      keepPlace(draw);
    });
  }

  return { node, show, showLatest, update, keepPlace };
}

/** @param {string} key @param {string} label @param {() => void} click @param {boolean} [hidden] leaves only the key */
function button(key, label, click, hidden = false) {
  return h("button", { click, hidden, "data-key": key, "data-id": key }, label, h("kbd", null, key));
}
