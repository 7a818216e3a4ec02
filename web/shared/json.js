// JSON for numbers of any size.

/**
 * Writes each bigint as a string.
 * @param {unknown} value
 */
export function toJson(value) {
  return JSON.stringify(value, (_, part) => (typeof part === "bigint" ? String(part) : part));
}
