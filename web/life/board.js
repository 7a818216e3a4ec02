// Where a bounded board is. It is centred on (0, 0), and can be infinite along one axis.

import { overlap } from "../shared/numbers.js";

/** @import { Area } from "../shared/numbers.js" */
/** @import { Scene } from "./protocol.js" */

/**
 * `area`, but with the board's extent along each axis on which that has an end.
 * @param {Area} area
 * @param {Scene} scene
 * @returns {Area}
 */
export function boardAlong(area, { board: [width, height] }) {
  return {
    ...area,
    ...(width ? { x: -(BigInt(width) / 2n), width: BigInt(width) } : {}),
    ...(height ? { y: -(BigInt(height) / 2n), height: BigInt(height) } : {}),
  };
}

/**
 * The part of `area` that is on the board, if any is.
 * @param {Area} area
 * @param {Scene} scene
 * @returns {Area | null}
 */
export const onBoard = (area, scene) => overlap(area, boardAlong(area, scene));
