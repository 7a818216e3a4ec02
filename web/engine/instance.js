// The WebAssembly module, with all that it imports. See `cellerity-wasm`, and `platform/browser.rs` in the library.

import { fromBase64, gunzip } from "../shared/bytes.js";

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {WebAssembly.Table} __indirect_function_table
 * @property {(length: number) => number} inbox
 * @property {() => void} receive
 * @property {() => number} poll
 */

/** The crate `zip` links wasm-bindgen, for random numbers that only writing an encrypted archive needs. */
const UNUSED = new Proxy(
  {},
  {
    get: (_, name) => () => {
      throw new Error(`${String(name)} was called`);
    },
  },
);

/** @param {(message: Uint8Array<ArrayBuffer>) => void} send */
export async function instantiate(send) {
  /**
   * The places in the table that rules no longer need.
   * @type {number[]}
   */
  const free = [];

  /**
   * An address beyond 2 GiB comes as a negative number.
   * @param {number} address
   * @param {number} length
   */
  const bytesAt = (address, length) => new Uint8Array(engine.memory.buffer, address >>> 0, length);

  /**
   * If the page forbids it, the engine interprets the rule.
   * @param {number} address
   * @param {number} length
   */
  function compile(address, length) {
    try {
      const module = new WebAssembly.Module(bytesAt(address, length));
      const { exports } = new WebAssembly.Instance(module, { platform: { memory: engine.memory } });
      const index = free.pop() ?? table.grow(1);
      table.set(index, exports.run);
      return index;
    } catch {
      return 0;
    }
  }

  /** @param {number} index */
  function release(index) {
    table.set(index, null);
    free.push(index);
  }

  /** @type {(address: number, length: number) => void} */
  const sendCopy = (address, length) => send(bytesAt(address, length).slice());

  const { instance } = await WebAssembly.instantiate(
    await gunzip(fromBase64(bundle.assets.engine)),
    {
      platform: { now: () => performance.now(), random: Math.random, compile, release },
      page: { send: sendCopy },
      __wbindgen_placeholder__: UNUSED,
      __wbindgen_externref_xform__: UNUSED,
    },
  );
  const engine = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
  const table = engine.__indirect_function_table;

  /** @param {Uint8Array} message */
  function receive(message) {
    bytesAt(engine.inbox(message.length), message.length).set(message);
    engine.receive();
  }

  return { receive, poll: engine.poll };
}
