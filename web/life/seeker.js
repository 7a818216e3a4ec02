// Zooming in towards cells. A vast pattern is mostly empty, so a zoom at any fixed point would soon show nothing.

import { hasCell } from "../shared/numbers.js";

/** @import { Pixel } from "../shared/camera.js" */
/** @import { Area, Cell } from "../shared/numbers.js" */
/** @import { Viewport } from "../shared/viewport.js" */
/** @import { LifeConnection } from "./protocol.js" */

/**
 * Returns the function to call before each zoom in, with the pixel that is to stay still if the user chose one.
 * @param {LifeConnection} connection
 * @param {Viewport} viewport
 */
export function createSeeker(connection, { camera, redraw }) {
  let isSeeking = false;

  /**
   * @param {Area} area
   * @param {Cell} target
   * @returns {Promise<Cell | undefined>}
   */
  async function nearest(area, target) {
    const { cell } = await connection
      .query({ type: "nearest", area, target })
      .catch(() => ({ cell: undefined }));
    return cell && [BigInt(cell[0]), BigInt(cell[1])];
  }

  /** @param {Pixel | undefined} pixel */
  return async (pixel) => {
    const before = camera.atGoal();
    // Where single cells can be seen, the user may well be pointing at a place to draw in.
    if (isSeeking || (pixel && before.level === 0)) return;
    const anchor = pixel ?? [camera.width / 2, camera.height / 2];
    const { scene } = connection.received;
    isSeeking = true;
    // Further zooms that come meanwhile are covered by this answer.
    const cell = await nearest(before.areaInView(0), before.cellAt(anchor));
    isSeeking = false;
    const after = camera.atGoal();
    if (!cell || scene !== connection.received.scene || after.pose.zoom <= before.pose.zoom) return;
    if (hasCell(after.areaInView(-Math.min(camera.width, camera.height) / 8), cell)) return;
    camera.goal = after.showing(cell, anchor);
    redraw();
  };
}
