// Offering what was drawn before the server last stopped.

import { notify } from "../shared/notices.js";

/** @import { Drawing, LifeConnection } from "./protocol.js" */

/** @param {LifeConnection} connection */
export function offerDrawings(connection) {
  let withdraw = () => {};

  /** @param {Drawing | null | undefined} drawing */
  function offer(drawing) {
    withdraw();
    if (!drawing) return;
    const { name, time } = drawing;
    const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const offers = ["Restore", "Discard"].map((label) => ({
      label,
      run: async () => offer((await connection.ask({ type: label.toLowerCase(), name })).drawing),
    }));
    const later = { label: "Later", run: () => withdraw() };
    withdraw = notify(`Your drawing of ${when} was kept.`, {
      offers: [...offers, later],
      seconds: 3600,
    });
  }

  connection.on("hello", ({ drawing }) => offer(drawing));
}
