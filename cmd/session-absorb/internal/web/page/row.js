// A session as one row of a list, with its thread's status below it.

import { linkTo } from "./address.js";
import { pathOf } from "./api.js";
import { parentOf, rowOf } from "./board.js";
import { h } from "./dom.js";
import { alias, copy, count, mark, within } from "./parts.js";
import { dot, stateOf, stateTag } from "./state.js";
import { age } from "./time.js";

/** @param {Row} row @param {string} [place] its branch or its project @param {ThreadStatus} [thread] */
export function sessionRow(row, place, thread) {
  const state = stateOf(row);
  const attributes = { href: linkTo(row), "data-stop": true, "data-id": pathOf(row) };
  return h(
    "a.row." + state,
    attributes,
    dot(state),
    alias(row.source, row.name),
    h("span.title", { title: row.title, dir: "auto" }, row.title || "Untitled"),
    h("span.tags", null, stateTag(row), relationTags(row)),
    h("span.place", { title: place }, place),
    age(row.updated),
    thread && statusLine(row, thread),
    copier(row, "c", "digest"),
    copier(row, "r", "resume"),
  );
}

/** @param {Row} row */
function relationTags(row) {
  const parent = parentOf(row);
  const earlier = row.handover && rowOf(row.handover);
  const from = earlier?.name ?? (row.origin && (row.origin.alias_code ?? "another machine"));
  const tags = [
    parent && "fork of " + parent.name,
    from && "from " + from,
    row.continued_as && "continued as " + (row.continued_as.alias_code ?? row.continued_as.session_id),
    row.archived && "archived",
  ];
  return tags.map((text) => text && h("span.tag", null, text));
}

/** @param {Row} row @param {ThreadStatus} thread */
function statusLine(row, thread) {
  const { files, open_tasks: tasks, failing_checks: checks, shared_files: shared } = thread;
  /** @param {string[]} paths */
  const listed = (paths) => paths.map((path) => within(path, thread.session.cwd)).join("\n");
  const request = thread.requests.map(({ text }) => text).join(" … ");
  const isTitle = row.title.startsWith(request.replace(/…$/, ""));
  const commands = checks.map((check) => within(check.command, thread.session.cwd)).join(", ");
  const changed = count(files.length, "file") + (thread.outcomes_unknown ? " perhaps changed" : " changed");
  const rivals = [...new Set(shared.flatMap((file) => file.sessions))].join(", ");
  const parts = [
    !isTitle && h("q", { dir: "auto", title: request }, request),
    commands && h("span.failing", { title: commands }, mark("fail"), " ", h("code", null, commands)),
    tasks.length > 0 &&
      h("span", { title: tasks.map((task) => task.text).join("\n") }, count(tasks.length, "open task")),
    files.length > 0 && h("span", { title: listed(files) }, changed),
    rivals &&
      h("span.rivals", { title: listed(shared.map((file) => file.path)) }, `${shared.length} also by ${rivals}`),
  ];
  return parts.some(Boolean) && h("span.progress", null, parts);
}

/**
 * Binds a key to copying a command, if the row's name needs no quoting.
 * @param {Row} row
 * @param {string} key
 * @param {string} verb
 */
function copier(row, key, verb) {
  /** @param {Event} event */
  function click(event) {
    event.preventDefault();
    copy(`sa ${verb} ${row.name}`);
  }
  return /^[\w-]+$/.test(row.name) && h("span", { hidden: true, "data-key": key, click });
}
