// A page's one link to its player. Each message is a line of JSON, and then any bytes that go with it.

import { findAccess, withSecret } from "./access.js";
import { byId } from "./dom.js";
import { toJson } from "./json.js";

/** @import { Messages, Reply, Request } from "./protocol.js" */

const STOPPED = "The server has stopped.";

/** @template {Messages} [M=Messages] The messages of one kind of page, by their types. */
export class Connection {
  /**
   * The last message of each type.
   * @readonly
   * @type {Partial<M>}
   */
  received = {};

  #arrivals = new EventTarget();
  /** @type {Map<number | null, (reply: Reply) => void>} */
  #waiting = new Map();
  #lastId = 0;
  #framesUndrawn = 0;
  /** @type {WebSocket | undefined} */
  #socket;

  /**
   * Connects, and tries again for as long as the server is away or does not let this page in.
   * @param {string} path
   */
  async open(path) {
    const access = await findAccess();
    showAccess(access);
    const tryAgain = () => setTimeout(() => this.open(path), 1000);
    if (access !== "granted") return void tryAgain();
    this.#framesUndrawn = 0;
    this.#socket = new WebSocket(`ws://${location.host}${withSecret(path)}`);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }) => this.#receive(new Uint8Array(data));
    this.#socket.onclose = () => {
      this.#waiting.forEach((settle, id) =>
        settle({ id, error: STOPPED, bytes: new Uint8Array() }),
      );
      this.#waiting.clear();
      showAccess("away");
      tryAgain();
    };
  }

  /**
   * @template {keyof M & string} Type
   * @param {Type} type
   * @param {(message: M[Type]) => void} listener
   */
  on(type, listener) {
    this.#arrivals.addEventListener(type, () =>
      listener(/** @type {M[Type]} */ (this.received[type])),
    );
  }

  /**
   * Sends a request that has no reply. Returns whether there was a server to send it to.
   * @param {Request} request
   * @param {Uint8Array} [bytes]
   */
  tell(request, bytes = new Uint8Array()) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    const line = new TextEncoder().encode(`${toJson(request)}\n`);
    const message = new Uint8Array(line.length + bytes.length);
    this.checkSize(message.length);
    message.set(line);
    message.set(bytes, line.length);
    this.#socket.send(message);
    return true;
  }

  /**
   * Sends a request, and gives its reply. It fails with the player's own words.
   * @param {Request} request
   * @param {Uint8Array} [bytes]
   * @returns {Promise<M["reply"]>}
   */
  ask(request, bytes) {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      if (!this.tell({ ...request, id }, bytes)) throw new Error(STOPPED);
      this.#waiting.set(id, (reply) =>
        reply.error ? reject(new Error(reply.error)) : resolve(reply),
      );
    });
  }

  /** Says that the frames so far are drawn. Until then, the player sends only one more. */
  acknowledgeFrames() {
    for (; this.#framesUndrawn > 0; this.#framesUndrawn--) this.tell({ type: "drawn" });
  }

  /**
   * Throws if the player would refuse a request of this size.
   * @param {number} bytes
   */
  checkSize(bytes) {
    const most = this.received.hello?.mostBytes ?? Infinity;
    if (bytes > most) {
      throw new Error(`That is over ${most >> 20} MiB. Give it to cellerity serve as a file name.`);
    }
  }

  /** @param {Uint8Array<ArrayBuffer>} bytes */
  #receive(bytes) {
    const end = bytes.indexOf(10);
    const message = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
    message.bytes = bytes.subarray(end + 1);
    if (message.type === "frame") this.#framesUndrawn++;
    if (message.type === "reply" && this.#waiting.has(message.id)) {
      this.#waiting.get(message.id)?.(message);
      this.#waiting.delete(message.id);
    } else {
      Object.assign(this.received, { [message.type]: message });
      this.#arrivals.dispatchEvent(new Event(message.type));
    }
  }
}

/** @param {string} access */
function showAccess(access) {
  byId("offline").hidden = access !== "away";
  byId("locked").hidden = access !== "refused";
}
