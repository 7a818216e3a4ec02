// Between cells and pixels, at any distance from the origin and any zoom.

import { areaRound, bitLength, scaled, unscaled } from "./numbers.js";
import { SHAPES } from "./shapes.js";

/** @import { Area, Cell } from "./numbers.js" */
/** @import { Shape } from "./shapes.js" */
/** @typedef {[number, number]} Pixel In CSS pixels from the canvas's top left. */
/**
 * @typedef {object} Pose
 * @property {bigint} x The centre, with `FRACTION` bits below a cell.
 * @property {bigint} y
 * @property {number} zoom A cell is 2^zoom pixels wide.
 */

export const FRACTION = 16;
const ONE = 1n << BigInt(FRACTION);
const MOST_ZOOM = 7;
const LEAST_ZOOM = -30_000;

export class Camera {
  width = 1;
  height = 1;
  shape = SHAPES.square;
  /** The x + y of the board's corner, from which triangles point down and up in turn. */
  #corner = 0n;
  /** @type {Pose} */
  pose = { x: 0n, y: 0n, zoom: 4 };
  /** Where it is gliding to. */
  goal = this.pose;

  /**
   * @param {Shape} shape
   * @param {bigint} corner
   */
  setGrid(shape, corner) {
    [this.shape, this.#corner] = [shape, corner];
  }

  /** A copy that has finished its glide. */
  atGoal() {
    const copy = Object.assign(new Camera(), this, { pose: this.goal });
    copy.setGrid(this.shape, this.#corner);
    return copy;
  }

  /**
   * Which of the shape's polygons a cell is.
   * @param {Cell} cell
   */
  parityOf([column, row]) {
    return Number((column + row - this.#corner) & 1n);
  }

  /** A column's width, in pixels. */
  get cellSize() {
    return 2 ** this.pose.zoom;
  }

  /** Blocks of 2^level cells a side are about a pixel wide, or else single cells. */
  get level() {
    return Math.max(0, Math.ceil(-this.pose.zoom - 0.25));
  }

  /**
   * Of a cell's top left corner.
   * @param {Cell} cell
   * @returns {Pixel}
   */
  pixelOf(cell) {
    const [x, y] = this.distanceTo(cell);
    const [right, down] = [x - y * this.shape.shear, y * this.shape.rowHeight];
    return [this.width / 2 + right, this.height / 2 + down];
  }

  /**
   * From the centre, in pixels along the grid's own axes.
   * @param {Cell} cell
   * @returns {[number, number]}
   */
  distanceTo([column, row]) {
    const { x, y, zoom } = this.pose;
    return [scaled(column * ONE - x, zoom - FRACTION), scaled(row * ONE - y, zoom - FRACTION)];
  }

  /**
   * @param {Pixel} pixel
   * @returns {Cell}
   */
  cellAt([left, top]) {
    const { x, y } = this.#moved(this.pose, [left - this.width / 2, top - this.height / 2]);
    const [column, row] = [x, y].map((at) => at >> BigInt(FRACTION));
    const { shear, rowHeight, polygons } = this.shape;
    if (!polygons) return [column, row];
    // A polygon reaches into the boxes of its neighbours, and has the points nearest to its centre.
    const [right, down] = [x, y].map((at) => Number(at & (ONE - 1n)) / Number(ONE));
    /** @param {number[]} step */
    const distance = ([across, below]) => {
      const { centre } = polygons[(this.parityOf([column, row]) + across + below) & 1];
      const rows = down - below;
      return Math.hypot(right - across - rows * shear - centre[0], rows * rowHeight - centre[1]);
    };
    const steps = [
      [0, 0],
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ];
    const [across, below] = steps.reduce((best, step) =>
      distance(step) < distance(best) ? step : best,
    );
    return [column + BigInt(across), row + BigInt(below)];
  }

  /**
   * The cells in view, and so many pixels further all round.
   * @param {number} margin
   */
  areaInView(margin) {
    const [first, last] = [
      this.cellAt([-margin, -margin]),
      this.cellAt([this.width + margin, this.height + margin]),
    ];
    return areaRound([
      [first[0] - 1n, first[1] - 1n],
      [last[0] + 1n, last[1] + 1n],
    ]);
  }

  /**
   * At once, as a hand drags.
   * @param {Pixel} pixels
   */
  pan(pixels) {
    this.jumpTo(this.#moved(this.pose, pixels));
  }

  /**
   * Moves with the cells, in the units of a pose. Any glide goes on.
   * @param {bigint} right
   * @param {bigint} down
   */
  translate(right, down) {
    const isGliding = this.pose !== this.goal;
    const [pose, goal] = [this.pose, this.goal].map(({ x, y, zoom }) => ({
      x: x + right,
      y: y + down,
      zoom,
    }));
    [this.pose, this.goal] = [isGliding ? pose : goal, goal];
  }

  /**
   * The pose at the present zoom that has `cell` at `pixel`.
   * @param {Cell} cell
   * @param {Pixel} pixel
   */
  showing([column, row], [left, top]) {
    const pose = { x: column * ONE + ONE / 2n, y: row * ONE + ONE / 2n, zoom: this.pose.zoom };
    return this.#moved(pose, [this.width / 2 - left, this.height / 2 - top]);
  }

  /** @param {Pixel} pixels */
  glideBy(pixels) {
    this.goal = this.#moved(this.goal, pixels);
  }

  /**
   * Glides, and keeps the cell at `pixel` where it is.
   * @param {number} doublings
   * @param {Pixel} [pixel]
   */
  zoomBy(doublings, [left, top] = [this.width / 2, this.height / 2]) {
    const [right, down] = [left - this.width / 2, top - this.height / 2];
    const zoom = Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, this.goal.zoom + doublings));
    this.goal = this.#moved({ ...this.#moved(this.goal, [right, down]), zoom }, [-right, -down]);
  }

  /**
   * The pose in which `area` is in the middle of a part of the canvas, with cells no larger than `most`.
   * @param {Area} area
   * @param {{ left: number, top: number, right: number, bottom: number }} inset
   * @param {number} most
   */
  fitting({ x, y, width, height }, { left, top, right, bottom }, most) {
    const unit = Math.max(0, bitLength(width | height) - 52);
    const [columns, rows] = [width, height].map((side) => scaled(side, -unit));
    const [across, down] = [columns + rows * this.shape.shear, rows * this.shape.rowHeight];
    const room = [this.width - left - right, this.height - top - bottom].map((side) =>
      Math.max(side, 20),
    );
    const exact = Math.min(room[0] / across, room[1] / down, most) * devicePixelRatio;
    // Cells that are whole pixels are all of one size.
    const size = (exact < 2 ? exact : Math.floor(exact + 0.05)) / devicePixelRatio;
    const middle = { x: x * ONE + (width * ONE) / 2n, y: y * ONE + (height * ONE) / 2n };
    return this.#moved({ ...middle, zoom: Math.log2(size) - unit }, [
      (right - left) / 2,
      (bottom - top) / 2,
    ]);
  }

  /** @param {Pose} pose */
  jumpTo(pose) {
    this.pose = this.goal = pose;
  }

  /**
   * Goes some of the way to the goal.
   * @param {number} share
   */
  glide(share) {
    const [{ x, y, zoom }, goal] = [this.pose, this.goal];
    const doublings = goal.zoom - zoom;
    const pixels = [goal.x - x, goal.y - y].map((part) =>
      Math.abs(scaled(part, Math.min(zoom, goal.zoom) - FRACTION)),
    );
    const isThere = Math.abs(doublings) < 0.002 && Math.max(...pixels) < 0.3;
    if (isThere || share >= 1 || Math.abs(doublings) > 30 || Math.max(...pixels) > 1e5)
      return this.jumpTo(goal);
    // In step with the cells to a pixel, so that the point of a zoom stays still.
    const way =
      Math.abs(doublings) < 0.002 ? share : (2 ** (-doublings * share) - 1) / (2 ** -doublings - 1);
    /** @type {(from: bigint, to: bigint) => bigint} */
    const between = (from, to) => from + (((to - from) * unscaled(way, -48)) >> 48n);
    this.pose = { x: between(x, goal.x), y: between(y, goal.y), zoom: zoom + doublings * share };
  }

  /**
   * @param {Pose} pose
   * @param {Pixel} pixels
   * @returns {Pose}
   */
  #moved({ x, y, zoom }, [right, down]) {
    const below = down / this.shape.rowHeight;
    const across = right + below * this.shape.shear;
    return {
      x: x + unscaled(across, zoom - FRACTION),
      y: y + unscaled(below, zoom - FRACTION),
      zoom,
    };
  }
}
