// Sending the cells that are drawn.

import { attempt } from "../shared/notices.js";

/** @import { Cell } from "./numbers.js" */
/** @import { LifeConnection } from "./protocol.js" */

const MOST_CELLS_AT_ONCE = 8000;

/** One drag of the pencil or the eraser, which is undone as a whole. */
export class Stroke {
  /** @type {Cell[]} */
  #unsent;
  #connection;
  #last;
  #state;
  #isSending = false;
  #continues = false;

  /**
   * @param {LifeConnection} connection
   * @param {Cell} cell
   * @param {number} state
   */
  constructor(connection, cell, state) {
    this.#connection = connection;
    this.#state = state;
    this.#last = cell;
    this.#unsent = [cell];
    this.#send();
  }

  /**
   * Draws along a straight line, since a quick hand skips cells.
   * @param {Cell} cell
   */
  extendTo(cell) {
    const [[x, y], right, down] = [
      this.#last,
      Number(cell[0] - this.#last[0]),
      Number(cell[1] - this.#last[1]),
    ];
    const steps = Math.max(Math.abs(right), Math.abs(down));
    for (let step = 1; step <= steps && steps < MOST_CELLS_AT_ONCE; step++) {
      this.#unsent.push([
        x + BigInt(Math.round((right * step) / steps)),
        y + BigInt(Math.round((down * step) / steps)),
      ]);
    }
    this.#last = cell;
    this.#send();
  }

  /** Sends one message at a time, so that a large pattern gets few long ones. */
  async #send() {
    if (this.#isSending || this.#unsent.length === 0) return;
    const [origin] = this.#unsent;
    const cells = this.#unsent
      .splice(0, MOST_CELLS_AT_ONCE)
      .map(([x, y]) => [Number(x - origin[0]), Number(y - origin[1])]);
    this.#isSending = true;
    await attempt(() =>
      this.#connection.ask({
        type: "draw",
        origin,
        cells,
        state: this.#state,
        continues: this.#continues,
      }),
    );
    [this.#isSending, this.#continues] = [false, true];
    this.#send();
  }
}
