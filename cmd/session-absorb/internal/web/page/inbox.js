// The inbox: every handoff, whoever it is for.

import { ask, messageOf } from "./api.js";
import { board, cliOf, refresh } from "./board.js";
import { fill, h, reconcile } from "./dom.js";
import { command, count, empty, linkWith, mention, toast } from "./parts.js";
import { prose } from "./prose.js";
import { age } from "./time.js";

const EARLIER = 10;

/** @returns {View} */
export function inboxView() {
  const [notice, cards, more] = [h("div"), h("div"), h("div")];
  return {
    node: h("div.column.narrow", null, notice, cards, more),
    draw(params) {
      const waiting = board.handoffs.filter((handoff) => handoff.status === "pending");
      const earlier = board.handoffs.filter((handoff) => handoff.status !== "pending");
      const limit = Number(params.get("earlier")) || EARLIER;
      fill(notice, board.inbox_error ? empty("The inbox cannot be read", board.inbox_error) : waiting.length === 0 &&
        empty("Nothing is waiting", "To leave a session's work for another, run this in its folder:", command('sa handoff --pending "what is left"')));
      reconcile(cards, [...waiting, ...earlier.slice(0, limit)], card);
      fill(more, earlier.length > limit && h("a.more", { href: linkWith({ earlier: limit + 50 }) }, count(earlier.length - limit, "earlier handoff")));
    },
  };
}

/** @param {Handoff} handoff */
function card(handoff) {
  const { id, ack, status } = handoff;
  return h("article.card.handoff." + status, { tabindex: -1, "data-stop": true, "data-id": "handoff/" + id },
    h("header", null,
      h("span.faint", null, "#" + id), h("h2", { dir: "auto" }, handoff.title || "Untitled"),
      h("span.tag." + status, null, status !== "pending" ? status : handoff.require_ack ? "needs an ack" : "waiting"), age(handoff.created_at)),
    h("p.route", null, "From ", mention(handoff, handoff.alias_code), " for ", receiver(handoff), handoff.folder && [" in ", h("code", null, handoff.folder)]),
    h("dl.notes", null, /** @type {const} */ (["done", "pending", "blocked"]).map((kind) => Boolean(handoff[kind]?.length) && [
      h("dt." + kind, null, kind, handoff.derived?.includes(kind) && h("small", null, "derived")),
      h("dd", null, handoff[kind]?.map((note) => h("p", { dir: "auto" }, note))),
    ])),
    brief(id),
    h("footer", null, command(`sa inbox ${id}`, "c"), ack
      ? h("p.receipt", null, "Acknowledged ", ack.session_id && ["by ", mention(ack, handoff.ack_by), " "], age(ack.at), ack.note && [": ", h("q", null, ack.note)])
      : ackForm(id)));
}

/** @param {Handoff} handoff */
function receiver({ target_cli: source, target_session_id: id }) {
  if (id) return mention(board.sessions.find((row) => row.session_id === id) ?? { source: source ?? "", session_id: id });
  return source ? cliOf(source).name : "any CLI";
}

/** @param {number} id */
function brief(id) {
  const text = h("div.prose");
  const load = () => ask("handoffs/" + id).then((page) => fill(text, prose(page.text)), (error) => fill(text, messageOf(error)));
  return h("details.brief", { toggle: () => text.firstChild || load() }, h("summary", { "data-key": "o" }, "The whole brief"), text);
}

/** @param {number} id */
function ackForm(id) {
  const note = /** @type {HTMLInputElement} */ (h("input", { placeholder: "Add a note (optional)", "aria-label": "Note" }));
  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    try {
      const receipt = await ask(`handoffs/${id}/ack`, { method: "POST", body: JSON.stringify({ note: note.value.trim() }) });
      toast(receipt.first ? `Handoff ${id} is acknowledged` : `Handoff ${id} was already acknowledged by ${receipt.ack_by}`);
      refresh();
    } catch (error) {
      toast(messageOf(error));
    }
  }
  return h("form", { submit }, note, h("button.primary", { "data-key": "a" }, "Acknowledge"));
}
