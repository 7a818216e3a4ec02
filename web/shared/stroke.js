// Sending the cells that are drawn.

import { attempt } from "./notices.js";

/** @import { Connection } from "./connection.js" */
/** @import { Cell } from "./numbers.js" */

const MOST_CELLS_AT_ONCE = 8000;

/**
 * The cells of a straight line, but for its first.
 * @param {Cell} from
 * @param {Cell} to
 * @returns {Cell[]}
 */
export function lineAfter([x, y], to) {
  const [right, down] = [Number(to[0] - x), Number(to[1] - y)];
  const steps = Math.max(Math.abs(right), Math.abs(down));
  return Array.from({ length: steps < MOST_CELLS_AT_ONCE ? steps : 0 }, (_, index) => [
    x + BigInt(Math.round((right * (index + 1)) / steps)),
    y + BigInt(Math.round((down * (index + 1)) / steps)),
  ]);
}

/** One drag of a tool that draws, which is undone as a whole. */
export class Stroke {
  #unsent;
  #connection;
  #last;
  #brush;
  #isSending = false;
  #continues = false;

  /**
   * @param {Connection} connection
   * @param {Cell[]} cells
   * @param {{ state: number, radius?: number }} brush
   */
  constructor(connection, cells, brush) {
    this.#connection = connection;
    this.#brush = brush;
    this.#last = cells[cells.length - 1];
    this.#unsent = cells;
    this.#send();
  }

  /**
   * Draws along a straight line, since a quick hand skips cells.
   * @param {Cell} cell
   */
  extendTo(cell) {
    this.#unsent.push(...lineAfter(this.#last, cell));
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
    const request = { type: "draw", origin, cells, ...this.#brush, continues: this.#continues };
    await attempt(() => this.#connection.ask(request));
    [this.#isSending, this.#continues] = [false, true];
    this.#send();
  }
}
