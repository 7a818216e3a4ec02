// What the browser keeps for this address.

import { toJson } from "./json.js";

/** @typedef {"localStorage" | "sessionStorage"} Store */

/**
 * A browser may forbid storage, and then nothing is remembered.
 * @param {Store} store
 * @param {string} key
 * @returns {any}
 */
export function recall(store, key) {
  try {
    return JSON.parse(window[store].getItem(key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {Store} store
 * @param {string} key
 * @param {unknown} value
 */
export function remember(store, key, value) {
  try {
    window[store].setItem(key, toJson(value));
  } catch {
    // See `recall`.
  }
}
