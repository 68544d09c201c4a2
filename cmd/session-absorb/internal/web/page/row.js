// A session as one line of a list.

import { pathOf } from "./api.js";
import { overlapsOf, parentOf } from "./board.js";
import { h } from "./dom.js";
import { alias, copy, count, dot, linkTo, stateOf, STATES } from "./parts.js";
import { age } from "./time.js";

/** @param {Row} row @param {string} [place] the branch, unless a list mixes projects */
export function sessionRow(row, place = row.branch) {
  const state = stateOf(row);
  const parent = parentOf(row);
  const shared = overlapsOf(row);
  /** @param {string} key @param {string} verb */
  const copier = (key, verb) => /^[\w-]+$/.test(row.name) && h("span", {
    hidden: true, "data-key": key,
    click: (/** @type {Event} */ event) => (event.preventDefault(), copy(`sa ${verb} ${row.name}`)),
  });
  return h("a.row." + state, { href: linkTo(row), "data-stop": true, "data-id": pathOf(row) },
    dot(state),
    alias(row.source, row.name),
    h("span.title", { title: row.title, dir: "auto" }, row.title || "Untitled"),
    h("span.tags", null,
      state !== "idle" && h("span.tag." + state, null, STATES[state]),
      shared.length > 0 && h("span.tag.shared", { title: shared.map((o) => o.path).join("\n") }, count(shared.length, "shared file")),
      parent && h("span.tag", null, "fork of " + parent.name),
      row.origin && h("span.tag", null, "from " + (row.origin.alias_code ?? "another machine")),
      row.archived && h("span.tag", null, "archived")),
    h("span.place", { title: place }, place),
    age(row.updated),
    copier("c", "digest"),
    copier("r", "resume"));
}
