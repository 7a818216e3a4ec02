// The way to the player of `cellerity serve`.

import { byId } from "../shared/dom.js";
import { host } from "../shared/host.js";
import { decode } from "../shared/message.js";
import { findAccess, withSecret } from "./access.js";

/** @import { Transport } from "../shared/protocol.js" */

/** @implements {Transport} */
export class SocketTransport {
  absence = "The server has stopped.";
  /** @type {WebSocket | undefined} */
  #socket;

  /**
   * Connects, and tries again for as long as the server is away or does not let this page in.
   * @type {Transport["open"]}
   */
  open = async (receive, onLoss) => {
    const access = await findAccess();
    showAccess(access);
    const tryAgain = () => setTimeout(() => this.open(receive, onLoss), 1000);
    if (access !== "granted") return void tryAgain();
    const path = host.page === "life" ? "/socket" : "/ecology/socket";
    this.#socket = new WebSocket(`ws://${location.host}${withSecret(path)}`);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }) => receive(decode(new Uint8Array(data)));
    this.#socket.onclose = () => {
      onLoss(this.absence);
      showAccess("away");
      tryAgain();
    };
  };

  /** @param {Uint8Array<ArrayBuffer>} message */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(message);
    return true;
  }
}

/** @param {string} access */
function showAccess(access) {
  byId("offline").hidden = access !== "away";
  byId("locked").hidden = access !== "refused";
}
