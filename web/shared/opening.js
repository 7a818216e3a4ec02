// What a player in a worker is first given: the page's start, or else the place that it had come to.

import { isOwnAddress, isReloadOf, noteOpened, startOfAddress, wasLastOpened } from "./address.js";
import { host } from "./host.js";
import { notify, sentence, UNTIL_DISMISSED, withdrawErrors } from "./notices.js";
import { onLeaving, recall, remember } from "./storage.js";

/** @import { Address } from "./address.js" */
/** @import { Connection } from "./connection.js" */
/** @import { Request } from "./protocol.js" */
/** @import { Start } from "./start.js" */

/**
 * What an archive lacks: the speed, and the last moments of a run.
 * @typedef {object} Place
 * @property {unknown} scene
 * @property {Request} request
 * @property {number} speed
 * @property {boolean} isPlaying
 * @property {boolean} isOnItsWay Whether the start had yet to reach its generation.
 */

/**
 * @param {Connection} connection
 * @param {object} page
 * @param {(start: Start, isFirst: boolean) => Promise<unknown>} page.load Gives the player a start's cells.
 * @param {(start: Start) => Promise<unknown>} page.run Does the rest of what a start asks.
 * @param {() => Request} page.goToPresent What would bring the player here from a little earlier.
 * @param {() => unknown} page.scene It differs wherever that request would be wrong.
 * @param {Address} page.address
 */
export function bindOpening(connection, { load, run, goToPresent, scene, address }) {
  const { received, transport } = connection;
  if (host.kind === "server") return;
  let [greetings, openings, runs] = [0, 0, 0];
  let [hasRestarted, hasFailed] = [false, false];

  /** @returns {Place | undefined} */
  const place = () =>
    received.status && {
      scene: scene(),
      request: goToPresent(),
      speed: received.status.speed,
      isPlaying: received.status.isPlaying,
      isOnItsWay: runs > 0,
    };

  /** @param {Place | undefined} place */
  async function returnTo(place) {
    if (!place || place.scene !== scene()) return;
    await connection.query({ type: "speed", notch: place.speed });
    await connection.query(place.request);
    if (place.isPlaying) await connection.query({ type: "play" });
  }

  /** @param {Start} start */
  async function follow(start) {
    runs++;
    await run(start).finally(() => runs--);
  }

  /**
   * @param {Start} start
   * @param {boolean} isFirst
   */
  async function open(start, isFirst) {
    await load(start, isFirst);
    noteOpened(start);
    await follow(start);
  }

  /** A start that was opened before a reload has since become whatever the archive holds. */
  async function beginPage() {
    const start = host.start ?? startOfAddress();
    if (transport.source === "nothing")
      return start ? open(start, true) : connection.query({ type: "play" });
    if (start && !wasLastOpened(start) && !isOwnAddress() && !isReloadOf(start))
      return open(start, false);
    /** @type {Place | undefined} */
    const last = recall("sessionStorage", "place");
    if (!start || !last?.isOnItsWay) return returnTo(last);
    return last.scene === scene() ? follow(start) : open(start, false);
  }

  /** @param {Place | undefined} before */
  async function beginWorker(before) {
    if (greetings++ === 0) return beginPage();
    // If the way there is what crashes, it is not tried again.
    if (transport.source !== "stop" || hasRestarted) return;
    hasRestarted = true;
    await returnTo(before && { ...before, isPlaying: false });
  }

  async function openAddress() {
    withdrawErrors();
    const start = startOfAddress();
    if (start && !wasLastOpened(start)) await open(start, false);
  }

  /**
   * The address stays as it was given until `work` is done. After a failure, it stays with the error until the user
   * does something else.
   * @param {() => Promise<unknown>} work
   */
  async function opening(work) {
    const number = ++openings;
    hasFailed = false;
    address.setHeld(true);
    try {
      await work();
      if (number === openings) address.setHeld(false);
    } catch (error) {
      hasFailed = number === openings;
      notify(sentence(error), { isError: true, seconds: UNTIL_DISMISSED });
    }
  }

  connection.onAsking(() => {
    if (hasFailed) address.setHeld(false);
    [hasRestarted, hasFailed] = [false, false];
  });
  connection.on("hello", () => {
    const before = place();
    connection.on("status", () => opening(() => beginWorker(before)), { once: true });
  });
  onLeaving(() => greetings > 0 && remember("sessionStorage", "place", place()));
  if (host.kind === "site") addEventListener("hashchange", () => opening(openAddress));
  if (host.embedding)
    host.embedding.leave = () => {
      const wouldLose = Boolean(transport.stopping?.loss());
      if (wouldLose) connection.tell({ type: "pause" });
      return !wouldLose;
    };
}
