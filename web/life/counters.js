// The generation and the population, and what is under the pointer.

import { byId, setText } from "../shared/dom.js";
import { readable } from "../shared/numbers.js";
import { paced } from "../shared/pacing.js";

/** @import { LifeConnection } from "./protocol.js" */
/** @import { Stage } from "./stage.js" */

/**
 * @param {LifeConnection} connection
 * @param {Stage} stage
 */
export function bindCounters(connection, { camera, marks, onDraw }) {
  const { received } = connection;
  /** What was last counted, and what it was counted for. */
  let [contents, subject] = ["", ""];

  function scale() {
    const { zoom } = camera.pose;
    if (zoom >= 0) return `${Number(camera.cellSize.toPrecision(2))} px a cell`;
    const cells = Number((2 ** -zoom).toPrecision(2)).toLocaleString("en");
    return `${zoom < -20 ? `2^${Math.round(-zoom)}` : cells} cells a px`;
  }

  /** The cell under the pointer, or the square of those in its pixel. */
  function areaPointedAt() {
    if (!marks.pointer) return undefined;
    const [[x, y], side] = [camera.cellAt(marks.pointer), 1n << BigInt(camera.level)];
    return { x: x - side / 2n, y: y - side / 2n, width: side, height: side };
  }

  function show() {
    const [x, y] = marks.pointer ? camera.cellAt(marks.pointer).map((at) => readable(at, 12)) : [];
    setText("whereabouts", x ? `${scale()}   x ${x}   y ${y}   ${contents}` : scale());
  }

  const count = paced(
    async () => {
      const area = areaPointedAt();
      if (!area) return;
      const { population = "0", state } = await connection.query({
        type: "count",
        selection: { area, floats: false },
      });
      contents = area.width > 1n ? `population ${readable(population)}` : `state ${state}`;
      show();
    },
    () => 50,
  );

  onDraw(() => {
    const next = [
      Object.values(areaPointedAt() ?? {}),
      received.frame?.generation,
      received.status?.population,
    ].join();
    if (subject !== next) count();
    subject = next;
    show();
  });

  connection.on("status", (status) => {
    for (const id of /** @type {const} */ (["generation", "population"])) {
      setText(id, readable(status[id]));
      byId(id).title = readable(status[id], 60);
    }
  });
}
