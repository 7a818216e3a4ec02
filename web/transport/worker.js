// The way to a player in a worker of this page. After a crash, or a wish to stop, it starts another from the archive.

import { checkEngine, host, scriptAddress } from "../shared/host.js";
import { decode, encode } from "../shared/message.js";
import { notify, sentence, UNTIL_DISMISSED } from "../shared/notices.js";
import { Archive } from "./archive.js";
import { Records } from "./records.js";

/** @import { Transport } from "../shared/protocol.js" */

const GIBIBYTE = 2 ** 30;

/** What the engine may take. Its copies for undo, and its tables as they grow, must fit in 4 GiB too. */
const MEMORY = Math.min(GIBIBYTE, ((Reflect.get(navigator, "deviceMemory") ?? 4) * GIBIBYTE) / 4);

/** @implements {Transport} */
export class WorkerTransport {
  absence = "The engine is not running.";
  /** @type {Transport["source"]} */
  source = "nothing";
  #records = new Records();
  #archive = new Archive(host.embedding?.store ?? this.#records);
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Parameters<Transport["open"]>} */
  #listeners = [() => {}, () => {}];
  #hasGreeted = false;
  #panic = "";

  /** @type {Transport["open"]} */
  open = async (...listeners) => {
    this.#listeners = listeners;
    await this.#archive.open();
    this.#begin("reload");
    if (host.embedding) return;
    addEventListener("beforeunload", (event) => this.#archive.isAtRisk() && event.preventDefault());
  };

  /** @param {Uint8Array<ArrayBuffer>} message */
  send(message) {
    this.#worker?.postMessage(message, [message.buffer]);
    return this.#worker !== undefined;
  }

  untilStored = () => this.#archive.untilStored();

  stopping = {
    loss: () => this.#archive.loss(),
    stop: () => this.#restart("stop", "That was stopped."),
  };

  /** @type {Transport["drawings"]} */
  drawings = {
    latest: async () => (host.embedding ? undefined : this.#records.latestDrawing()),
    discard: (name) => this.#records.discard(name),
    restore: async (name) => {
      if (this.#archive.isAtRisk()) throw new Error("That would lose what is here. Use a new tab.");
      this.#archive.blobs = await this.#records.adopt(name);
      this.#restart("drawing", "Another drawing was opened.");
    },
  };

  /** @param {Transport["source"]} source */
  #begin(source) {
    const { blobs } = this.#archive;
    [this.source, this.#hasGreeted, this.#panic] = [blobs.size > 0 ? source : "nothing", false, ""];
    try {
      checkEngine();
      this.#worker = new Worker(scriptAddress());
    } catch (error) {
      return this.#giveUp(sentence(error));
    }
    this.#worker.onmessage = ({ data }) => this.#receive(decode(data));
    this.#worker.onerror = ({ message }) => this.#giveUp(message ?? "The page forbids its worker.");
    const lengths = [...blobs].map(([number, bytes]) => [number, bytes.length]);
    this.send(encode({ page: host.page, memory: MEMORY, blobs: lengths }, ...blobs.values()));
  }

  /** @param {string} cause */
  #end(cause) {
    if (this.#worker) this.#worker.onmessage = null;
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#listeners[1](cause);
  }

  /**
   * @param {Transport["source"]} source
   * @param {string} cause
   */
  #restart(source, cause) {
    this.#end(cause);
    this.#archive.noteRestart();
    this.#begin(source);
  }

  /** @param {string} cause */
  #giveUp(cause) {
    this.absence = `The engine, which needs a worker and WebAssembly with SIMD, cannot start. ${cause}`;
    this.#end(this.absence);
    notify(this.absence, { seconds: UNTIL_DISMISSED });
  }

  /** @param {ReturnType<typeof decode>} message */
  #receive(message) {
    this.#hasGreeted ||= message.type === "hello";
    if (message.type === "kept") this.#archive.add(message);
    else if (message.type === "unkept") this.#archive.noteChange(message.cause);
    else if (message.type === "unreadable") this.#abandonArchive(message.cause);
    else if (message.type === "panic") this.#panic = message.cause;
    else if (message.type === "crash") this.#recover(message.cause);
    else this.#listeners[0](message);
  }

  /** @param {string} cause */
  #abandonArchive(cause) {
    this.#archive.abandon(cause);
    this.source = "nothing";
  }

  /** @param {string} cause */
  #recover(cause) {
    if (!this.#hasGreeted) {
      if (this.#archive.blobs.size === 0) return this.#giveUp(cause);
      this.#abandonArchive(cause);
      return this.#restart("nothing", cause);
    }
    const loss = this.#archive.loss();
    const outcome = loss ? `The page could not keep ${loss}.` : "The cells are kept.";
    const text = `${explain(cause, this.#panic)} ${outcome}`;
    this.#restart("stop", text);
    notify(text, { isError: true, seconds: UNTIL_DISMISSED });
  }
}

/**
 * A failed allocation reaches `unreachable` with no panic before it.
 * @param {string} trap
 * @param {string} panic
 */
function explain(trap, panic) {
  if (!panic && /stack|recursion/i.test(trap))
    return "That is too vast for a browser's stack. The command line has no such limit.";
  if (!panic && /unreachable|allocat|out of memory/i.test(trap))
    return "The browser has no more memory for that.";
  return `Cellerity has met a bug (${panic || trap}).`;
}
