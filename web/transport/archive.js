// The page's copy of its player's document, from which another worker can start. See `archive.rs` in the player.

import { notify } from "../shared/notices.js";

/** @import { Blobs, Store } from "../shared/start.js" */

/**
 * What the worker adds to the last save.
 * @typedef {object} Save
 * @property {number[]} blobs All that are in use.
 * @property {[number, number][]} added The number and the length of each in `bytes`.
 * @property {boolean} isDrawn
 * @property {boolean} hasAllUndo
 * @property {Uint8Array} bytes
 */

/** A player that is deep in a step saves nothing, and must not keep the user on the page. In milliseconds. */
const LONGEST_WAIT = 5000;

export class Archive {
  /** @type {Blobs} */
  blobs = new Map();
  #store;
  /** The changes that the player has made, and how many of them the blobs have, and the store. */
  #changes = { made: 0, saved: 0, stored: 0 };
  #hasAllUndo = true;
  #isDrawn = false;
  /** @type {(() => void) | undefined} */
  #withdrawWarning;

  /** @param {Store} store */
  constructor(store) {
    this.#store = store;
  }

  /** Takes what was stored before a reload, if anything. */
  async open() {
    this.blobs = await this.#store.read().catch(() => new Map());
  }

  /** What a new worker would lack, if anything. */
  loss() {
    if (this.#changes.saved < this.#changes.made) return "your last changes";
    return this.#hasAllUndo ? undefined : "some steps of undo";
  }

  /** Whether a reload would lose some of the user's work. */
  isAtRisk() {
    return this.#isStoreBehind() || (this.#isDrawn && !this.#hasAllUndo);
  }

  /** Waits for the changes that are on their way to the store. */
  async untilStored() {
    const deadline = performance.now() + LONGEST_WAIT;
    // With a warning up, the store is known not to get them.
    while (this.#isStoreBehind() && !this.#withdrawWarning && performance.now() < deadline)
      await new Promise((done) => setTimeout(done, 20));
  }

  /** @param {string} [cause] Why the change cannot be saved. Without one, it soon will be. */
  noteChange(cause) {
    this.#changes.made++;
    if (cause) this.#warn(cause);
  }

  /** A new worker has only what the blobs have. */
  noteRestart() {
    const { saved, stored } = this.#changes;
    [this.#changes.made, this.#hasAllUndo] = [saved, true];
    if (stored === saved) this.#endWarning();
  }

  /** @param {Save} save */
  async add({ blobs, added, isDrawn, hasAllUndo, bytes }) {
    let end = 0;
    const all = new Map(this.blobs);
    for (const [number, length] of added) all.set(number, bytes.slice(end, (end += length)));
    this.blobs = new Map([...all].filter(([number]) => blobs.includes(number)));
    const { made } = this.#changes;
    [this.#changes.saved, this.#hasAllUndo, this.#isDrawn] = [made, hasAllUndo, isDrawn];
    try {
      await this.#store.write(this.blobs, isDrawn);
    } catch {
      // Nothing is lost with a pattern that has only been looked at.
      if (isDrawn) return this.#warn("the browser refuses its storage");
    }
    this.#changes.stored = made;
    if (made === this.#changes.made) this.#endWarning();
  }

  /**
   * What was stored stays, for a release that can read it.
   * @param {string} cause
   */
  abandon(cause) {
    this.blobs = new Map();
    this.#store.beginAnother();
    notify(`What this page had kept cannot be opened: ${cause}.`);
  }

  #isStoreBehind() {
    return this.#changes.stored < this.#changes.made;
  }

  /** @param {string} cause */
  #warn(cause) {
    this.#withdrawWarning ??= notify(
      `A reload would lose this, since ${cause}. Save it as a file.`,
    );
  }

  #endWarning() {
    this.#withdrawWarning?.();
    this.#withdrawWarning = undefined;
  }
}
