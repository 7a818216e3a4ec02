// The mouse, pens and fingers on the cells. One pointer uses the tool, and two pan and zoom.

import { host } from "./host.js";

/** @import { Pixel } from "./camera.js" */
/** @import { Viewport } from "./viewport.js" */
/**
 * @typedef {object} Drag
 * @property {(to: Pixel, from: Pixel) => void} move
 * @property {() => void} [finish] The pointer was lifted.
 * @property {() => void} [cancel] The gesture has become another, or was taken by the browser.
 */

/** A finger may be the first of a pinch, so its tool waits until it has moved this far, or is lifted. */
const SLOP = 8;
const DOUBLE_CLICK_MILLISECONDS = 500;

/**
 * @param {Viewport} viewport
 * @param {object} tool
 * @param {(pixel: Pixel) => Drag | undefined} tool.begin With no drag, the pointer pans.
 * @param {(pixel: Pixel | null) => string} tool.hover Returns the cursor.
 */
export function bindGestures(viewport, tool) {
  const { camera, element } = viewport;
  /** @type {Map<number, Pixel>} */
  const pointers = new Map();
  /** @type {Drag | undefined} */
  let drag;
  /**
   * Where a finger came down that has yet to use its tool.
   * @type {Pixel | undefined}
   */
  let undecided;
  /** @type {MouseEvent | undefined} */
  let clickElsewhere;

  /** @type {Drag} */
  const pan = { move: (to, from) => viewport.aim().pan([from[0] - to[0], from[1] - to[1]]) };

  /** @param {Pixel} pixel */
  const begin = (pixel) => tool.begin(pixel) ?? pan;

  /**
   * @param {Pixel} to
   * @param {Pixel} from
   * @param {Pixel} other The finger that has not moved.
   */
  function pinch(to, from, other) {
    const [before, after] = [from, to].map(([x, y]) =>
      Math.max(1, Math.hypot(x - other[0], y - other[1])),
    );
    viewport.aim().pan([(from[0] - to[0]) / 2, (from[1] - to[1]) / 2]);
    viewport.zoomBy(Math.log2(after / before), [(to[0] + other[0]) / 2, (to[1] + other[1]) / 2]);
    camera.jumpTo(camera.goal);
  }

  /**
   * @param {MouseEvent} event
   * @returns {Pixel}
   */
  function pixelOf({ clientX, clientY }) {
    const { left, top } = element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /**
   * The first click of a double one can close whatever lay over the cells.
   * @param {MouseEvent} event
   */
  function isSecondClick({ clientX, clientY, timeStamp }) {
    if (!clickElsewhere || timeStamp > clickElsewhere.timeStamp + DOUBLE_CLICK_MILLISECONDS)
      return false;
    return Math.hypot(clientX - clickElsewhere.clientX, clientY - clickElsewhere.clientY) < SLOP;
  }

  addEventListener("click", (event) => event.target !== element && (clickElsewhere = event), true);

  element.addEventListener("pointerdown", (event) => {
    const pixel = pixelOf(event);
    // Or Ctrl+C would copy the text that was selected before.
    getSelection()?.removeAllRanges();
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixel);
    drag?.cancel?.();
    [drag, undecided] = [undefined, undefined];
    if (pointers.size > 1 || isSecondClick(event)) return;
    if (event.pointerType === "touch") undecided = pixel;
    else drag = event.button === 0 && !event.shiftKey ? begin(pixel) : pan;
  });

  element.addEventListener("pointermove", (event) => {
    const [to, from] = [pixelOf(event), pointers.get(event.pointerId)];
    if (from && !(undecided && Math.hypot(to[0] - from[0], to[1] - from[1]) < SLOP)) {
      pointers.set(event.pointerId, to);
      if (undecided) [drag, undecided] = [begin(undecided), undefined];
      const other = [...pointers.values()].find((pixel) => pixel !== to);
      if (other) pinch(to, from, other);
      else (drag ?? pan).move(to, from);
    }
    if (event.pointerType === "touch") return;
    const cursor = tool.hover(to);
    element.style.cursor = drag === pan ? "grabbing" : cursor;
  });

  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    element.addEventListener(type, (event) => {
      if (type === "pointercancel") drag?.cancel?.();
      else (undecided ? begin(undecided) : drag)?.finish?.();
      pointers.delete(event.pointerId);
      [drag, undecided] = [undefined, undefined];
    });
  }

  element.addEventListener("pointerleave", () => tool.hover(null));
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  element.addEventListener(
    "wheel",
    (event) => {
      // A reader who scrolls past a viewer has not asked to zoom it.
      if (host.embedding && !document.hasFocus() && !event.ctrlKey) return;
      event.preventDefault();
      // A pinch on a touchpad comes as small turns of the wheel, with Ctrl.
      const pixels = event.deltaY * (event.deltaMode === 0 ? 1 : 33) * (event.ctrlKey ? 4 : 1);
      viewport.zoomBy(Math.min(1, Math.max(-1, -pixels / 240)), pixelOf(event));
    },
    { passive: false },
  );
}
