// Bytes as text, and packed.

/**
 * It takes the alphabet for addresses too.
 * @param {string} text
 */
export function fromBase64(text) {
  const characters = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

/**
 * In the alphabet for addresses.
 * @param {Uint8Array} bytes
 */
export function toBase64(bytes) {
  const AT_ONCE = 8192;
  let characters = "";
  for (let start = 0; start < bytes.length; start += AT_ONCE)
    characters += String.fromCharCode(...bytes.subarray(start, start + AT_ONCE));
  return btoa(characters).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {CompressionStream | DecompressionStream} filter
 */
async function through(bytes, filter) {
  return new Uint8Array(
    await new Response(new Response(bytes).body?.pipeThrough(filter)).arrayBuffer(),
  );
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
export const gzip = (bytes) => through(bytes, new CompressionStream("gzip"));

/** @param {Uint8Array<ArrayBuffer>} bytes */
export const gunzip = (bytes) => through(bytes, new DecompressionStream("gzip"));
