// What the browser keeps for this page.

import { host } from "./host.js";
import { toJson } from "./json.js";

/** @typedef {"localStorage" | "sessionStorage"} Store */

const { embedding } = host;

/**
 * A tab can visit several of our pages in turn, and only a server has its origin to itself.
 * @param {Store} store
 * @param {string} key
 */
function fullKey(store, key) {
  if (store === "sessionStorage") return `cellerity ${host.scope} ${key}`;
  return host.kind === "server" ? key : `cellerity ${key}`;
}

/**
 * A browser may forbid storage, and then nothing is remembered.
 * @param {Store} store
 * @param {string} key
 * @returns {any}
 */
export function recall(store, key) {
  try {
    const text = embedding
      ? embedding.remembered.get(key)
      : window[store].getItem(fullKey(store, key));
    return JSON.parse(text ?? "null") ?? undefined;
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
    if (embedding) embedding.remembered.set(key, toJson(value));
    else window[store].setItem(fullKey(store, key), toJson(value));
  } catch {
    // See `recall`.
  }
}

/**
 * A phone may end a hidden tab with no further event.
 * @param {() => void} listener
 */
export function onLeaving(listener) {
  addEventListener("pagehide", listener);
  document.addEventListener("visibilitychange", () => document.hidden && listener());
}
