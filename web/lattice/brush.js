// Painting sites, and saying what is under the pointer.

import { find, setText } from "../shared/dom.js";
import { bindGestures } from "../shared/gestures.js";
import { Stroke } from "../shared/stroke.js";

/** @import { Pixel } from "../shared/camera.js" */
/** @import { Toolbox } from "../shared/toolbox.js" */
/** @import { LatticeConnection } from "./protocol.js" */
/** @import { Moment, Stage } from "./stage.js" */

/**
 * @param {LatticeConnection} connection
 * @param {Stage} stage
 * @param {Toolbox} toolbox
 */
export function bindBrush(connection, { viewport, onFrame }, toolbox) {
  const { camera } = viewport;
  const radius = find("radius", HTMLSelectElement);
  /** @type {Pixel | null} */
  let pointer = null;
  /** @type {Moment | undefined} */
  let shown;

  /** @param {Pixel} pixel */
  function begin(pixel) {
    if (toolbox.tool() === "pan") return undefined;
    const brush = { state: toolbox.state(), radius: Number(radius.value) };
    const stroke = new Stroke(connection, [camera.cellAt(pixel)], brush);
    return { move: (/** @type {Pixel} */ to) => stroke.extendTo(camera.cellAt(to)) };
  }

  function showPlace() {
    const [x, y] = pointer ? camera.cellAt(pointer).map(Number) : [-1, -1];
    const state = shown && x >= 0 && x < shown.width ? shown.bytes[y * shown.width + x] : undefined;
    if (!shown || state === undefined) return setText("whereabouts", "");
    const name = [shown.background, ...shown.names][state] ?? "wall";
    // The rows of a ring's picture are times.
    const row = shown.height > 1 && !shown.isRing ? `   y ${y}` : "";
    setText("whereabouts", `x ${x}${row}   ${name}`);
  }

  /** @param {Pixel | null} pixel */
  function hover(pixel) {
    pointer = pixel;
    showPlace();
    return toolbox.tool() === "pan" ? "grab" : "crosshair";
  }

  onFrame((moment) => {
    shown = moment;
    const names = [moment.background, ...moment.names];
    toolbox.offerStates(
      names.map((name, state) => ({ state, name, colour: moment.colours[state] })),
    );
    showPlace();
  });
  bindGestures(viewport, { begin, hover });
}
