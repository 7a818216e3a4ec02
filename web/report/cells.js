// A report's packed cells, as a picture and as RLE.

/** @import { Cells, Report } from "./report.js" */

const SVG = "http://www.w3.org/2000/svg";

/** The height of a row of hexagons that are one wide. */
const HEXAGON_ROW = Math.sqrt(3) / 2;

/** A small object is not blown up to fill its picture, so that sizes can be compared. */
const LEAST_SIDE = 9;

/**
 * @param {Cells} cells
 * @returns {boolean[][]}
 */
function rowsOf([, , width, height, bits]) {
  /** @param {number} index */
  const isAlive = (index) => ((parseInt(bits[index >> 2], 16) >> (index & 3)) & 1) === 1;
  return Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => isAlive(y * width + x)),
  );
}

/**
 * It has the position, since a rule of blocks or triangles depends on that.
 * @param {Cells} cells
 * @param {Report} report
 */
export function toRle(cells, { rule, ruleFile }) {
  const [left, top, width, height] = cells;
  const rows = rowsOf(cells).map((row) => row.map((isAlive) => (isAlive ? "o" : "b")).join(""));
  const header = `#CXRLE Pos=${left},${top}\nx = ${width}, y = ${height}, rule = ${rule}`;
  return `${header}\n${rows.join("$\n")}!\n${ruleFile}`;
}

/**
 * The middle of a cell, and its corners from there.
 * @param {Report["shape"]} shape
 * @param {number} x
 * @param {number} y
 * @returns {[number[], number[][]]}
 */
function polygon(shape, x, y) {
  /** @type {(corners: number, radius: number, firstTurn: number) => number[][]} */
  const regular = (corners, radius, firstTurn) =>
    Array.from({ length: corners }, (_, corner) => {
      const angle = 2 * Math.PI * (firstTurn + corner / corners);
      return [radius * Math.cos(angle), radius * Math.sin(angle)];
    });
  if (shape === "square") return [[x, y], regular(4, 0.63, 1 / 8)];
  if (shape === "hexagon") return [[x - y / 2, y * HEXAGON_ROW], regular(6, 0.52, 1 / 4)];
  const down = (x + y) & 1 ? -1 : 1;
  return [[x, (2 * y - down / 3) * HEXAGON_ROW], regular(3, 1.04, down / 4)];
}

/**
 * @param {Cells} cells
 * @param {Report["shape"]} shape
 */
export function picture(cells, shape) {
  const [least, most] = [
    [Infinity, Infinity],
    [-Infinity, -Infinity],
  ];
  let outline = "";
  rowsOf(cells).forEach((row, y) =>
    row.forEach((isAlive, x) => {
      if (!isAlive) return;
      const [middle, corners] = polygon(shape, cells[0] + x, cells[1] + y);
      middle.forEach((at, axis) => {
        [least[axis], most[axis]] = [Math.min(least[axis], at), Math.max(most[axis], at)];
      });
      const points = corners.map((corner) =>
        corner.map((by, axis) => (middle[axis] + by).toFixed(2)),
      );
      outline += `M${points.join(" ")}z`;
    }),
  );
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS(SVG, tag));
  const side = Math.max(LEAST_SIDE, most[0] - least[0] + 3, most[1] - least[1] + 3);
  const corner = least.map((at, axis) => (at + most[axis] - side) / 2);
  if (outline) svg.setAttribute("viewBox", [...corner, side, side].join(" "));
  path.setAttribute("d", outline);
  svg.append(path);
  return svg;
}
