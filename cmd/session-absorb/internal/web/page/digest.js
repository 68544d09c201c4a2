// The digest beside a transcript. Each line links to the turn that it is from.

import { overlapsOf } from "./board.js";
import { h } from "./dom.js";
import { count, fold, linkTo, mark, mention } from "./parts.js";
import { inline } from "./prose.js";

/** A longer section is folded after this many lines. */
const LINES = 8;

/** @param {Overview} overview @param {Set<string>} unfolded the titles of the sections that the reader has unfolded */
export function digestSections({ session, digest, folder }, unfolded) {
  /** @param {string} kind @param {number} turn @param {...Child} content */
  const line = (kind, turn, ...content) => h("li", null,
    kind && mark(kind), h("div", { dir: "auto" }, content),
    turn > 0 && h("a.number", { href: linkTo(session, turn) }, "t" + turn));

  /** @template T @param {string} title @param {T[] | null} items @param {(item: T) => Child} draw @param {number} [shown] */
  function section(title, items, draw, shown = LINES) {
    if (!items?.length) return null;
    return h("section", null, h("h3", null, title, items.length > 1 && h("span", null, items.length)), h("ul", null, items.slice(0, shown).map(draw)),
      items.length > shown && fold("details", title, unfolded, `${items.length - shown} more`, () => h("ul", null, items.slice(shown).map(draw))));
  }

  /** @param {Quote} q */
  function quote(q) {
    // An inherited quote's turn is one of another session.
    const note = [q.from && `from ${q.from} t${q.turn}`, q.note].filter(Boolean).join(" · ");
    return line("", q.from ? 0 : q.turn, h("p.quote", null, inline(q.text)), note && h("small", null, note));
  }

  /** @param {Check} check */
  const checkLine = (check) => line(check.result, check.turn, h("code.clamped", { title: check.command }, check.command),
    check.errors?.map((error) => h("small.clamped", null, error)),
    check.passed_later_at ? h("small", null, `passed later, at t${check.passed_later_at}`) : check.edits_after > 0 && h("small", null, count(check.edits_after, "edit") + " since"));

  const shared = overlapsOf(session);
  /** @param {ChangedFile} file */
  function fileLine(file) {
    const others = shared.find((o) => ["", folder + "/", folder + "\\"].some((start) => o.path === start + file.path))?.sessions.filter((key) => key.session_id !== session.session_id);
    const facts = [file.from && "from " + file.from, file.transient && "created, then removed", file.edits > 1 && count(file.edits, "edit"),
      file.commit && "in commit " + file.commit, file.uncommitted && "uncommitted", file.since].filter(Boolean);
    return line(file.change, file.turn, h("code", null, file.path.split(/(?<=[\\/])/).map((part) => [part, h("wbr")])), facts.length > 0 && h("small.beside", null, facts.join(" · ")),
      others && h("small.also", null, "also changed by ", others.map((key) => [mention(key), " "])));
  }

  return [
    section("Goal", digest.goal ? [{ turn: digest.goal_turn, text: digest.goal, from: digest.goal_from }] : [], quote),
    section("Latest request", digest.latest_request ? [digest.latest_request] : [], quote),
    section("Changed files", digest.files, fileLine),
    section("Checks", digest.checks, checkLine, 4),
    section("Tasks", digest.tasks, (task) => line(task.status, 0, task.text)),
    section("Your rules and choices", digest.rules, quote, 4),
    section("Findings, newest first", digest.findings, quote, 3),
    section("Tried and dropped", digest.dropped, quote, 3),
    section("Other requests", digest.requests, quote, 3),
    section("Background", digest.background, quote, 2),
    section("Last words", digest.last_words ? [digest.last_words] : [], quote),
  ];
}
