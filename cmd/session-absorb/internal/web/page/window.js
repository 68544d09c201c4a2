// The run of a session's turns that the page holds. It grows by pages, and takes in changes.

import { ask, NotFound } from "./api.js";

/** As many as the server sends at once. */
const PAGE = 60;
/** A window does not grow past this many turns. */
const MOST = 10 * PAGE;
/** How many turns are loaded before the one that a link names. */
const LEAD = 20;
/** How many of the last turns are loaded again after a change, since a call's result comes later. */
const RECENT = PAGE / 2;

export class TurnWindow {
  /** @type {Turn[]} */
  #turns = [];
  /**
   * The turns that were asked for whole, each with the JSON of its cut form then.
   * @type {Map<number, {cut: string, query: string, turn: Turn}>}
   */
  #whole = new Map();
  #path;
  total = 0;

  /** @param {string} path the session's */
  constructor(path) {
    this.#path = path;
  }

  get first() {
    return this.#turns[0]?.turn ?? 1;
  }

  get last() {
    return this.#turns.at(-1)?.turn ?? 0;
  }

  get turns() {
    return this.#turns.map((turn) => this.#whole.get(turn.turn)?.turn ?? turn);
  }

  /** @param {number} number @returns {Turn | undefined} */
  turn(number) {
    return this.turns[number - this.first];
  }

  /**
   * Moves to a turn unless it has it. For 0, or one that the session lacks, it moves to the end.
   * @param {number} number
   */
  async moveTo(number) {
    if (this.turn(number)) return;
    this.#turns = await this.#loadOrLast(number ? `${Math.max(1, number - LEAD)}-` : "");
    await this.#updateWhole();
  }

  async addEarlier() {
    if (this.first === 1) return;
    const page = await this.#load(`${Math.max(1, this.first - PAGE)}-${this.first - 1}`);
    this.#turns = [...page, ...this.#turns].slice(0, MOST);
  }

  async addLater() {
    if (this.last >= this.total) return;
    const page = await this.#load(`${this.last + 1}-`);
    this.#turns = [...this.#turns, ...page].slice(-MOST);
  }

  /**
   * @param {number} number
   * @param {string} query a search, whose matches are kept from a text that is too long even so
   */
  async addWhole(number, query) {
    const cut = this.#turns[number - this.first];
    if (!cut?.cut) return;
    const [turn] = await this.#load(number + "&" + new URLSearchParams({ whole: "", q: query }));
    this.#whole.set(number, { cut: JSON.stringify(cut), query, turn });
  }

  /**
   * Takes in a change of the transcript, which may also have been rewound. Turns are
   * dropped only while the reader follows the end.
   * @param {() => boolean} isFollowing
   */
  async update(isFollowing) {
    const wasAtEnd = this.last >= this.total;
    const from = Math.max(this.first, this.last - RECENT);
    const page = await this.#loadOrLast(`${from}-${wasAtEnd ? "" : this.last}`);
    this.#turns = [...this.#turnsBefore(page[0]), ...page];
    while (wasAtEnd && this.last < this.total && this.#turns.length < MOST) {
      if (isFollowing() && this.total - this.last > PAGE) break;
      this.#turns.push(...(await this.#load(`${this.last + 1}-`)));
    }
    const end = isFollowing() && this.last < this.total ? await this.#load("") : [];
    await this.#updateWhole();
    if (isFollowing())
      this.#turns = (end.length > 0 ? [...this.#turnsBefore(end[0]), ...end] : this.#turns).slice(-MOST);
    else this.#turns = this.#turns.slice(0, MOST);
  }

  /** Returns none if the window has another turn in its place, or none there. @param {Turn | undefined} turn */
  #turnsBefore(turn) {
    const at = this.#turns.findIndex(
      (own) => own.turn === turn?.turn && own.time === turn.time && own.role === turn.role,
    );
    return this.#turns.slice(0, Math.max(at, 0));
  }

  async #updateWhole() {
    for (const [number, { cut, query }] of [...this.#whole]) {
      const now = this.#turns[number - this.first];
      if (JSON.stringify(now) === cut) continue;
      if (now?.cut) await this.addWhole(number, query);
      else this.#whole.delete(number);
    }
  }

  /** @param {string} range */
  async #load(range) {
    /** @type {TurnPage} */
    const page = await ask(`sessions/${this.#path}/turns?range=${range}`);
    this.total = page.total;
    return page.turns;
  }

  /** @param {string} range */
  async #loadOrLast(range) {
    try {
      return await this.#load(range);
    } catch (error) {
      if (error instanceof NotFound) return this.#load("");
      throw error;
    }
  }
}
