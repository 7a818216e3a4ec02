// Offering what was drawn before the server last stopped, or in a tab that is now closed.

import { notify } from "./notices.js";

/** @import { Connection } from "./connection.js" */
/** @import { Drawing, Drawings } from "./protocol.js" */

/**
 * @param {Connection} connection
 * @returns {Drawings}
 */
function ofServer(connection) {
  /** @type {Drawing | null | undefined} */
  let next;
  connection.on("hello", ({ drawing }) => (next = drawing));
  /** @param {string} type */
  const command = (type) => async (/** @type {string} */ name) => {
    next = (await connection.ask({ type, name })).drawing;
  };
  return { latest: async () => next, restore: command("restore"), discard: command("discard") };
}

/** @param {Connection} connection */
export function offerDrawings(connection) {
  const drawings = connection.transport.drawings ?? ofServer(connection);
  let withdraw = () => {};

  async function offer() {
    // A browser that forbids storage has nothing to offer.
    const drawing = await drawings.latest().catch(() => undefined);
    withdraw();
    if (!drawing) return;
    const { name, time } = drawing;
    const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const offers = [
      { label: "Restore", run: () => drawings.restore(name).then(offer) },
      { label: "Discard", run: () => drawings.discard(name).then(offer) },
      { label: "Later", run: () => withdraw() },
    ];
    withdraw = notify(`Your drawing of ${when} was kept.`, { offers, seconds: 3600 });
  }

  connection.on("hello", offer);
}
