// What the camera does by itself as time passes: keeping all the cells fitted, moving with a ship, and finding the
// cells again after a leap.

import { refreshButtons } from "../shared/controls.js";
import { FRACTION } from "../shared/camera.js";
import { overlap, parseArea, scaled } from "../shared/numbers.js";

/** @import { Area } from "../shared/numbers.js" */
/** @import { Viewport } from "../shared/viewport.js" */
/** @import { LifeConnection, Motion, Status } from "./protocol.js" */

/**
 * @param {LifeConnection} connection
 * @param {Viewport} viewport
 */
export function createFollower(connection, viewport) {
  const { camera } = viewport;
  let tracks = false;
  /** @type {Motion | undefined} */
  let motion;
  /** How far the camera has moved with the ship, in its own units. */
  let drift = [0n, 0n];
  /** @type {Status | undefined} */
  let last;

  /**
   * Whether the camera is fitted again for every frame.
   * @param {boolean} value
   */
  function setTracking(value) {
    if (tracks === value) return;
    tracks = value;
    if (tracks) [motion, drift] = [undefined, [0n, 0n]];
    if (tracks) viewport.fit();
    refreshButtons();
  }

  /** @param {Motion | undefined} next */
  function setMotion(next) {
    [motion, drift, tracks] = [next, [0n, 0n], tracks && !next];
    viewport.redraw();
    refreshButtons();
  }

  /**
   * Moves with the selection, or else with all the cells, if that is a ship.
   * @param {{ area: Area, floats: boolean } | null} selection
   */
  async function follow(selection) {
    const { scene } = connection.received;
    const reply = await connection.query({ type: "motion", selection });
    if (scene === connection.received.scene) setMotion(reply.motion ?? undefined);
    return reply;
  }

  /**
   * Where an area would be if the ship had not moved. The player moves it on for each frame.
   * @param {Area} area
   */
  function atRest(area) {
    const [right, down] = drift.map((way) => way >> BigInt(FRACTION));
    return { ...area, x: area.x - right, y: area.y - down };
  }

  /** @param {Area} area */
  const pixelsAcross = ({ width, height }) =>
    scaled(width > height ? width : height, camera.goal.zoom);

  /**
   * A leap in time, such as a reset or an undo, must leave neither an empty screen nor a speck.
   * @param {Status} status
   */
  function findCells(status) {
    if (tracks) viewport.fit();
    if (status.isTravelling) return;
    const [before, { box, generation, isPlaying }] = [last, status];
    last = status;
    if (!before?.box || !box || isPlaying || motion) return;
    const hasLeapt = Math.abs(Number(BigInt(generation) - BigInt(before.generation))) > 1;
    const [now, then] = [box, before.box].map((area) => pixelsAcross(parseArea(area)));
    const isSpeck = now < then / 4 && now < Math.min(camera.width, camera.height) / 8;
    const isLost = hasLeapt && !overlap(parseArea(box), camera.areaInView(0));
    if (isLost || (isSpeck && (hasLeapt || camera.goal.zoom < 0))) viewport.fit();
  }

  connection.on("status", findCells);
  connection.on("frame", (frame) => {
    // A frame can be of the view before this one.
    if (!motion || frame.drift?.since !== motion.generation) return;
    const next = frame.drift.by.map(BigInt);
    camera.translate(next[0] - drift[0], next[1] - drift[1]);
    drift = next;
  });

  const save = () => ({ tracks, motion, drift });

  /** @param {ReturnType<typeof save> | undefined} saved */
  function restore(saved) {
    setMotion(saved?.motion);
    drift = saved?.drift.map(BigInt) ?? drift;
    setTracking(saved?.tracks ?? false);
  }

  return {
    isTracking: () => tracks,
    setTracking,
    motion: () => motion,
    setMotion,
    follow,
    atRest,
    save,
    restore,
  };
}
