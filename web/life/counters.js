// The generation and the population, above the cells.

import { byId, setText } from "../shared/dom.js";
import { readable } from "./numbers.js";

/** @import { LifeConnection } from "./protocol.js" */

/** @param {LifeConnection} connection */
export function bindCounters(connection) {
  connection.on("status", (status) => {
    for (const id of /** @type {const} */ (["generation", "population"])) {
      setText(id, readable(status[id]));
      byId(id).title = readable(status[id], 60);
    }
  });
}
