// Keeps an answer of the server fresh, and asks the less often the longer the answer takes.

/** After an answer, a change waits this many times as long as the answer took. */
const REST = 2;
/** The same for an answer that is only asked for again because it has aged. */
const IDLE_REST = 10;
const LONGEST_REST = 15_000;

export class Follower {
  #load;
  #maxAge;
  #isBusy = false;
  /** @type {string | undefined} */
  #loadedFor;
  #restUntil = 0;
  #freshUntil = 0;

  /** @param {() => Promise<unknown>} load @param {number} [maxAge] for what changes without a new stamp */
  constructor(load, maxAge = Infinity) {
    this.#load = load;
    this.#maxAge = maxAge;
  }

  /** Loads again if that is due. A load that fails is due again. @param {string} stamp changes with the answer */
  async follow(stamp) {
    const start = Date.now();
    const dueAt = stamp === this.#loadedFor ? this.#freshUntil : this.#restUntil;
    if (this.#isBusy || start < dueAt) return;
    this.#isBusy = true;
    this.#loadedFor = stamp;
    await this.#load().catch(() => this.expire());
    this.#isBusy = false;
    const end = Date.now();
    this.#restUntil = end + Math.min(REST * (end - start), LONGEST_REST);
    this.#freshUntil = end + Math.max(this.#maxAge, Math.min(IDLE_REST * (end - start), LONGEST_REST));
  }

  /** Makes the next call of follow load. */
  expire() {
    this.#loadedFor = undefined;
    this.#restUntil = 0;
  }
}
