// What the tools do under the pointer.

import { bindGestures } from "../shared/gestures.js";
import { attempt } from "../shared/notices.js";
import { areaRound, hasCell, parseArea } from "../shared/numbers.js";
import { lineAfter, Stroke } from "../shared/stroke.js";
import { onTheme } from "../shared/theme.js";
import { paletteOf } from "./palette.js";

/** @import { Pixel } from "../shared/camera.js" */
/** @import { Drag } from "../shared/gestures.js" */
/** @import { Area, Cell } from "../shared/numbers.js" */
/** @import { Toolbox } from "../shared/toolbox.js" */
/** @import { LifeConnection } from "./protocol.js" */
/** @import { Selection } from "./selection.js" */
/** @import { Stage } from "./stage.js" */

/**
 * The cells of each figure, from where it was begun to where the pointer is.
 * @type {Record<string, (from: Cell, to: Cell) => Cell[]>}
 */
const FIGURES = {
  line: (from, to) => [from, ...lineAfter(from, to)],
  box: (from, to) => {
    /** @type {Cell[]} */
    const corners = [from, [to[0], from[1]], to, [from[0], to[1]], from];
    return [from, ...corners.slice(1).flatMap((corner, side) => lineAfter(corners[side], corner))];
  },
};

/**
 * @param {LifeConnection} connection
 * @param {Stage} stage
 * @param {Toolbox} toolbox
 * @param {Selection} selection
 */
export function bindEditor(connection, stage, toolbox, selection) {
  const { received } = connection;
  const { camera, marks } = stage;

  /**
   * What a press would do. Cells that are too small to see cannot be drawn in.
   * @param {Cell} cell
   */
  function gestureAt(cell) {
    if (toolbox.tool() === "select")
      return marks.selection && hasCell(marks.selection, cell) ? "move" : "select";
    return toolbox.tool() === "pan" || camera.cellSize < 1 ? "pan" : "draw";
  }

  /**
   * @param {Pixel} pixel
   * @returns {Drag | undefined}
   */
  function begin(pixel) {
    const start = camera.cellAt(pixel);
    const gesture = gestureAt(start);
    if (gesture === "draw") {
      return toolbox.tool() in FIGURES ? figure(FIGURES[toolbox.tool()], start) : freehand(start);
    } else if (gesture === "select") {
      selection.select(null);
      return { move: (to) => selection.select(areaRound([start, camera.cellAt(to)])) };
    }
    return gesture === "move" && marks.selection ? mover(marks.selection, start) : undefined;
  }

  /**
   * Starting on a cell that is in the state already rubs out, so that a click toggles.
   * @param {Cell} start
   * @returns {Drag}
   */
  function freehand(start) {
    const rubsOut =
      toolbox.tool() === "erase" ||
      (!received.scene?.isCyclic && isShownIn(start, toolbox.state()));
    const stroke = new Stroke(connection, [start], { state: rubsOut ? 0 : toolbox.state() });
    return { move: (to) => stroke.extendTo(camera.cellAt(to)) };
  }

  /**
   * It is only sketched until the pointer is lifted.
   * @param {(from: Cell, to: Cell) => Cell[]} cellsOf
   * @param {Cell} start
   * @returns {Drag}
   */
  function figure(cellsOf, start) {
    /** @param {Cell[]} cells */
    function sketch(cells) {
      marks.sketch = cells;
      stage.redraw();
    }
    sketch([start]);
    return {
      move: (to) => sketch(cellsOf(start, camera.cellAt(to))),
      finish() {
        new Stroke(connection, marks.sketch, { state: toolbox.state() });
        sketch([]);
      },
      cancel: () => sketch([]),
    };
  }

  /**
   * Only the latest place is sent, however slow the player is.
   * @param {Area} area
   * @param {Cell} grip
   * @returns {Drag}
   */
  function mover({ x, y }, grip) {
    let [wanted, sent, isSending] = [grip, grip, false];
    /** @param {Pixel} to */
    async function move(to) {
      wanted = camera.cellAt(to);
      while (!isSending && String(wanted) !== String(sent)) {
        const continues = sent !== grip;
        [sent, isSending] = [wanted, true];
        await attempt(() =>
          selection.shift(() => [x + sent[0] - grip[0], y + sent[1] - grip[1]], continues),
        );
        isSending = false;
      }
    }
    return { move };
  }

  /**
   * @param {Cell} cell
   * @param {number} state
   */
  function isShownIn(cell, state) {
    const [frame, colours] = [received.frame, paletteOf(received.scene)];
    if (frame?.blocks?.level !== 0 || !colours) return false;
    const area = parseArea(frame.blocks.area);
    const shade = frame.bytes[Number((cell[1] - area.y) * area.width + cell[0] - area.x)];
    return (
      hasCell(area, cell) &&
      shade > 0 &&
      String(colours.shades[shade]) === String(colours.states[state])
    );
  }

  /** @param {Pixel | null} pixel */
  function hover(pixel) {
    marks.pointer = pixel;
    stage.redraw();
    const cursors = { pan: "grab", draw: "crosshair", select: "cell", move: "move" };
    return pixel ? cursors[gestureAt(camera.cellAt(pixel))] : "";
  }

  function listStates() {
    const colours = paletteOf(received.scene)?.states ?? [];
    const states = colours.map((colour, state) => ({ state, colour, name: `State ${state}` }));
    toolbox.offerStates(states.slice(received.scene?.isCyclic ? 0 : 1));
  }

  connection.on("scene", listStates);
  onTheme(listStates);
  bindGestures(stage.viewport, { begin, hover });
}
