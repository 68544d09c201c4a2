// The digest beside a transcript. The server says what its sections are, and each line links to its turn.

import { linkTo } from "./address.js";
import { rowNamed } from "./board.js";
import { h } from "./dom.js";
import { fold, mark, mentionNamed } from "./parts.js";
import { inline } from "./prose.js";

/** A longer section is folded after this many lines. */
const LINES = 8;

/** @param {Overview} overview @param {SharedFile[]} shared @param {Set<string>} unfolded */
export function digestSections({ session, digest }, shared, unfolded) {
  /** @param {DigestSection} section */
  function draw({ heading, lines }) {
    // What follows the first comma or bracket qualifies the title, and changes as the session goes on.
    const [, title, hint] = /^(.+?)(?:,? (\(.*)|, (.*))?$/s.exec(heading)?.filter(Boolean) ?? [];
    /** @param {DigestLine[]} some */
    const list = (some) =>
      h(
        "ul",
        null,
        some.map((line) => item(line, session, shared)),
      );
    const rest = lines.slice(LINES);
    return h(
      "section",
      null,
      h("h3", { "aria-label": heading }, title, " ", hint && h("span", null, hint)),
      list(lines.slice(0, LINES)),
      rest.length > 0 && fold("details", title, unfolded, `${rest.length} more`, () => list(rest)),
    );
  }
  return digest.sections.map(draw);
}

/** @param {DigestLine} line @param {Key} session @param {SharedFile[]} shared */
function item(line, session, shared) {
  const rivals = shared.find((file) => file.path === line.path)?.sessions;
  return h(
    "li",
    null,
    line.mark && mark(line.mark),
    h(
      "div",
      { dir: "auto" },
      textOf(line),
      line.errors?.map((error) => h("small.clamped", null, error)),
      line.note && h(line.path ? "small.beside" : "small", null, line.note),
      rivals &&
        h(
          "small.also",
          null,
          "also changed by ",
          rivals.map((name) => [mentionNamed(name), " "]),
        ),
    ),
    turnLink(line, session),
  );
}

/** @param {DigestLine} line */
function textOf({ text, path, is_call, role, speaker }) {
  if (path)
    return h(
      "code",
      null,
      text.split(/(?<=[\\/])/).map((part) => [part, h("wbr")]),
    );
  if (is_call) return h("code.clamped", { title: text }, text);
  return h("p.quote", null, speaker && [h("b", null, speaker), " "], role === "assistant" ? inline(text) : text);
}

/**
 * An inherited line's turn is one of the session that it is from.
 * @param {DigestLine} line
 * @param {Key} session
 */
function turnLink({ turn, from, path, is_call, text }, session) {
  const label = [from, turn > 0 && "t" + turn].filter(Boolean).join(" ");
  const owner = from ? rowNamed(from) : session;
  if (!label || !owner) return label && h("span.number", null, label);
  const href = linkTo(owner, { turn, file: path, call: is_call ? text : "" });
  return h("a.number", { href, "data-id": href }, label);
}
