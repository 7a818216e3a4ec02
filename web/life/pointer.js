// The mouse, pens and fingers on the canvas. One pointer uses the tool, and two pan and zoom.

import { attempt } from "../shared/notices.js";
import { areaRound, hasCell } from "./numbers.js";

/** @import { Pixel } from "./camera.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Area, Cell } from "./numbers.js" */
/** @import { Selection } from "./selection.js" */
/** @import { Stage } from "./stage.js" */
/** @typedef {(to: Pixel, from: Pixel) => void} Drag */

/** A finger may be the first of a pinch, so its tool waits until it has moved this far, or is lifted. */
const SLOP = 8;

/**
 * @param {Stage} stage
 * @param {Editor} editor
 * @param {Selection} selection
 */
export function bindPointer(stage, editor, selection) {
  const { camera, canvas, marks } = stage;
  /** @type {Map<number, Pixel>} */
  const pointers = new Map();
  /** @type {Drag | undefined} */
  let drag;
  /**
   * Where a finger came down that has yet to use its tool.
   * @type {Pixel | undefined}
   */
  let undecided;

  /** @type {Drag} */
  const pan = (to, from) => stage.aim().pan([from[0] - to[0], from[1] - to[1]]);

  /**
   * What a press would do. Cells that are too small to see cannot be drawn in.
   * @param {Cell} cell
   */
  function gestureAt(cell) {
    if (editor.tool() === "select")
      return marks.selection && hasCell(marks.selection, cell) ? "move" : "select";
    return editor.tool() === "pan" || camera.cellSize < 1 ? "pan" : "draw";
  }

  /**
   * @param {Pixel} pixel
   * @returns {Drag}
   */
  function begin(pixel) {
    const start = camera.cellAt(pixel);
    const gesture = gestureAt(start);
    if (gesture === "draw") {
      const stroke = editor.beginStroke(start);
      return (to) => stroke.extendTo(camera.cellAt(to));
    } else if (gesture === "select") {
      selection.select(null);
      return (to) => selection.select(areaRound([start, camera.cellAt(to)]));
    }
    return gesture === "move" && marks.selection ? mover(marks.selection, start) : pan;
  }

  /**
   * Only the latest place is sent, however slow the server is.
   * @param {Area} area
   * @param {Cell} grip
   * @returns {Drag}
   */
  function mover({ x, y }, grip) {
    let [wanted, sent, isSending] = [grip, grip, false];
    return async (to) => {
      wanted = camera.cellAt(to);
      while (!isSending && String(wanted) !== String(sent)) {
        const continues = sent !== grip;
        [sent, isSending] = [wanted, true];
        await attempt(() =>
          selection.shift(() => [x + sent[0] - grip[0], y + sent[1] - grip[1]], continues),
        );
        isSending = false;
      }
    };
  }

  /**
   * @param {Pixel} to
   * @param {Pixel} from
   * @param {Pixel} other The finger that has not moved.
   */
  function pinch(to, from, other) {
    const [before, after] = [from, to].map(([x, y]) =>
      Math.max(1, Math.hypot(x - other[0], y - other[1])),
    );
    stage.aim().pan([(from[0] - to[0]) / 2, (from[1] - to[1]) / 2]);
    camera.zoomBy(Math.log2(after / before), [(to[0] + other[0]) / 2, (to[1] + other[1]) / 2]);
    camera.jumpTo(camera.goal);
  }

  /**
   * @param {MouseEvent} event
   * @returns {Pixel}
   */
  function pixelOf({ clientX, clientY }) {
    const { left, top } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** @param {Pixel | null} pixel */
  function hover(pixel) {
    const cell = pixel && camera.cellAt(pixel);
    marks.hovered = cell && areaRound([cell]);
    const cursors = { pan: "grab", draw: "crosshair", select: "cell", move: "move" };
    if (cell) canvas.style.cursor = drag === pan ? "grabbing" : cursors[gestureAt(cell)];
    stage.redraw();
  }

  canvas.addEventListener("pointerdown", (event) => {
    const pixel = pixelOf(event);
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixel);
    [drag, undecided] = [undefined, undefined];
    if (pointers.size > 1) return;
    if (event.pointerType === "touch") undecided = pixel;
    else drag = event.button === 0 && !event.shiftKey ? begin(pixel) : pan;
  });

  canvas.addEventListener("pointermove", (event) => {
    const [to, from] = [pixelOf(event), pointers.get(event.pointerId)];
    if (from && !(undecided && Math.hypot(to[0] - from[0], to[1] - from[1]) < SLOP)) {
      pointers.set(event.pointerId, to);
      if (undecided) [drag, undecided] = [begin(undecided), undefined];
      const other = [...pointers.values()].find((pixel) => pixel !== to);
      if (other) pinch(to, from, other);
      else (drag ?? pan)(to, from);
    }
    if (event.pointerType !== "touch") hover(to);
  });

  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    canvas.addEventListener(type, (event) => {
      if (undecided && type === "pointerup") begin(undecided);
      pointers.delete(event.pointerId);
      [drag, undecided] = [undefined, undefined];
    });
  }

  canvas.addEventListener("pointerleave", () => hover(null));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      // A pinch on a touchpad comes as small turns of the wheel, with Ctrl.
      const pixels = event.deltaY * (event.deltaMode === 0 ? 1 : 33) * (event.ctrlKey ? 4 : 1);
      stage.aim().zoomBy(Math.min(1, Math.max(-1, -pixels / 240)), pixelOf(event));
    },
    { passive: false },
  );
}
