// A page's one link to its player.

import { encode } from "./message.js";

/** @import { Messages, Reply, Request, Transport } from "./protocol.js" */

/** @template {Messages} [M=Messages] The messages of one kind of page, by their types. */
export class Connection {
  /**
   * The last message of each type.
   * @readonly
   * @type {Partial<M>}
   */
  received = {};

  /** @readonly */
  transport;

  #arrivals = new EventTarget();
  /** @type {Map<number | null, (reply: Reply) => void>} */
  #waiting = new Map();
  #lastId = 0;
  #framesUndrawn = 0;

  /** @param {Transport} transport */
  constructor(transport) {
    this.transport = transport;
  }

  /** The player greets the page with `hello`, and does so again whenever it has been away. */
  open() {
    this.transport.open(
      (message) => this.#receive(message),
      (error) => {
        this.#waiting.forEach((settle, id) => settle({ id, error, bytes: new Uint8Array() }));
        this.#waiting.clear();
        this.#framesUndrawn = 0;
      },
    );
  }

  /**
   * @template {keyof M & string} Type
   * @param {Type} type
   * @param {(message: M[Type]) => void} listener
   * @param {AddEventListenerOptions} [options]
   */
  on(type, listener, options) {
    const call = () => listener(/** @type {M[Type]} */ (this.received[type]));
    this.#arrivals.addEventListener(type, call, options);
  }

  /**
   * Whenever the user has the player do something, what went wrong before is out of date.
   * @param {() => void} listener
   */
  onAsking(listener) {
    this.#arrivals.addEventListener("asking", listener);
  }

  /**
   * Sends a request that has no reply. Returns whether there was a player to send it to.
   * @param {Request} request
   * @param {Uint8Array} [bytes]
   */
  tell(request, bytes = new Uint8Array()) {
    const message = encode(request, bytes);
    this.checkSize(message.length);
    return this.transport.send(message);
  }

  /**
   * Sends a request of the user's, and gives its reply. It fails with the player's own words.
   * @param {Request} request
   * @param {Uint8Array} [bytes]
   */
  ask(request, bytes) {
    this.#arrivals.dispatchEvent(new Event("asking"));
    return this.query(request, bytes);
  }

  /**
   * The same, for a request that the page makes by itself.
   * @param {Request} request
   * @param {Uint8Array} [bytes]
   * @returns {Promise<M["reply"]>}
   */
  query(request, bytes) {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      if (!this.tell({ ...request, id }, bytes)) throw new Error(this.transport.absence);
      this.#waiting.set(id, (reply) =>
        reply.error ? reject(new Error(reply.error)) : resolve(reply),
      );
    });
  }

  /** Waits until the player has come to where it was sent, or has given that up. */
  async arrival() {
    while (this.received.status?.isTravelling)
      await new Promise((done) => this.on("status", done, { once: true }));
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

  /** @param {Reply & { type: string }} message */
  #receive(message) {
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
