// Numbers of any size.

/** @typedef {{ x: string, y: string, width: string, height: string }} AreaText */
/** @typedef {[bigint, bigint]} Cell */
/** @typedef {{ x: bigint, y: bigint, width: bigint, height: bigint }} Area */

/**
 * @param {AreaText} text
 * @returns {Area}
 */
export function parseArea({ x, y, width, height }) {
  return { x: BigInt(x), y: BigInt(y), width: BigInt(width), height: BigInt(height) };
}

/**
 * The smallest area that has these cells.
 * @param {Cell[]} cells
 * @returns {Area}
 */
export function areaRound(cells) {
  const [[x, right], [y, bottom]] = [0, 1].map((axis) => {
    const sorted = cells.map((cell) => cell[axis]).sort((one, other) => (one < other ? -1 : 1));
    return [sorted[0], sorted[sorted.length - 1]];
  });
  return { x, y, width: right - x + 1n, height: bottom - y + 1n };
}

/**
 * @param {Area} area
 * @param {Cell} cell
 */
export function hasCell({ x, y, width, height }, [column, row]) {
  return column >= x && column < x + width && row >= y && row < y + height;
}

/**
 * @param {Area} outer
 * @param {Area} inner
 */
export function hasArea(outer, { x, y, width, height }) {
  return hasCell(outer, [x, y]) && hasCell(outer, [x + width - 1n, y + height - 1n]);
}

/**
 * What both have, if anything.
 * @param {Area} one
 * @param {Area} other
 * @returns {Area | null}
 */
export function overlap(one, other) {
  const [x, y] = [one.x > other.x ? one.x : other.x, one.y > other.y ? one.y : other.y];
  const [width, height] = [
    [one.x + one.width - x, other.x + other.width - x],
    [one.y + one.height - y, other.y + other.height - y],
  ].map(([first, second]) => (first < second ? first : second));
  return width > 0n && height > 0n ? { x, y, width, height } : null;
}

/**
 * `value` times 2^`exponent`, which must be of a size that a float can hold to be of any use.
 * @param {bigint} value
 * @param {number} exponent
 */
export function scaled(value, exponent) {
  const dropped = Math.max(0, Math.floor(-exponent) - 64);
  return Number(value >> BigInt(dropped)) * 2 ** (exponent + dropped);
}

/**
 * `value` divided by 2^`exponent`, as a whole number. It undoes `scaled`.
 * @param {number} value
 * @param {number} exponent
 */
export function unscaled(value, exponent) {
  const added = Math.max(0, Math.floor(-exponent) - 64);
  return BigInt(Math.round(value * 2 ** (-exponent - added))) << BigInt(added);
}

/** @param {bigint} value */
export const bitLength = (value) => value.toString(2).length;

/**
 * With commas, or beyond `most` digits as a power of ten.
 * @param {bigint | string} value
 * @param {number} [most]
 * @returns {string}
 */
export function readable(value, most = 9) {
  const digits = String(value);
  if (digits.startsWith("-")) return `−${readable(digits.slice(1), most)}`;
  if (digits.length <= most) return BigInt(digits).toLocaleString("en");
  return `${digits[0]}.${digits.slice(1, 4)}e${digits.length - 1}`;
}
