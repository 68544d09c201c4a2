// The inbox: every handoff, whoever it is for.

import { linkWith } from "./address.js";
import { ask, messageOf } from "./api.js";
import { askNow, board, cliOf } from "./board.js";
import { fill, h, reconcile, refill } from "./dom.js";
import { command, count, empty, mention, toast } from "./parts.js";
import { age } from "./time.js";

const EARLIER = 10;
const MORE = 50;

/** @returns {View} */
export function inboxView() {
  const notice = h("div");
  const cards = h("div");
  const more = h("div");
  /**
   * The handoffs that have waited during this visit. Each keeps its place, so none slides under the pointer.
   * @type {Set<number>}
   */
  const onTop = new Set();
  return {
    node: h("div.column.narrow", null, notice, cards, more),
    enter: () => onTop.clear(),
    draw(params) {
      for (const { id, status } of board.handoffs) {
        if (status === "pending") onTop.add(id);
      }
      const waiting = [...onTop].flatMap((id) => board.handoffs.find((handoff) => handoff.id === id) ?? []);
      const earlier = board.handoffs.filter((handoff) => !onTop.has(handoff.id));
      const limit = Number(params.get("earlier")) || EARLIER;
      const hidden = earlier.length - limit;
      refill(notice, noticeOf(waiting));
      reconcile(cards, [...waiting, ...earlier.slice(0, limit)], card);
      refill(
        more,
        hidden > 0 && h("a.more", { href: linkWith({ earlier: limit + MORE }) }, count(hidden, "earlier handoff")),
      );
    },
  };
}

/** @param {Handoff[]} waiting */
function noticeOf(waiting) {
  if (board.inbox_error) return empty("The inbox cannot be read", board.inbox_error);
  if (waiting.length > 0) return null;
  const advice = "To leave a session's work for another, run this in its folder:";
  return empty("Nothing is waiting", advice, command('sa handoff --pending "what is left"'));
}

/** @param {Handoff} handoff */
function card(handoff) {
  const { id, ack, status, folder } = handoff;
  const pending = handoff.require_ack ? "needs an ack" : "waiting";
  return h(
    "article.card.handoff." + status,
    { tabindex: -1, "data-stop": true, "data-id": "handoff/" + id },
    h(
      "header",
      null,
      h("span.faint", null, "#" + id),
      h("h2", { dir: "auto" }, handoff.title || "Untitled"),
      h("span.tag." + status, null, status === "pending" ? pending : status),
      age(handoff.created_at),
    ),
    h(
      "p.route",
      null,
      ["From ", mention(handoff, handoff.alias_code)],
      [" for ", receiver(handoff)],
      folder && [" in ", h("code", null, folder)],
    ),
    notes(handoff),
    brief(id),
    h("footer", null, command(`sa inbox ${id}`, "c"), ack ? receipt(ack, handoff.ack_by) : ackForm(id)),
  );
}

/** @param {Handoff} handoff */
function notes(handoff) {
  /** @param {"done" | "pending" | "blocked"} kind */
  function entry(kind) {
    const lines = (handoff[kind] ?? []).map((note) => h("p", { dir: "auto" }, note));
    const derived = handoff.derived?.includes(kind) && h("small", null, "derived");
    return lines.length > 0 && [h("dt." + kind, null, kind, derived), h("dd", null, lines)];
  }
  return h("dl.notes", null, entry("done"), entry("pending"), entry("blocked"));
}

/** @param {Handoff} handoff */
function receiver({ target_cli: source, target_session_id: id }) {
  if (!id) return source ? cliOf(source).name : "any CLI";
  return mention(board.sessions.find((row) => row.session_id === id) ?? { source: source ?? "", session_id: id });
}

/** A brief quotes what people typed, so only its headings are set. @param {number} id */
function brief(id) {
  /** @param {string} part @param {number} i */
  const block = (part, i) => (i % 2 ? h("h4", null, part) : part.trim() && h("p", { dir: "auto" }, part.trim()));
  const text = h("div.prose");
  function toggle() {
    if (text.firstChild) return;
    ask("handoffs/" + id).then(
      (/** @type {{text: string}} */ page) => fill(text, page.text.split(/^#+ (.*)$/m).map(block)),
      (error) => fill(text, messageOf(error)),
    );
  }
  return h("details.brief", { toggle }, h("summary", { "data-key": "o" }, "The whole brief"), text);
}

/** @param {Ack} ack @param {string} [name] */
function receipt(ack, name) {
  const by = ack.session_id && ["by ", mention(ack, name), " "];
  return h("p.receipt", null, "Acknowledged ", by, age(ack.at), ack.note && [": ", h("q", null, ack.note)]);
}

/** @param {number} id */
function ackForm(id) {
  const draft = "note/" + id;
  const note = /** @type {HTMLInputElement} */ (
    h("input", { placeholder: "Add a note (optional)", "aria-label": "Note" })
  );
  note.value = sessionStorage.getItem(draft) ?? "";
  note.addEventListener("input", () => sessionStorage.setItem(draft, note.value));
  let isSent = false;

  /** The second click of a pair was meant for whatever the first one hit. @param {MouseEvent} event */
  function click(event) {
    if (event.detail > 1) event.preventDefault();
  }

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    if (isSent) return;
    isSent = true;
    try {
      const outcome = await ask(`handoffs/${id}/ack`, {
        method: "POST",
        body: JSON.stringify({ note: note.value.trim() }),
      });
      toast(
        outcome.first ? `Handoff ${id} is acknowledged` : `Handoff ${id} was already acknowledged by ${outcome.ack_by}`,
      );
      sessionStorage.removeItem(draft);
      askNow();
    } catch (error) {
      isSent = false;
      toast(messageOf(error));
    }
  }
  return h("form", { submit }, note, h("button.primary", { click, "data-key": "a" }, "Acknowledge"));
}
