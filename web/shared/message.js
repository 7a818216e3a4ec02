// Each message is a line of JSON, and then any bytes that go with it.

import { toJson } from "./json.js";

/**
 * @param {object} fields
 * @param {...Uint8Array} parts
 */
export function encode(fields, ...parts) {
  const all = [new TextEncoder().encode(`${toJson(fields)}\n`), ...parts];
  const message = new Uint8Array(all.reduce((sum, part) => sum + part.length, 0));
  all.reduce((start, part) => (message.set(part, start), start + part.length), 0);
  return message;
}

/**
 * Returns the fields, and among them `bytes`.
 * @param {Uint8Array<ArrayBuffer>} message
 */
export function decode(message) {
  const end = message.indexOf(10);
  const fields = JSON.parse(new TextDecoder().decode(message.subarray(0, end)));
  return Object.assign(fields, { bytes: message.subarray(end + 1) });
}
