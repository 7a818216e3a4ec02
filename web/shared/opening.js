// What a player in a worker is first given: the page's start, or else the place that it had come to.

import { signatureOf, startOfAddress } from "./address.js";
import { host } from "./host.js";
import { attempt } from "./notices.js";
import { onLeaving, recall, remember } from "./storage.js";

/** @import { Address } from "./address.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Request } from "./protocol.js" */
/** @import { Start } from "./start.js" */
/** @typedef {{ scene: unknown, request: Request, speed: number, isPlaying: boolean }} Place */

/**
 * @param {Connection} connection
 * @param {object} page
 * @param {(start: Start, isFirst: boolean) => Promise<unknown>} page.open
 * @param {() => Request} page.goToPresent What would bring the player here from a little earlier.
 * @param {() => unknown} page.scene It differs wherever that request would be wrong.
 * @param {Address} page.address It is left alone while the start that it holds is being opened.
 */
export function bindOpening(connection, { open, goToPresent, scene, address }) {
  const { received, transport } = connection;
  if (!transport.start) return;

  /** An archive does not have the speed, or the last moments of a run. */
  const place = () =>
    received.status && {
      scene: scene(),
      request: goToPresent(),
      speed: received.status.speed,
      isPlaying: received.status.isPlaying,
    };

  /** @param {Place | undefined} place */
  async function returnTo(place) {
    if (!place || place.scene !== scene()) return;
    await connection.query({ type: "speed", notch: place.speed });
    await connection.query(place.request);
    if (place.isPlaying) await connection.query({ type: "play" });
  }

  /**
   * A start that was opened before a reload has since become whatever the archive holds.
   * @param {boolean} isFirst
   */
  async function openIfNew(isFirst) {
    const start = host.start ?? startOfAddress();
    const isNew = start && (isFirst || signatureOf(start) !== recall("sessionStorage", "opened"));
    if (!isNew) return false;
    remember("sessionStorage", "opened", signatureOf(start));
    await open(start, isFirst);
    return true;
  }

  let [greetings, hasRestarted] = [0, false];
  /** @param {Place | undefined} before */
  async function begin(before) {
    if (greetings++ === 0) {
      const isNew = transport.start === "new";
      if (await openIfNew(isNew)) return;
      await (isNew
        ? connection.query({ type: "play" })
        : returnTo(recall("sessionStorage", "place")));
    } else if (transport.start === "restarted" && !hasRestarted) {
      // If the way there is what crashes, it is not tried again.
      hasRestarted = true;
      await returnTo(before && { ...before, isPlaying: false });
    }
  }

  connection.onAsking(() => (hasRestarted = false));
  connection.on("hello", () => {
    const before = place();
    connection.on("status", () => attempt(() => address.hold(() => begin(before))), { once: true });
  });
  onLeaving(() => greetings > 0 && remember("sessionStorage", "place", place()));
  if (host.kind === "site")
    addEventListener("hashchange", () => attempt(() => address.hold(() => openIfNew(false))));
  if (host.embedding) host.embedding.pause = () => connection.tell({ type: "pause" });
}
