// The sites, with a pixel of the canvas for each. The style sheet scales that up.

import { latest, on, tell } from "../connection.js";
import { find } from "../dom.js";
import { onTheme, theme } from "../theme.js";

/** @import { Rgb } from "../protocol.js" */
/** @import { Setup, Sites } from "./protocol.js" */
/** @typedef {Sites & { names: string[], colours: Rgb[] }} Frame */

export const canvas = find("sites", HTMLCanvasElement);

/**
 * A later setup can come before its own sites do, and may have other species.
 * @type {{ sites: Sites, setup: Setup } | undefined}
 */
let received;
let framesUndrawn = 0;
/** @type {((frame: Frame) => void)[]} */
const painters = [paint];

/**
 * So that all parts of the page show the same moment.
 * @param {(frame: Frame) => void} painter
 */
export function onFrame(painter) {
  painters.push(painter);
}

export function redraw() {
  if (!received) return;
  const { sites, setup } = received;
  const frame = { ...sites, names: setup.names, colours: setup.colours[theme()] };
  painters.forEach((painter) => painter(frame));
}

/** @param {Frame} frame */
function paint({ width, height, bytes, colours, time }) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const inks = new Uint32Array(new Uint8Array(colours.flatMap((rgb) => [...rgb, 255])).buffer);
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let site = 0; site < pixels.length; site++) pixels[site] = inks[bytes[site]];
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  canvas.dataset.time = String(time);
}

on("sites", (sites) => {
  received = latest.setup && { sites, setup: latest.setup };
  if (framesUndrawn++ > 0) return;
  requestAnimationFrame(() => {
    for (; framesUndrawn > 0; framesUndrawn--) tell({ type: "drawn" });
    redraw();
  });
});
onTheme(redraw);
