// The way to a player in a worker of this page. The page holds the document's archive, so that it can start
// another worker from there after a reload, a crash, or a wish to stop.

import { host, scriptAddress } from "../shared/host.js";
import { decode, encode } from "../shared/message.js";
import { notify } from "../shared/notices.js";
import { Records } from "./records.js";

/** @import { Transport } from "../shared/protocol.js" */

const GIBIBYTE = 2 ** 30;

/** What the engine may take. Its copies for undo, and its tables as they grow, must fit in 4 GiB too. */
const MEMORY = Math.min(GIBIBYTE, ((Reflect.get(navigator, "deviceMemory") ?? 4) * GIBIBYTE) / 4);

/** @implements {Transport} */
export class WorkerTransport {
  absence = "The engine is not running.";
  /** @type {Transport["start"]} */
  start = "new";
  /** @type {Map<number, Uint8Array>} */
  #blobs = host.embedding?.blobs ?? new Map();
  #records = host.embedding ? undefined : new Records();
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Parameters<Transport["open"]>} */
  #listeners = [() => {}, () => {}];
  #hasGreeted = false;
  #panic = "";
  /** The changes that the player has made, and how many of them would outlast a reload. */
  #changes = { made: 0, kept: 0 };
  #hasWarned = false;

  /** @type {Transport["open"]} */
  open = async (...listeners) => {
    this.#listeners = listeners;
    this.#blobs = (await this.#records?.openOwn().catch(() => undefined)) ?? this.#blobs;
    this.#begin(this.#blobs.size > 0 ? "resumed" : "new");
    if (host.embedding) return;
    addEventListener("beforeunload", (event) => {
      if (this.#changes.kept < this.#changes.made) event.preventDefault();
    });
  };

  /** @param {Uint8Array<ArrayBuffer>} message */
  send(message) {
    this.#worker?.postMessage(message, [message.buffer]);
    return this.#worker !== undefined;
  }

  stop = () => this.#restart("restarted", "That was stopped.");

  /** @type {Transport["drawings"]} */
  drawings = this.#records && {
    latest: async () => this.#records?.latestDrawing(),
    discard: async (name) => this.#records?.remove(name),
    restore: async (name) => {
      this.#blobs = (await this.#records?.adopt(name)) ?? this.#blobs;
      this.#restart("restored", "Another drawing was opened.");
    },
  };

  /** @param {Transport["start"]} start */
  #begin(start) {
    [this.start, this.#hasGreeted, this.#panic] = [start, false, ""];
    try {
      if (!bundle.assets.engine) throw new Error("this build has none; see scripts/build-web");
      this.#worker = new Worker(scriptAddress());
    } catch (error) {
      return this.#giveUp(String(error));
    }
    this.#worker.onmessage = ({ data }) => this.#receive(decode(data));
    this.#worker.onerror = ({ message }) => this.#giveUp(message ?? "the page forbids its worker");
    const blobs = [...this.#blobs].map(([number, bytes]) => [number, bytes.length]);
    this.send(encode({ page: host.page, memory: MEMORY, blobs }, ...this.#blobs.values()));
  }

  /** @param {string} cause */
  #end(cause) {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#listeners[1](cause);
  }

  /**
   * @param {Transport["start"]} start
   * @param {string} cause
   */
  #restart(start, cause) {
    this.#end(cause);
    this.#begin(this.#blobs.size > 0 ? start : "new");
  }

  /** @param {string} cause */
  #giveUp(cause) {
    this.absence = `The engine cannot start: ${cause}. It needs WebAssembly with SIMD, and a worker.`;
    this.#end(this.absence);
    notify(this.absence, { seconds: 1e6 });
  }

  /** @param {ReturnType<typeof decode>} message */
  #receive(message) {
    this.#hasGreeted ||= message.type === "hello";
    if (message.type === "kept") this.#keep(message);
    else if (message.type === "unkept") this.#noteUnkept(message.cause);
    else if (message.type === "unreadable") this.#abandonArchive(message.cause);
    else if (message.type === "panic") this.#panic = message.cause;
    else if (message.type === "crash") this.#recover(message.cause);
    else this.#listeners[0](message);
  }

  /** @param {{ blobs: number[], added: [number, number][], isDrawn: boolean, bytes: Uint8Array }} save */
  async #keep({ blobs, added: lengths, isDrawn, bytes }) {
    let end = 0;
    const added = new Map(
      lengths.map(([number, length]) => [number, bytes.slice(end, (end += length))]),
    );
    if (host.embedding) {
      host.embedding.isUnkept = false;
      return host.embedding.keep(blobs, added);
    }
    const { made } = this.#changes;
    const all = new Map([...this.#blobs, ...added]);
    this.#blobs = new Map([...all].filter(([number]) => blobs.includes(number)));
    try {
      await this.#records?.write(this.#blobs, isDrawn);
      [this.#changes.kept, this.#hasWarned] = [made, false];
    } catch {
      // Nothing is lost with a pattern that has only been looked at.
      if (isDrawn) this.#warn("the browser refuses its storage");
      else this.#changes.kept = made;
    }
  }

  /** @param {string} [cause] Without one, it will soon be kept. */
  #noteUnkept(cause) {
    this.#changes.made++;
    if (host.embedding) host.embedding.isUnkept = true;
    else if (cause) this.#warn(cause);
  }

  /** @param {string} cause */
  #warn(cause) {
    if (!this.#hasWarned) notify(`A reload would lose this, since ${cause}. Save it as a file.`);
    this.#hasWarned = true;
  }

  /**
   * Its record stays, for a release that can read it.
   * @param {string} cause
   */
  #abandonArchive(cause) {
    this.#blobs.clear();
    this.#records?.beginAnother();
    this.start = "new";
    notify(`What this page had kept cannot be opened: ${cause}.`);
  }

  /** @param {string} cause */
  #recover(cause) {
    if (!this.#hasGreeted) {
      if (this.#blobs.size === 0) return this.#giveUp(cause);
      this.#abandonArchive(cause);
      return this.#restart("new", cause);
    }
    // A failed allocation traps with no words of its own.
    const what = this.#panic
      ? `Cellerity has met a bug (${this.#panic}).`
      : /stack|recursion/i.test(cause)
        ? "That is too vast for a browser's stack. The command line has no such limit."
        : "The browser has no more memory for that.";
    const text = `${what} The cells are as they were last kept.`;
    this.#restart("restarted", text);
    notify(text, { isError: true, seconds: 60 });
  }
}
