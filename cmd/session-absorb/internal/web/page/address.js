// The page's own addresses, which hold the view, its filters and its target.

import { pathOf } from "./api.js";

/** A command is known by this many of its first characters. */
const CALL_START = 60;

export function readAddress() {
  const hash = location.hash || "#/";
  const [path, query] = hash.split("?");
  return { hash, path, params: new URLSearchParams(query) };
}

/**
 * Returns the present address with some parameters changed.
 * @param {Record<string, string | number>} changes "" removes one
 */
export function linkWith(changes) {
  const { path, params } = readAddress();
  for (const [name, value] of Object.entries(changes)) {
    if (value === "") params.delete(name);
    else params.set(name, String(value));
  }
  return path + (params.size ? "?" + params : "");
}

/** @param {Key} key @param {Partial<Target>} [target] */
export function linkTo(key, { turn, file, call, query, words, tool } = {}) {
  const fields = { turn, file, call: call?.slice(0, CALL_START), q: query, words: words?.join(" "), tool };
  const params = new URLSearchParams();
  for (const [name, value] of Object.entries(fields)) {
    if (value) params.set(name, String(value));
  }
  return `#/session/${pathOf(key)}` + (params.size ? "?" + params : "");
}

/** Reads what linkTo wrote. @param {URLSearchParams} params @returns {Target} */
export function targetOf(params) {
  return {
    turn: Math.max(0, Math.trunc(Number(params.get("turn"))) || 0),
    file: params.get("file") ?? "",
    call: params.get("call") ?? "",
    query: params.get("q") ?? "",
    words: params.get("words")?.split(" ").filter(Boolean) ?? [],
    tool: params.get("tool") ?? "",
  };
}
