// The sites, with a pixel of a canvas for each. The camera says where that canvas lies, and how large.

import { byId, find } from "../shared/dom.js";
import { onTheme, theme } from "../shared/theme.js";
import { createViewport } from "../shared/viewport.js";
import { createHistory } from "./history.js";

/** @import { Rgb } from "../shared/protocol.js" */
/** @import { Frame, LatticeConnection, Scene } from "./protocol.js" */
/** @typedef {Frame & { isRing: boolean }} Picture */
/** @typedef {Picture & { names: string[], background: string, colours: Rgb[], openSites: number }} Moment */
/** @typedef {ReturnType<typeof createStage>} Stage */

/** @param {LatticeConnection} connection */
export function createStage(connection) {
  const canvas = find("sites", HTMLCanvasElement);
  /**
   * A later scene can come before its own frame does, and may have other species.
   * @type {{ frame: Picture, scene: Scene } | undefined}
   */
  let shown;
  let isPainted = true;
  const withHistory = createHistory();
  /** @type {((moment: Moment) => void)[]} */
  const painters = [(moment) => paint(canvas, moment)];
  /** @type {import("../shared/viewport.js").Viewport} */
  const viewport = createViewport(byId("view"), { draw, fitting });
  const { camera } = viewport;

  /**
   * All parts of the page draw from here, so that they show the same moment.
   * @param {(moment: Moment) => void} painter
   */
  function onFrame(painter) {
    painters.push(painter);
  }

  function redraw() {
    isPainted = false;
    viewport.redraw();
  }

  function fitting() {
    if (!shown) return undefined;
    const [width, height] = [shown.frame.width, shown.frame.height];
    const area = { x: 0n, y: 0n, width: BigInt(width), height: BigInt(height) };
    const pose = camera.fitting(area, { left: 0, top: 0, right: 0, bottom: 0 }, Infinity);
    // Filling the room matters more here than that all sites have the same number of pixels.
    return { ...pose, zoom: Math.log2(Math.min(camera.width / width, camera.height / height)) };
  }

  function draw() {
    if (!shown) return;
    const [left, top] = camera.pixelOf([0n, 0n]);
    canvas.style.transform = `translate(${left}px, ${top}px) scale(${camera.cellSize})`;
    if (isPainted) return;
    isPainted = true;
    connection.acknowledgeFrames();
    const { frame, scene } = shown;
    const { names, background } = scene;
    const openSites = frame.counts.reduce((sum, count) => sum + count);
    const moment = { ...frame, names, background, colours: scene.colours[theme()], openSites };
    painters.forEach((painter) => painter(moment));
  }

  connection.on("frame", (sites) => {
    const [{ scene }, before] = [connection.received, shown?.frame];
    const frame = { ...sites, ...withHistory(sites), isRing: sites.height === 1 };
    shown = scene && { frame, scene };
    if (before?.width !== frame.width || before.height !== frame.height) viewport.fitAtOnce();
    redraw();
  });
  onTheme(redraw);
  return { viewport, onFrame, redraw };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Moment} moment
 */
function paint(canvas, { width, height, bytes, colours, time }) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const inks = new Uint32Array(new Uint8Array(colours.flatMap((rgb) => [...rgb, 255])).buffer);
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let site = 0; site < bytes.length; site++) pixels[site] = inks[bytes[site]];
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  canvas.dataset.time = String(time);
}
