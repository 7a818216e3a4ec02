// Where a bounded board is. It is centred on (0, 0), and can be infinite along one axis.

/** @import { Area } from "./numbers.js" */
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
export function onBoard(area, scene) {
  const board = boardAlong(area, scene);
  const [x, y] = [area.x > board.x ? area.x : board.x, area.y > board.y ? area.y : board.y];
  const [width, height] = [
    [area.x + area.width - x, board.x + board.width - x],
    [area.y + area.height - y, board.y + board.height - y],
  ].map(([one, other]) => (one < other ? one : other));
  return width > 0n && height > 0n ? { x, y, width, height } : null;
}
