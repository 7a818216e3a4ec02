// An element that shows cells through a camera: keeping it drawn, and gliding the camera.

import { Camera } from "./camera.js";
import { onTheme } from "./theme.js";

/** @import { Action } from "./buttons.js" */
/** @import { Pixel, Pose } from "./camera.js" */
/** @typedef {ReturnType<typeof createViewport>} Viewport */

const GLIDE_MILLISECONDS = 55;

/**
 * @param {HTMLElement} element
 * @param {object} page
 * @param {() => void} page.draw
 * @param {() => Pose | undefined} page.fitting The pose that shows all the cells.
 * @param {() => void} [page.onAim] The user is about to move the camera.
 * @param {(pixel: Pixel | undefined) => void} [page.onZoomIn] That move is a zoom in, at a pixel or the middle.
 */
export function createViewport(element, { draw, fitting, onAim, onZoomIn }) {
  const camera = new Camera();
  const prefersStillness = matchMedia("(prefers-reduced-motion)");
  let [isScheduled, lastTime] = [false, 0];
  /** Whether the camera is still where a fit put it, and so should follow a change of the element's size. */
  let isFitted = true;

  function redraw() {
    if (!isScheduled) requestAnimationFrame(glideAndDraw);
    isScheduled = true;
  }

  /** @param {number} time */
  function glideAndDraw(time) {
    isScheduled = false;
    if (camera.pose !== camera.goal) {
      const elapsed = time - lastTime < 100 ? time - lastTime : 16;
      camera.glide(prefersStillness.matches ? 1 : 1 - Math.exp(-elapsed / GLIDE_MILLISECONDS));
      redraw();
    }
    lastTime = time;
    draw();
  }

  /** The camera, for moving by hand. */
  function aim() {
    isFitted = false;
    onAim?.();
    redraw();
    return camera;
  }

  /**
   * @param {number} doublings
   * @param {Pixel} [pixel]
   */
  function zoomBy(doublings, pixel) {
    if (doublings > 0) onZoomIn?.(pixel);
    aim().zoomBy(doublings, pixel);
  }

  /** Glides to show all the cells. */
  function fit() {
    camera.goal = fitting() ?? camera.goal;
    isFitted = true;
    redraw();
  }

  function measure() {
    // On a phone, the panel and the keyboard change the height for only a moment.
    const isOther =
      camera.width !== element.clientWidth ||
      (matchMedia("(pointer: fine)").matches && camera.height !== element.clientHeight);
    Object.assign(camera, { width: element.clientWidth, height: element.clientHeight });
    if (isFitted && isOther) fit();
    redraw();
  }

  /** Fits with no glide, as for other cells. */
  function fitAtOnce() {
    measure();
    fit();
    camera.jumpTo(camera.goal);
  }

  /**
   * The actions that pan.
   * @type {Record<string, Action>}
   */
  const arrows = Object.fromEntries(
    Object.entries(WAYS).map(([way, [right, down]]) => [
      `pan${way}`,
      {
        label: "Pan",
        keys: [`Arrow${way}`],
        run: () => aim().glideBy([70 * right, 70 * down]),
        repeats: true,
      },
    ]),
  );

  onTheme(redraw);
  new ResizeObserver(measure).observe(element);

  return { element, camera, redraw, aim, zoomBy, fit, fitAtOnce, isFitted: () => isFitted, arrows };
}

/** The step of each arrow key. */
export const WAYS = { Left: [-1, 0], Right: [1, 0], Up: [0, -1], Down: [0, 1] };
