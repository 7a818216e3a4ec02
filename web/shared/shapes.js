// The shapes of cells. Each cell has a box of one column by one row, which a shape may slant and
// stretch. Lengths are in columns.

/**
 * @typedef {object} Shape
 * @property {number} shear How far each row lies left of the row above.
 * @property {number} rowHeight
 * @property {Polygon[]} [polygons] For the cells an even and an odd way from the board's corner.
 * @property {number} [leastSize] The pixels to a column below which polygons would be too many to draw.
 */
/**
 * @typedef {object} Polygon
 * @property {number[]} centre From the top left of the cell's box.
 * @property {number[][]} corners From the centre.
 * @property {number} radius From the centre to the nearest point of an edge.
 */

const ROOT = Math.sqrt(3);

/**
 * @param {number} sides
 * @param {number} radius
 * @param {number[]} centre
 * @param {1 | -1} way Down or up to the first corner.
 * @returns {Polygon}
 */
function regular(sides, radius, centre, way) {
  const reach = radius / Math.cos(Math.PI / sides);
  const angles = Array.from({ length: sides }, (_, corner) => (2 * Math.PI * corner) / sides);
  const corners = angles.map((angle) => [reach * Math.sin(angle), way * reach * Math.cos(angle)]);
  return { centre, corners, radius };
}

const HEXAGON = regular(6, 1 / 2, [1 / 4, ROOT / 4], 1);

/** @type {Record<"square" | "hexagon" | "triangle", Shape>} */
export const SHAPES = {
  square: { shear: 0, rowHeight: 1 },
  hexagon: { shear: 1 / 2, rowHeight: ROOT / 2, leastSize: 9, polygons: [HEXAGON, HEXAGON] },
  triangle: {
    shear: 0,
    rowHeight: ROOT,
    leastSize: 6,
    polygons: [
      regular(3, 1 / ROOT, [1 / 2, 1 / ROOT], 1),
      regular(3, 1 / ROOT, [1 / 2, 2 / ROOT], -1),
    ],
  },
};
