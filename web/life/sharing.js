// The page as a start, and a start as the page: for links, HTML files, elements and notebooks.

import { createAddress } from "../shared/address.js";
import { fromBase64, gzip, toBase64 } from "../shared/bytes.js";
import { FRACTION } from "../shared/camera.js";
import { host } from "../shared/host.js";
import { notifyOfWarnings, withProgress } from "../shared/notices.js";
import { parseArea } from "../shared/numbers.js";
import { bindOpening } from "../shared/opening.js";
import { pageAsFile } from "../shared/page.js";
import { takeSpeedOfStart } from "../shared/speed.js";

/** @import { Start } from "../shared/start.js" */
/** @import { LifeConnection } from "./protocol.js" */
/** @import { Stage } from "./stage.js" */
/** @typedef {ReturnType<typeof createSharing>} Sharing */

/**
 * @param {LifeConnection} connection
 * @param {Stage} stage
 */
export function createSharing(connection, stage) {
  const { received } = connection;
  const { camera, viewport, follower, marks } = stage;

  /**
   * @param {Start} start
   * @param {boolean} isFirst
   */
  async function load(start, isFirst) {
    const { name = "Linked pattern", rule, script } = start;
    if (isAnchor(start)) return;
    try {
      const request = { type: "open", name, rule, script, isFirst };
      notifyOfWarnings(await withProgress("Opening…", connection.query(request, bytesOf(start))));
    } catch (error) {
      // The first scene must not pass for the pattern that was meant.
      if (isFirst) await connection.query({ type: "open", name, isFirst }, bytesOf({}));
      throw error;
    }
  }

  /** @param {Start} start */
  async function run(start) {
    const { generation, speed, play } = start;
    if (isAnchor(start)) return void (await connection.query({ type: "play" }));
    marks.hasGrid = start.grid ?? true;
    aimAs(start);
    await takeSpeedOfStart(connection, speed ?? received.scene?.pace?.notch);
    if (generation) {
      const { scene } = received;
      await connection.query({ type: "goTo", generation });
      await connection.arrival();
      if (scene !== received.scene) return;
      viewport.fitAtOnce();
      aimAs(start);
    }
    if (start.camera === "fit") follower.setTracking(true);
    if (start.camera === "follow" && !(await follower.follow(null)).motion)
      follower.setTracking(true);
    if (play) await connection.query({ type: "play" });
  }

  /** @param {Start} start */
  function aimAs({ x, y, mag, offset, window }) {
    const { box } = received.status ?? {};
    if (window) viewport.aim().jumpTo(stage.fitting(parseArea(window)) ?? camera.goal);
    if (!Number.isFinite(mag ?? 0)) throw new Error("The link's mag must be a number.");
    if (!x && !y && !offset && mag === undefined) return;
    const area = parseArea(window ?? box ?? { x: "0", y: "0", width: "0", height: "0" });
    /** @type {(given: string | undefined, first: bigint, side: bigint, by?: number) => bigint} */
    const middle = (given, first, side, by = 0) =>
      ((given ? 2n * wholeNumber(given) + 1n : 2n * first + side) << BigInt(FRACTION - 1)) +
      BigInt(Math.round(by * 2 ** FRACTION));
    viewport.aim().jumpTo({
      x: middle(x, area.x, area.width, offset?.[0]),
      y: middle(y, area.y, area.height, offset?.[1]),
      zoom: camera.goal.zoom,
    });
    if (mag !== undefined) camera.zoomBy(mag - camera.goal.zoom);
    camera.jumpTo(camera.goal);
  }

  /**
   * All but the cells. A view that is fitted is left out, so that it is fitted to any screen.
   * @returns {Start}
   */
  function look() {
    const { x, y, zoom } = camera.goal;
    const [column, row] = [x, y].map((at) => String(at >> BigInt(FRACTION)));
    const view = { x: column, y: row, mag: Number(zoom.toFixed(3)) };
    const { speed, isPlaying } = received.status ?? {};
    return {
      ...(viewport.isFitted() ? {} : follower.motion() ? { mag: view.mag } : view),
      camera: follower.motion() ? "follow" : follower.isTracking() ? "fit" : undefined,
      speed: speed === received.hello?.usualSpeed ? undefined : speed,
      play: isPlaying,
    };
  }

  /** It differs whenever the cells of the last edit may. */
  const version = () => `${received.status?.changes} ${received.status?.lastEdit}`;
  /** Packing them can take as long as thousands of generations, so it is done once. */
  let packed = { version: "", data: "" };
  connection.on("hello", () => (packed = { version: "", data: "" }));

  async function cellsToLink() {
    const asked = version();
    if (packed.version === asked) return { ...received.status, data: packed.data };
    const reply = await connection.query({ type: "link" });
    const data = reply.bytes.length > 0 ? toBase64(await gzip(reply.bytes)) : "";
    packed = { version: asked, data };
    return { ...reply, data };
  }

  /** A link to a run that is playing starts it from its last edit, and so stays the same. */
  async function describe() {
    const { data, lastEdit, generation } = await cellsToLink();
    const isLater = generation !== lastEdit && !received.status?.isPlaying;
    return data ? { ...look(), generation: isLater ? generation : undefined, data } : undefined;
  }

  /** @param {Uint8Array<ArrayBuffer>} macrocell */
  function asFile(macrocell) {
    const [{ name, script } = {}, speed] = [received.scene, received.status?.speed];
    return pageAsFile({ ...look(), name, script, speed, play: true }, macrocell);
  }

  const address = createAddress(describe);
  let lastState = "";
  /** Asks for the address to be written again only if it may differ. */
  function review() {
    const moment = received.status?.isPlaying || received.status?.generation;
    const state = JSON.stringify([look(), version(), moment]);
    if (state !== lastState) address.update();
    lastState = state;
  }
  if (host.kind === "site") {
    stage.onDraw(review);
    connection.on("status", review);
  }

  bindOpening(connection, {
    load,
    run,
    address,
    goToPresent: () => ({ type: "goTo", generation: received.status?.generation }),
    scene: () => received.scene?.scene,
  });

  return { asFile, copyLink: address.copy };
}

/**
 * A fragment that names no cells is an anchor, or was cut off.
 * @param {Start} start
 */
const isAnchor = ({ data, pattern, rule }) => !data && pattern === undefined && !rule;

/** @param {Start} start */
function bytesOf({ data, pattern = "x = 0, y = 0\n!" }) {
  try {
    return data ? fromBase64(data) : new TextEncoder().encode(pattern);
  } catch {
    throw new Error("That link is damaged, or was cut off.");
  }
}

/** @param {string} text */
function wholeNumber(text) {
  if (!/^-?\d{1,3000}$/.test(text)) throw new Error("The link's x and y must be whole numbers.");
  return BigInt(text);
}
