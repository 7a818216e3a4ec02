// The tool in hand, and drawing with it.

import { refreshButtons } from "../shared/controls.js";
import { byId, css, isDark, make } from "../shared/dom.js";
import { recall, remember } from "../shared/storage.js";
import { onTheme } from "../shared/theme.js";
import { hasCell, parseArea } from "./numbers.js";
import { paletteOf } from "./palette.js";
import { Stroke } from "./stroke.js";

/** @import { Cell } from "./numbers.js" */
/** @import { LifeConnection } from "./protocol.js" */
/** @typedef {ReturnType<typeof createEditor>} Editor */
/** @typedef {"draw" | "erase" | "select" | "pan"} Tool */

/** @param {LifeConnection} connection */
export function createEditor(connection) {
  const { received } = connection;
  /** @type {{ tool: Tool, state: number }} */
  const held = recall("sessionStorage", "hand") ?? {
    // A finger is expected to move things.
    tool: matchMedia("(pointer: coarse)").matches ? "pan" : "draw",
    state: 1,
  };

  const tool = () => held.tool;

  /** @param {Partial<typeof held>} change */
  function take(change) {
    remember("sessionStorage", "hand", Object.assign(held, change));
    markStates();
    refreshButtons();
  }

  /** @param {number} state */
  function drawIn(state) {
    if (state < (paletteOf(received.scene)?.states.length ?? 0)) take({ tool: "draw", state });
  }

  /** @param {Cell} cell */
  function beginStroke(cell) {
    // Starting on a cell that is in the state already rubs out, so that a click toggles.
    const rubsOut =
      held.tool === "erase" || (!received.scene?.isCyclic && isShownIn(cell, held.state));
    return new Stroke(connection, cell, rubsOut ? 0 : held.state);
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

  function listStates() {
    const colours = paletteOf(received.scene)?.states ?? [];
    const first = received.scene?.isCyclic ? 0 : 1;
    const buttons = colours.slice(first).map((colour, index) => {
      const state = first + index;
      const button = make(
        "button",
        { role: "radio", title: `State ${state}`, value: `${state}` },
        `${state}`,
      );
      Object.assign(button.style, {
        background: css(colour),
        color: isDark(colour) ? "white" : "black",
      });
      button.onclick = () => drawIn(state);
      return button;
    });
    byId("states").replaceChildren(...buttons);
    if (held.state < first || held.state >= colours.length) held.state = 1;
    markStates();
  }

  function markStates() {
    const buttons = byId("states").querySelectorAll("button");
    buttons.forEach((button) => (button.ariaChecked = String(Number(button.value) === held.state)));
    byId("states").hidden = held.tool !== "draw" || buttons.length < 2;
  }

  connection.on("scene", listStates);
  onTheme(listStates);

  return { tool, take, drawIn, beginStroke };
}
