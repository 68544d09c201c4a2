// One session: what it is, its commands and its digest, beside its transcript.

import { targetOf } from "./address.js";
import { ask, messageOf, NotFound } from "./api.js";
import { board, cliOf, rowAt } from "./board.js";
import { digestSections } from "./digest.js";
import { fill, h, refill } from "./dom.js";
import { Follower } from "./follower.js";
import { commandList, heading } from "./heading.js";
import { empty, toast } from "./parts.js";
import { followStatus, threadOf } from "./status.js";
import { transcript } from "./transcript.js";

/** The digest also says what git and the disk hold, which changes without the transcript. */
const DIGEST_AGE = 3000;

/** @param {string} path as from pathOf @param {() => string} back the address of the list @returns {View} */
export function sessionView(path, back) {
  const side = h("aside", { "aria-label": "Digest" });
  const node = h("div.session", null, empty("Reading the transcript…"));
  const unfolded = new Set();
  const follower = new Follower(load, DIGEST_AGE);
  /** @type {{overview: Overview, turns: ReturnType<typeof transcript>} | undefined} */
  let loaded;
  let target = targetOf(new URLSearchParams());

  const backLink = () => h("a.back", { href: back(), "data-key": "Escape", "data-id": "back" }, "← Back");
  /** On a narrow screen the digest comes first, and the page opens on it. */
  const isBeside = () => getComputedStyle(side).position === "sticky";

  async function load() {
    /** @type {Overview} */
    let overview;
    try {
      overview = await ask("sessions/" + path);
    } catch (error) {
      if (!loaded || error instanceof NotFound) showFailure(error);
      else toast(messageOf(error)); // what was read stays
      throw error;
    }
    const previous = loaded?.overview.session.revision;
    const turns = loaded?.turns ?? transcript(overview.session, cliOf(overview.session.source).name, overview.cwd);
    loaded = { overview, turns };
    draw();
    if (previous === undefined) {
      fill(node, side, turns.node);
      await turns.show(target, isBeside());
    } else {
      await turns.update(overview.session.revision);
    }
  }

  /** @param {unknown} error */
  function showFailure(error) {
    loaded = undefined;
    refill(node, empty("This session cannot be shown", messageOf(error), backLink()));
  }

  function draw() {
    if (!loaded) return;
    const { overview, turns } = loaded;
    const shared = threadOf(rowAt(path)?.projects[0] ?? "", overview.session)?.shared_files ?? [];
    const latest = h("button.back", { click: turns.showLatest }, "Latest turns ↓");
    const parts = [
      h("nav", null, backLink(), latest),
      heading(overview),
      commandList(overview, unfolded),
      digestSections(overview, shared, unfolded),
    ];
    turns.keepPlace(() => refill(side, parts));
  }

  return {
    node,
    draw,
    enter: () => follower.expire(),
    async refresh() {
      const row = rowAt(path);
      await follower.follow(JSON.stringify(row ?? board.version));
      if (row) followStatus(row.projects[0]);
    },
    arrive(params, place) {
      target = targetOf(params);
      if (!place && !target.turn) scrollTo(0, 0);
      loaded?.turns.show(target, isBeside(), place);
    },
  };
}
