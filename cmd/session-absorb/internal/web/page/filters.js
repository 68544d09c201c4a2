// What stands above the list of threads: its filters, and the files that several changed.

import { linkWith } from "./address.js";
import { pathOf } from "./api.js";
import { board, projectName, rowOf } from "./board.js";
import { h } from "./dom.js";
import { alias, count, mention, mentionNamed, within } from "./parts.js";
import { dot, labelOf, stateOf } from "./state.js";
import { threadsOf } from "./status.js";

const FILES = 3;

/** @param {Row} row @param {string} show a state, or "shared" @param {string} project */
export function fits(row, show, project) {
  if (show !== "shared") return stateOf(row) === show;
  return threadsOf(project).some(({ session, shared_files }) => shared_files.length > 0 && rowOf(session) === row);
}

/** @param {Row[]} rows @param {string} chosen @param {string} project */
export function stateFilters(rows, chosen, project) {
  /** @param {string} show */
  function chip(show) {
    const isChosen = show === chosen;
    const n = rows.filter((row) => fits(row, show, project)).length;
    if (show === "failed" && n === 0 && !isChosen) return null;
    const attributes = {
      href: linkWith({ show: isChosen ? "" : show }),
      "aria-current": isChosen,
      "data-id": "show/" + show,
    };
    return h(n > 0 ? "a.chip" : "a.chip.none", attributes, dot(show), h("b", null, n), labelOf(show) ?? "Same files");
  }
  return h("div.chips", null, ["working", "waiting", "limit", "failed", "shared"].map(chip));
}

/** @param {Row[]} rows @param {string} chosen */
export function cliFilters(rows, chosen) {
  /** @param {CLI} cli */
  function chip({ source, name }) {
    const isChosen = source === chosen;
    const attributes = {
      href: linkWith({ cli: isChosen ? "" : source }),
      "aria-current": isChosen,
      "data-id": "cli/" + source,
    };
    return h("a.chip.plain", attributes, alias(source, ""), name);
  }
  const used = new Set(rows.map((row) => row.source)).add(chosen);
  return h("div.chips", null, board.clis.filter((cli) => used.has(cli.source)).map(chip));
}

/** @param {Row[]} rows @param {string} project @param {boolean} isWhole */
export function sharedFiles(rows, project, isWhole) {
  const listed = new Set(rows.map(pathOf));
  const named = new Set();
  /** @type {{thread: ThreadStatus, file: SharedFile}[]} */
  const found = [];
  for (const thread of threadsOf(project).filter(({ session }) => listed.has(pathOf(session)))) {
    // Each of a file's threads reports it.
    const files = thread.shared_files.filter((file) => !file.sessions.some((name) => named.has(name)));
    found.push(...files.map((file) => ({ thread, file })));
    named.add(rowOf(thread.session)?.name);
  }
  if (found.length === 0) return null;
  const shown = isWhole ? found : found.slice(0, FILES);
  const hidden = found.length - shown.length;
  return h(
    "section.card.overlaps",
    null,
    h("header", null, h("h2", null, "Changed by more than one thread")),
    shown.map(({ thread, file }) => sharedLine(thread, file)),
    hidden > 0 && h("a.more", { href: linkWith({ show: "shared" }) }, count(hidden, "more file")),
  );
}

/** @param {ThreadStatus} thread @param {SharedFile} file */
function sharedLine({ session }, file) {
  return h(
    "p",
    null,
    h("span.faint", null, projectName(rowOf(session)?.projects[0] ?? "")),
    h("code", null, within(file.path, session.cwd)),
    mention(session),
    file.sessions.map(mentionNamed),
  );
}
